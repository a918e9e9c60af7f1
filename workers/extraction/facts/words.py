"""The closed classes of English words that the grammar rests on."""

import re


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def either(choices: frozenset[str]) -> str:
    """A pattern for any one of the words."""
    return rf"(?:{'|'.join(map(re.escape, sorted(choices)))})\b"


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_COUNTING = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
_TENS = "thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: str(number) for number, word in enumerate(_COUNTING.split(), 1)} | {
    word: str(10 * tens) for tens, word in enumerate(_TENS.split(), 3)
}
NUMBER = rf"(?:\d+(?:,\d{{3}})*\b|{either(frozenset(NUMBERS))})"

DETERMINERS = words("a an the my our your another both some several")
PREPOSITIONS = words(
    """about across after against alongside as at before behind between by during except for from in
    inside instead into like of off on onto out over per rather since through throughout to under
    until up via with within without"""
)
AUXILIARIES = words(
    """am are be been being can cannot could did do does had has have is may might must shall should
    was were will would"""
)
ADVERBS = words(
    """actually all already also always both currently definitely exclusively finally generally just
    mainly mostly normally now only personally primarily really recently since still successfully
    then typically usually"""
)
IRREGULAR_PAST = words(
    """became began bought broke brought came chose fell felt forgot found froze gave got heard kept
    knew left lost made met paid put quit ran said sat saw sent shut sold spent stuck thought told
    took went woke won wrote"""
)
_OTHER_FUNCTION_WORDS = words(
    """again ago although and any anymore anything because btw but each either even ever every
    everything everywhere he her here him his how however i if it its itself last me myself neither
    never next no none nor not nothing nowadays or other others ourselves please same she so
    something such than thanks that their them there these they this those though today together
    tomorrow too us very we well what when whenever where whether which while who why yesterday yet
    you"""
)
FUNCTION_WORDS = (
    DETERMINERS | PREPOSITIONS | AUXILIARIES | ADVERBS | IRREGULAR_PAST | _OTHER_FUNCTION_WORDS
)
# Written with a capital, yet no product's name.
DAYS_AND_MONTHS = words(
    """monday tuesday wednesday thursday friday saturday sunday january february march april june
    july august september october november december"""
)

_IRREGULAR_PARTICIPLES = words("been come done gone gotten grown read run seen set taken written")
PARTICIPLE = pattern(rf"(?:\w+ly )?(?:\w+[^e]ed\b|using\b|{either(_IRREGULAR_PARTICIPLES)})")

# Verbs whose simple present states a habit or a possession, where "I click" tells a story.
HABITS = words(
    """accept bank build code collect commute depend deploy develop drive eat employ fly grow have
    hold host integrate keep lease live maintain manage operate own pay play prefer rely rent ride
    run sell serve ship shop speak store study subscribe teach travel use wear work write"""
)
OTHER_PEOPLE = words(
    """accountant agency aunt boss boyfriend brother buddy client clients colleague colleagues
    competitor competitors consultant contractor cousin coworker customer customers dad daughter
    father flatmate friend friends girlfriend grandma grandpa husband kid kids landlord manager mate
    mom mother mum neighbor neighbour nephew niece parents partner roommate sister son supplier
    teacher tenant uncle users vendor wife"""
)
# These identify a person or a case, and describe neither.
IDENTIFIERS = words(
    """address answer code error id issue key login message name number password pin problem
    question reference subject token username"""
)
LANGUAGES = words(
    """arabic bengali bulgarian cantonese catalan chinese croatian czech danish dutch english farsi
    finnish french german greek hebrew hindi hungarian indonesian italian japanese korean kurdish
    mandarin norwegian persian polish portuguese romanian russian serbian spanish swahili swedish
    tagalog tamil thai turkish ukrainian urdu vietnamese welsh"""
)
