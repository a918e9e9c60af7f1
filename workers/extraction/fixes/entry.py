"""Wording an entry: a short problem, and the steps that worked."""

import re
from collections.abc import Iterator, Sequence

from workers.extraction.fixes.acts import Act, Message, Sentence
from workers.extraction.fixes.courtesies import without_courtesies
from workers.extraction.fixes.reading import Weights, classify

# In characters, of which GPT-2 packs about four into a token.
_PROBLEM_BUDGET = 420
_SOLUTION_BUDGET = 480
# A procedure with steps missing is worse than a long one, so steps may run past the budget.
_STEPS_BUDGET = 1200
_ASIDE_ODDS = 0.3
_ATTEMPT_ODDS, _SMALL_TALK_ODDS = 0.6, 0.8

_MAIL_PREFIX = re.compile(r"^(?:(?:re|fwd?|ynt|ilt)\s*:\s*)+", re.IGNORECASE)
_ATTACHMENT = re.compile(
    r" \(see (?:the |my )?(?:attach|picture|image|screenshot)[\w ]{0,20}\)", re.I
)
_LIST_ITEM = re.compile(r"[-*•] |\d{1,2}[.)] ")
_LITERAL = re.compile(r"`|https?://|\w\(|\w=|\s--\w| > ")
# Commands come without backticks too: on a line of their own, in lower case, with no full stop.
_BARE_LINE = re.compile(r"[a-z$./~].*[^.!?,]")
_NO_COMMAND = [Act.CHATTER, Act.GLAD, Act.ASKS, Act.PENDING, Act.FAVOUR]
_ERROR_TEXT = re.compile(r"(?i:error|exception|hata)|\b[A-Z]{1,4}-?\d{2,}\b|[\"“].{8,}[\"”]")
_ABOUT_THE_PROBLEM = [Act.DETAIL, Act.FAILED, Act.ASKS]


def write_problem(
    subject: str, reports: Sequence[Message], reply: Message, openings: Weights
) -> str:
    """The subject, then the customer's error text and the sentences that bear on the reply."""
    subject = _MAIL_PREFIX.sub("", subject)
    read = [sentence for message in reports for sentence in message.sentences]
    telling = [sentence for sentence in read if _tells_problem(sentence, reply)]
    needed = [sentence for sentence in telling if not _is_aside(sentence, reply, openings)]
    telling = needed or telling[:1]
    if not telling and not subject:
        telling = sorted(read, key=lambda sentence: sentence.odds[_ABOUT_THE_PROBLEM].sum())[-1:]
    worth: dict[str, float] = {}
    for position, sentence in enumerate(telling):
        text = _shortened(_bare(sentence.text, set()))
        if text.lower().strip(".?!") not in subject.lower():
            lead = quotes_error(text) + 1 / (1 + position)
            worth[text] = _bearing(sentence, reply) + 0.3 * lead
    ranked = sorted(worth, key=worth.__getitem__, reverse=True)
    kept = {ranked[at] for at in _within(dict(enumerate(ranked)), _PROBLEM_BUDGET)}
    return f"{_shortened(subject)}\n{_joined([text for text in worth if text in kept])}".strip()


def write_solution(replies: Sequence[Message], names: set[str]) -> str:
    """The steps of the replies, with as much of their explanation as there is room for."""
    steps: dict[int, str] = {}
    asides: dict[int, str] = {}
    questions: dict[int, str] = {}
    read = list(_without_repeats(replies))
    for position, sentence in enumerate(read):
        text = _ATTACHMENT.sub("", _bare(sentence.text, names))
        if _is_step(read, position) or _is_between_steps(read, position):
            steps[position] = text
        elif sentence.substance > _ASIDE_ODDS:
            asides[position] = text
        elif sentence.act is Act.ASKS:
            questions[position] = text
    kept = _leading(steps, _STEPS_BUDGET)
    kept |= _within(asides, _SOLUTION_BUDGET - sum(map(len, kept.values())))
    # "Could you turn it off?" is all there is to some fixes.
    kept = kept or _leading(asides or questions, _SOLUTION_BUDGET)
    # What a colon introduced may have been a picture.
    texts = [kept[at] for at in sorted(kept)]
    return _joined(texts[:-1] if len(texts) > 1 and texts[-1].endswith(":") else texts)


def quotes_error(text: str) -> bool:
    return bool(_ERROR_TEXT.search(text))


def _tells_problem(sentence: Sentence, reply: Message) -> bool:
    """A terse symptom can read like small talk, but then the reply is about the same thing."""
    if sentence.odds[[Act.CHATTER, Act.THANKS]].sum() > 0.55:
        return False
    return bool(sentence.odds[_ABOUT_THE_PROBLEM].sum() > 0.35) or _bearing(sentence, reply) > 0.3


def _is_aside(sentence: Sentence, reply: Message, openings: Weights) -> bool:
    """It tells only of an attempt that failed, or of the customer's day."""
    odds = classify(sentence.vector, sentence.terms, openings)
    is_small_talk = odds[Act.CHATTER] > _SMALL_TALK_ODDS and _bearing(sentence, reply) < 0.25
    is_attempt = odds[Act.FAILED] > _ATTEMPT_ODDS
    return bool(is_attempt or is_small_talk) and not quotes_error(sentence.text)


def _bearing(sentence: Sentence, reply: Message) -> float:
    said = (other for other in reply.sentences if other.substance > _ASIDE_ODDS)
    return max((float(sentence.vector @ other.vector) for other in said), default=0)


def _without_repeats(replies: Sequence[Message]) -> Iterator[Sentence]:
    """A reply may repeat an earlier one. A line repeated inside one reply is meant."""
    earlier: set[str] = set()
    for reply in replies:
        yield from (sentence for sentence in reply.sentences if sentence.text not in earlier)
        earlier.update(sentence.text for sentence in reply.sentences)


def _is_between_steps(read: Sequence[Sentence], at: int) -> bool:
    """A list of commands loses no line, however little the line looks like one."""
    is_inner_line = 0 < at < len(read) - 1 and bool(_BARE_LINE.fullmatch(read[at].text))
    return is_inner_line and _is_step(read, at - 1) and _is_step(read, at + 1)


def _is_step(read: Sequence[Sentence], at: int) -> bool:
    sentence, introduced = read[at], at > 0 and read[at - 1].text.endswith(":")
    if sentence.text.startswith("```") or sentence.act is Act.STEP:
        return True
    if _BARE_LINE.fullmatch(sentence.text) and sentence.odds[_NO_COMMAND].sum() < 0.9:
        return True
    if sentence.act is Act.FAVOUR or (sentence.act is Act.ASKS and not introduced):
        return False
    return introduced or bool(_LIST_ITEM.match(sentence.text) or _LITERAL.search(sentence.text))


def _bare(text: str, names: set[str]) -> str:
    rest = without_courtesies(text, names)
    # Only a plain word takes a capital: a command must stay as it was written.
    if rest != text and rest.partition(" ")[0].isalpha() and not _LITERAL.search(rest):
        return rest[0].upper() + rest[1:]
    return rest


def _shortened(text: str) -> str:
    """A pasted log or a sentence without end, cut at a word."""
    if len(text) <= _PROBLEM_BUDGET:
        return text
    return text.strip("`\n")[: _PROBLEM_BUDGET // 2].rsplit(maxsplit=1)[0] + " …"


def _within(texts: dict[int, str], budget: int) -> dict[int, str]:
    """Each text in turn that still fits."""
    kept = {}
    for position, text in texts.items():
        if len(text) <= budget:
            kept[position] = text
            budget -= len(text)
    return kept


def _leading(texts: dict[int, str], budget: int) -> dict[int, str]:
    """The first texts, whole, up to the one that spends the budget and whatever it introduces."""
    kept = {}
    for position, text in texts.items():
        kept[position] = text
        budget -= len(text)
        if budget <= 0 and not text.endswith(":"):
            break
    return kept


def _joined(texts: list[str]) -> str:
    """Prose runs on. List items, code and whatever has no full stop keep their own lines."""
    joined = ""
    for text in texts:
        runs_on = joined.endswith((".", "!", "?")) and not _LIST_ITEM.match(text)
        joined += (" " if runs_on and not text.startswith("```") else "\n") + text
    return joined.strip()
