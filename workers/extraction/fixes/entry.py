"""Wording an entry: a short problem, and the steps that worked."""

import re
from collections.abc import Sequence

from workers.extraction.fixes.acts import Act, Message, Sentence

# In characters, of which GPT-2 packs about four into a token.
_PROBLEM_BUDGET = 420
_SOLUTION_BUDGET = 480
# A procedure with steps missing is worse than a long one, so steps may run past the budget.
_STEPS_BUDGET = 1200

_MAIL_PREFIX = re.compile(r"^(?:(?:re|fwd?|ynt|ilt)\s*:\s*)+", re.IGNORECASE)
_NAMES = r"(?: @?(?:[A-ZÇĞİÖŞÜ][\w.]*|\w+\d\w*)){0,2}"
_GREETING = re.compile(
    rf"^(?i:hi|hello|hey|dear|good (?:morning|afternoon|evening)|merhaba(?:lar)?|selam|sayın)"
    rf"(?i: (?:there|all|team|support|everyone|folks|guys))?(?:{_NAMES} ?[,!:.–—-]+)? +"
)
_COURTESY = re.compile(
    r"^(?:thanks|thank you|sorry|apologies)\b[^,.`]{0,50}(?:,| [–—-]) +(?:but |and )?",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(
    rf"^(?:(?i:this is|my name is|i'm|i am|it's|ben)(?= [A-ZÇĞİÖŞÜ]){_NAMES}|[A-Z]\w+ here)"
    rf"(?: (?:from|at|with){_NAMES})?(?:[,:]| and| [–—-]) +"
)
_ADDRESS = re.compile(r"^(?:@\w+[,:]?|(?P<name>\w+)(?P<title> Hanım| Bey)?,) +")
_LIST_ITEM = re.compile(r"[-*•] |\d{1,2}[.)] ")
_LITERAL = re.compile(r"`|https?://|\w\(|\w=|\s--\w| > ")
_ERROR_TEXT = re.compile(r"(?i:error|exception|hata)|\b[A-Z]{1,4}-?\d{2,}\b|[\"“].{8,}[\"”]")
_ABOUT_THE_PROBLEM = [Act.DETAIL, Act.FAILED, Act.ASKS]
_SUBSTANCE = [Act.STEP, Act.EXPLAINS, Act.GUESS]


def write_problem(subject: str, reports: Sequence[Message]) -> str:
    """The subject, then what the customer reported: its start, and any error text."""
    subject = _MAIL_PREFIX.sub("", subject)
    read = [sentence for message in reports for sentence in message.sentences]
    telling = [sentence for sentence in read if sentence.odds[_ABOUT_THE_PROBLEM].sum() > 0.35]
    if not telling and not subject:
        telling = sorted(read, key=lambda sentence: sentence.odds[_ABOUT_THE_PROBLEM].sum())[-1:]
    texts = dict.fromkeys(_shortened(_bare(sentence.text, set())) for sentence in telling)
    fresh = [text for text in texts if text.lower().strip(".?!") not in subject.lower()]
    by_worth = sorted(fresh, key=lambda text: text != fresh[0] and not _ERROR_TEXT.search(text))
    kept = _within(by_worth, _PROBLEM_BUDGET)
    return f"{_shortened(subject)}\n{_joined([text for text in fresh if text in kept])}".strip()


def write_solution(replies: Sequence[Message], names: set[str]) -> str:
    """The steps of the replies, with as much of their explanation as there is room for."""
    steps: list[str] = []
    useful: list[str] = []
    for reply in replies:
        introduced = False
        for sentence in reply.sentences:
            text = _bare(sentence.text, names)
            if _is_step(sentence, introduced):
                steps.append(text)
                useful.append(text)
            elif sentence.odds[_SUBSTANCE].sum() > 0.45:
                useful.append(text)
            introduced = text.endswith(":")
    if not useful:
        # "Could you turn it off?" is a step once the customer has said that it worked.
        useful = [_bare(s.text, names) for r in replies for s in r.sentences if s.act is Act.ASKS]
    kept = _leading(steps, _STEPS_BUDGET)
    asides = [text for text in useful if text not in steps]
    room = _SOLUTION_BUDGET - sum(map(len, kept))
    kept += _within(asides, room) if kept else _leading(asides, room)
    ordered = [text for text in dict.fromkeys(useful) if text in kept]
    while ordered and ordered[-1].endswith(":"):
        ordered.pop()
    return _joined(ordered)


def _is_step(sentence: Sentence, introduced: bool) -> bool:
    if sentence.text.startswith("```") or sentence.act is Act.STEP:
        return True
    if sentence.act is Act.FAVOUR or (sentence.act is Act.ASKS and not introduced):
        return False
    return introduced or bool(_LIST_ITEM.match(sentence.text) or _LITERAL.search(sentence.text))


def _bare(text: str, names: set[str]) -> str:
    """A sentence without the greeting, name or apology that opens it."""
    rest = _INTRODUCTION.sub("", _COURTESY.sub("", _GREETING.sub("", text)))
    address = _ADDRESS.match(rest)
    if address and (address["title"] or not address["name"] or address["name"] in names):
        rest = rest[address.end() :]
    # Only a plain word takes a capital: a command must stay as it was written.
    if rest != text and rest.partition(" ")[0].isalpha() and not _LITERAL.search(rest):
        return rest[0].upper() + rest[1:]
    return rest


def _shortened(text: str) -> str:
    """A pasted log or a sentence without end, cut at a word."""
    if len(text) <= _PROBLEM_BUDGET:
        return text
    return text.strip("`\n")[: _PROBLEM_BUDGET // 2].rsplit(maxsplit=1)[0] + " …"


def _within(texts: list[str], budget: int) -> list[str]:
    kept = []
    for text in texts:
        if len(text) <= budget:
            kept.append(text)
            budget -= len(text)
    return kept


def _leading(texts: list[str], budget: int) -> list[str]:
    """The first texts, whole, up to the one that spends the budget."""
    kept: list[str] = []
    for text in texts:
        if budget <= 0 and not kept[-1].endswith(":"):
            break
        kept.append(text)
        budget -= len(text)
    return kept


def _joined(texts: list[str]) -> str:
    """Prose runs on. List items, code and whatever has no full stop keep their own lines."""
    joined = ""
    for text in texts:
        runs_on = joined.endswith((".", "!", "?")) and not _LIST_ITEM.match(text)
        joined += (" " if runs_on and not text.startswith("```") else "\n") + text
    return joined.strip()
