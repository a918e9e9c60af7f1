"""Words that say something about their neighbours, in folded spelling."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


GREETINGS = _words(
    """hi hello hey dear hiya morning afternoon evening merhaba selam selamlar sevgili bonjour hallo
    hola"""
)
THANKS = _words(
    """thanks thank thx tks cheers merci danke gracias regards sincerely best wishes greetings yours
    bye sorry welcome tesekkurler tesekkur ederim saygilar saygilarimla sevgiler sagol calismalar
    gunler"""
)
TITLES = _words("mr mrs ms miss mx dr prof professor sir madam sayin sn bay bayan")
HONORIFICS = _words(
    "bey beye beyin beyle beyden hanim hanima hanimin hanimla hanimdan hoca abi abla"
)
INTRODUCTIONS = _words("name named called i'm im am its it's ben adim ismim isim ad soyad signed")
ROLES = _words(
    """colleague coworker manager boss wife husband son daughter brother sister mother father mom
    dad friend partner customer client holder owner contact agent engineer rep technician assistant
    cc attn recipient author alici musteri musterimiz esim arkadasim yetkili sahibi"""
)
DEALINGS = _words("ask asked tell told call email ping met meet spoke talked assigned per")
PREPOSITIONS = _words("with from by to for and")
PLACES = _words("in on into using use via install installed run running under upgrade update open")
CONTROLS = _words("enable disable tick untick uncheck toggle tap click press off")
MONTHS = _words("march april may june july august jan mar apr jun jul aug nisan eylul")
NAMES_IN_CODE = _words("grace isa jacobi legendre max montgomery robin singleton walker")
DETERMINERS = _words("the a an my your our their his her this that these any each every no some")
HUMAN_VERBS = _words(
    """said says told asked wrote writes suggested mentioned replied called confirmed thinks wants
    who he she here from dedi soyledi yazdi aradi"""
)
THINGS = _words(
    """server version app client plugin build pipeline job cluster account folder file settings tab
    menu button error library api database update mail email project module package tests driver"""
)
BEFORE_A_WORD = DETERMINERS | _words("i we you they not can will should must please don't bir bu")
AFTER_A_VERB = DETERMINERS | _words("i we you they it them as all be not up")
