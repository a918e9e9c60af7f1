"""Turns what a customer asserts in Turkish into short statements.

The verb's ending carries the person, tense and negation, so matching whole first-person forms
leaves out denials, conditions, hearsay and other people.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from wordfreq import zipf_frequency

from anonymization.spelling import fold
from workers.extraction.facts.statement import Effect, Statement, Topic, ending
from workers.extraction.facts.words import words

# Patterns are matched on folded text, so "kullaniyorum" reads as "kullanıyorum".
_VERB = re.compile(
    r"\b(?:(?P<stopped>kullanmiyor(?:um|uz)|(?:birakti|satti|iptal etti)[mk])"
    r"|(?P<uses>(?:kullaniyor|calistiriyor|kullanmaktay|barindiriyor)[ui][mz]|kullanicisiyi[mz])"
    r"|(?P<changed>(?:gecti|yukseltti|guncelledi|tasidi|gecis yapti)[mk])"
    r"|(?P<has>(?:satin )?aldi[mk]|sahibi[mz]|var(?! m[iu]))"
    r"|(?P<lives>yasiyor(?:um|uz)|oturuyor(?:um|uz)|tasindi[mk])"
    r"|(?P<plan>(?:paket|plan|tarife)(?:s?in)?[dt][ea]yi[mz])"
    r"|(?P<member>uyeyi[mz]|uyesiyi[mz])"
    r"|(?P<prefers>tercih (?:ederi[mz]|ediyor(?:um|uz))|ulasin(?:iz)?|iletisime gecin)"
    r")\b(?! m[iu])"
)
_TEAM = re.compile(
    r"\b(\d+) kisi(?:lik (?:bir )?\w+(?:iz|yiz)\b|yiz\b|ye (?:cikti|ulasti|dustu)k?\b)"
    r"|\bekibimiz(?:de)? (?:artik )?(\d+) kisi\b|\b(\d+) calisanimiz var\b"
)
# "Telefonum iPhone 13": a possessed noun and then a name, with no verb.
_POSSESSED = re.compile(r"(?:\w+ )?[^\W\d]{3,}(?:[iu]m|m[iu]z) (?=\S*\s?\S*\s?\S*\d)")
_ALLERGY = re.compile(r"\b(\w+) alerjim var\b")
_ALSO = re.compile(r"\b(?:ayrica|bir de)\b| d[ae] ")
_PLAN = re.compile(r"\b(?:paket|plan|tarife)(?:s?i|s?in[ea]|y?[ea])?\s*$")
_CHANNEL = re.compile(r"\b(?:(e-?posta|e-?mail|mail)|(telefon)|(sms)|(whatsapp))")
_CHANNELS = (("email", "E-posta"), ("phone", "Telefon"), ("text", "SMS"), ("whatsapp", "WhatsApp"))
_UNREAL = re.compile(r"\b(?:eger|keske|belki|diyelim|varsayalim)\b")
# What stands before a greeting's comma, a title or another verb belongs to neither verb.
_EARLIER_CLAUSE = re.compile(
    r"\b(?:merhaba\w*|selam\w*|ben) [^,]{1,30},|\b(?:bey|hanim|ama|fakat|ancak|cunku)\b"
    r"|\w(?:[dt][iu][mk]|yor\w*)(?:,| ve )"
)
_OWNER = re.compile(r"\b(?:ben|biz)(?:de|im)\b")
_POSSESSIVE = re.compile(r"\w+(?:[aeiu]m|m[iu]z)(?=\s*$)")
_OURS = re.compile(r"[mn][iu]z(?:d[ae])?$")
_TROUBLE = re.compile(r"\b(?:hata|sorun|soru|problem|uyari|mesaj|kod|siparis)\w*")
# A capital at the start of a sentence doesn't make these part of a name.
_OPENERS = words(
    """ama artik ayrica ben bende benim bir biz bizde bizim bu bugun burada dun evde evet gecen
    genelde hala halen hem her icin is iste lutfen merhaba merhabalar ofiste once sadece selam
    selamlar simdi sirket sirkette sirketimizde son su sunucuda sunucularimizda ve ya yeni"""
)
_TOKEN = re.compile(r"(\w(?:[\w+#]|[.-](?=\w))*)(?:'(\w+))?|[,;:]")


def read_turkish(sentence: str) -> Iterator[Statement]:
    sentence = sentence.replace("’", "'")
    folded = fold(sentence)
    if _UNREAL.search(folded):
        return
    if team := _TEAM.search(folded):
        size = team[team.lastindex or 0]
        yield Statement(f"{size} kişilik ekip", size, Topic.TEAM_SIZE)
    if allergy := _ALLERGY.search(folded):
        cause = sentence[allergy.start(1) : allergy.end(1)]
        yield Statement(f"{cause.capitalize()} alerjisi var", f"{cause} alerji")
    yield from _possessed(sentence, folded)
    start = 0
    for verb in _VERB.finditer(folded):
        yield from _read_clause(sentence[max(start, verb.start() - 200) : verb.start()], verb)
        start = verb.end()


def _read_clause(clause: str, verb: re.Match[str]) -> Iterator[Statement]:
    earlier = [match.end() for match in _EARLIER_CLAUSE.finditer(fold(clause))]
    clause = clause[max(earlier, default=0) :]
    folded, names = fold(clause), _names(clause)
    if verb["prefers"]:
        channels = list(_CHANNEL.finditer(folded))
        if channels and channels[-1].lastindex:
            value, name = _CHANNELS[channels[-1].lastindex - 1]
            yield Statement(f"{name} ile iletişimi tercih ediyor", value, Topic.CONTACT)
    elif not names:
        return
    elif verb["plan"] or _PLAN.search(folded):
        plan = names[-1][0]
        current = Statement(f"{plan} paketinde", plan, Topic.PLAN)
        yield ending(plan, Topic.PLAN) if verb["stopped"] else current
    elif verb["member"]:
        yield Statement(f"{names[-1][0]} üye", names[-1][0], Topic.MEMBERSHIP)
    elif verb["lives"]:
        yield Statement(f"Konum: {names[-1][0]}", names[-1][0], Topic.LOCATION)
    elif verb["stopped"]:
        yield from (ending(name) for name, _ in names)
    elif verb["changed"]:
        yield from _changed(names)
    elif verb["uses"] or _is_owned(clause, verb[0]):
        effect = Effect.ADDS if _ALSO.search(folded) else Effect.STATES
        for name, _ in names:
            is_replaced = re.search(rf"{re.escape(name)}\S* (?:yerine|değil)", clause)
            yield ending(name) if is_replaced else _using(name, effect)


def _is_owned(clause: str, verb: str) -> bool:
    """Only a possessive turns "var" from "there is" into "I have"."""
    folded = fold(clause)
    if _TROUBLE.search(folded):
        return False
    possessive = _POSSESSIVE.search(folded)
    is_possessed = possessive is not None and _is_turkish(clause[possessive.start() :].strip())
    return verb != "var" or is_possessed or bool(_OWNER.search(folded))


def _using(name: str, effect: Effect = Effect.STATES) -> Statement:
    return Statement(f"{name} kullanıyor", name, effect=effect)


def _possessed(sentence: str, folded: str) -> Iterator[Statement]:
    owner = _POSSESSED.match(folded)
    if owner and not _TROUBLE.search(owner[0]) and _is_turkish(sentence[: owner.end()].split()[-1]):
        rest = sentence[owner.end() :]
        for name, case in _names(rest)[:1]:
            if rest.startswith(name) and not case and re.search(r"\D.*\d", name):
                yield _using(name)


def _is_turkish(word: str) -> bool:
    return zipf_frequency(word, "en") < 2


def _changed(names: list[tuple[str, str]]) -> Iterator[Statement]:
    """The old thing ends in "-dan" and the new one in "-a"."""
    new = names[-1][0]
    if new[0].isdigit():
        if len(names) == 1:
            return
        new = f"{names[0][0].rstrip('0123456789. ')} {new}"
    yield from (ending(name) for name, case in names[:-1] if case.endswith(("an", "en")))
    yield _using(new, Effect.REPLACES)


def _names(clause: str) -> list[tuple[str, str]]:
    """Each run of capitalized words and numbers, with the ending after its apostrophe."""
    names: list[tuple[str, str]] = []
    run: list[str] = []
    for (word, case), (following, _) in pairwise([*_TOKEN.findall(clause), ("", ""), ("", "")]):
        is_number = word[:1].isdigit() and bool(run or case)
        if is_number or _is_name(word, following, uncased=clause.islower()):
            run.append(word)
            if not case:
                continue
        if run:
            names.append((" ".join(run), case))
            run = []
    return names


def _is_name(word: str, following: str, *, uncased: bool) -> bool:
    """Where nothing has a capital, only a version marks a name."""
    is_marked = following[:1].isdigit() and word.isalpha() if uncased else word != word.lower()
    is_role = fold(following) in ("olarak", "icin", "tarafinda") or _OURS.search(fold(word))
    return is_marked and not is_role and fold(word) not in _OPENERS
