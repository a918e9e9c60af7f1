"""Keeps only those of the model's findings that the transcript supports."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from anonymization.spelling import fold
from memory_service.tickets.transcript import FactClaim, Fix, Turn
from workers.extraction.facts.slots import terms, to_claims
from workers.extraction.facts.statement import Effect, Statement, Topic
from workers.extraction.llm.prompt import CitedFact, CitedFix

_CODE = re.compile(r"```(?:\w*\n)?(.+?)```|`([^`]+)`", re.DOTALL)
# Numbers, flags, paths and addresses, which no paraphrase changes.
_EXACT = re.compile(r"--\w[\w-]*|\b\w+(?:[./_]\w\w+)+|\b\w*\d\w+")
_ADDITION = re.compile(r"\b(?:also (?:have|own|use|run)|a second|another|ayrica)\b")
_STEM = 5


def supported_facts(facts: Sequence[CitedFact], turns: Sequence[Turn]) -> Iterator[FactClaim]:
    """`turns` holds the text as the model saw it. Messages are numbered from 1."""
    kept = [fact for fact in dict.fromkeys(facts) if _supports_fact(fact, turns)]
    kept.sort(key=lambda fact: (fact.message, not fact.ended))
    for number, group in groupby(kept, key=lambda fact: fact.message):
        statements = (
            Statement(
                " ".join(fact.text.split()),
                fact.value,
                fact.topic if fact.topic in list(Topic) and fact.topic else "",
                _effect(fact),
            )
            for fact in group
        )
        yield from to_claims(statements, turns[number - 1].id)


def supported_fix(fix: CitedFix, turns: Sequence[Turn], subject: str) -> Fix | None:
    if not _quotes(fix.evidence, fix.message, turns):
        return None
    source = turns[fix.message - 1]
    # Steps that only the customer wrote must not pass as the agent's.
    same_side = "\n".join(turn.text for turn in turns if turn.role == source.role)
    whole = "\n".join([subject, *(turn.text for turn in turns)])
    if not _restates(fix.solution, same_side) or not _restates(fix.problem, whole):
        return None
    confirmed = confirming_message(fix, turns) is not None
    return Fix(fix.problem.strip(), fix.solution.strip(), (source.id,), confirmed)


def confirming_message(fix: CitedFix, turns: Sequence[Turn]) -> int | None:
    for number in range(max(fix.message, 1), len(turns) + 1):
        if turns[number - 1].role == "customer" and _quotes(fix.confirmation or "", number, turns):
            return number
    return None


def _effect(fact: CitedFact) -> Effect:
    if fact.ended:
        return Effect.ENDS
    return Effect.ADDS if _ADDITION.search(fold(fact.evidence)) else Effect.STATES


def _supports_fact(fact: CitedFact, turns: Sequence[Turn]) -> bool:
    if not _quotes(fact.evidence, fact.message, turns):
        return False
    if turns[fact.message - 1].role != "customer":
        return False
    said = fact.evidence
    answer = turns[fact.message - 1].text
    if fact.message > 1 and len(answer.split()) <= 8 and "?" in turns[fact.message - 2].text:
        said += f" {turns[fact.message - 2].text}"
    names = [word for word in fact.text.split()[1:] if word != word.lower() or word[0].isdigit()]
    claimed = _stems(" ".join([fact.value, *names]))
    return (
        bool(terms(fact.value) and fact.text.strip())
        and claimed <= _stems(f"{said} {answer}")
        and (not claimed.isdisjoint(_stems(said)))
    )


def _quotes(quote: str, number: int, turns: Sequence[Turn]) -> bool:
    """Case, spacing and punctuation may differ. The words may not."""
    if not 1 <= number <= len(turns) or not _plain(quote).strip():
        return False
    return _plain(quote) in _plain(turns[number - 1].text)


def _restates(text: str, source: str) -> bool:
    """Commands and figures are the source's own, and so are half the longer words."""
    spaced = " ".join(source.split())
    if any(" ".join((block or span).split()) not in spaced for block, span in _CODE.findall(text)):
        return False
    folded = fold(source)
    if any(exact not in folded for exact in _EXACT.findall(fold(text))):
        return False
    stems = {stem for stem in _stems(text) if len(stem) > 3}
    return bool(stems) and 2 * len(stems & _stems(source)) >= len(stems)


def _plain(text: str) -> str:
    words = re.findall(r"\w+", fold(text))
    return f" {' '.join(words)} "


def _stems(text: str) -> set[str]:
    return {term[:_STEM] if term.isalpha() else term for term in terms(text)}
