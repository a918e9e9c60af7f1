from anonymization.patterns.shape import Shape


def luhn(value: str) -> bool:
    digits = [int(c) for c in reversed(value) if c.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * d, 10)) for d in digits[1::2])) % 10 == 0


SECRETS = (
    Shape("CARD", r"\b[2-6]\d{3}(?:[ -]?\d){9,15}\b", luhn),
    Shape("SECRET", r"\b(?:[sr]k[_-]|gh[pousr]_|gsk_|xox[abp]-|AKIA|eyJ)[\w.-]{16,}"),
    Shape("SECRET", r"://[^\s:/@]{0,64}:(?P<value>[^\s/]{1,128})@"),
    Shape("SECRET", r"(?i)(?:password|token|secret)(?: is|:|=) ?(?P<value>\S{0,40}\d\S*)"),
)
