from anonymization.patterns.shape import Shape

CONTACTS = (
    Shape("EMAIL", r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"),
    Shape("PHONE", r"(?:\+\d{1,3} ?)?\(?\b\d{3,4}\)?[ -]\d{3}[ -]\d{2} ?\d{2}\b"),
    Shape("IBAN", r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?\b"),
)
