"""What was plainly said about a reply. These rules overrule the fitted choice."""

from collections.abc import Sequence
from itertools import takewhile

from workers.extraction.fixes.acts import Act, Message, Sentence

_DENIALS = (Act.FAILED, Act.ALONE)
_VERDICTS = (Act.WORKED, Act.LATER, *_DENIALS)
_LIKELY, _PLAIN, _CLEAR, _BEYOND_DOUBT = 0.45, 0.6, 0.8, 0.95
_WHEN_CONFIRMED, _WHEN_UNOPPOSED, _WHEN_UNCLEAR, _NEVER = 0.4, 0.55, 0.62, 1.0


def plainly(sentence: Sentence, *acts: Act) -> bool:
    return bool(sentence.odds[list(acts)].sum() > _PLAIN)


def verdict(response: Sequence[Message]) -> Act | None:
    """The customer's last plain word on whether it worked."""
    said = [act for message in response for act in _VERDICTS if _says(message, act)]
    if Act.WORKED in said:
        # "I'll keep an eye on it" takes nothing from "it works".
        said = [act for act in said if act is not Act.LATER]
    return said[-1] if said else None


def _says(message: Message, act: Act) -> bool:
    # A wrong "it worked" publishes a failure, so the rest of its odds must lean the same way.
    return bool(message.gist[act] > _LIKELY) and (act is not Act.WORKED or _is_content(message))


def _is_content(message: Message, odds: float = _CLEAR) -> bool:
    return message.amounts_to(Act.WORKED, Act.THANKS) > odds


def verdict_on(messages: Sequence[Message], at: int) -> Act | None:
    return verdict(_heard(messages, at))


def _heard(messages: Sequence[Message], at: int) -> list[Message]:
    """All that the customer says after a reply, until another step is offered."""
    heard: list[Message] = []
    for message in messages[at + 1 :]:
        if not message.by_agent:
            heard.append(message)
        elif heard and message.does(Act.STEP, Act.FAVOUR):
            break
    return heard


def is_refuted(messages: Sequence[Message], at: int) -> bool:
    """The customer's last word on it is a plain no, or that they found another way."""
    heard = _heard(messages, at)
    return bool(heard) and heard[-1].amounts_to(*_DENIALS) > _PLAIN


def odds_needed(messages: Sequence[Message], at: int) -> float:
    """How likely the ticket must be to have been solved, for this reply to be published."""
    heard = _heard(messages, at)
    if not offers_fix(messages[at]):
        return _NEVER
    if verdict(heard) is Act.WORKED:
        is_plain = _is_content(heard[-1], _BEYOND_DOUBT)
        return _WHEN_CONFIRMED if is_plain or not _is_reopened(messages, at) else _NEVER
    if _is_reopened(messages, at) or _is_tentative(messages[at]):
        return _NEVER
    if not heard or _is_content(heard[-1]):
        return _WHEN_UNOPPOSED
    return _NEVER if heard[-1].amounts_to(Act.LATER, *_DENIALS) > _PLAIN else _WHEN_UNCLEAR


def _is_reopened(messages: Sequence[Message], at: int) -> bool:
    """Its author's last word is a question, a guess, a promise or amends."""
    last = next(message for message in reversed(messages) if message.by_agent)
    if last is messages[at] or last.turn.author != messages[at].turn.author or last.does(Act.GLAD):
        return False
    return last.does(Act.ASKS, Act.GUESS, Act.PENDING, Act.FAVOUR) and _is_tentative(last)


def follows_along(message: Message) -> bool:
    """The customer is working through the steps: "done", "what next?", "where is that?"."""
    is_neutral = verdict([message]) in (None, Act.LATER) and message.odds[Act.FAILED] < 0.25
    # Any longer statement tells of a result.
    told = (s.text for s in message.sentences if s.act not in (Act.ASKS, Act.LATER, Act.THANKS))
    return is_neutral and all(len(statement.split()) <= 5 for statement in told)


def takes_leave(messages: Sequence[Message], at: int) -> bool:
    """The message is the "no" that answers "anything else?" once all is well."""
    if at < 4 or messages[at].by_agent or not messages[at - 1].by_agent:
        return False
    is_curt = len(messages[at].turn.text.split()) <= 4
    is_offer = "?" in messages[at - 1].turn.text and not offers_fix(messages[at - 1])
    return is_curt and is_offer and verdict(messages[at - 3 : at - 1]) is Act.WORKED


def offers_fix(reply: Message) -> bool:
    """Whether it may hold a step or an answer."""
    has_sentence = any(sentence.substance > 0.2 for sentence in reply.sentences)
    return has_sentence or reply.amounts_to(Act.STEP, Act.EXPLAINS) > 0.2


def is_favour(sentences: Sequence[Sentence]) -> bool:
    """The agent did something for this customer alone, and gave no step that others could take."""
    did_favour = any(sentence.odds[Act.FAVOUR] > 0.5 for sentence in sentences)
    # "Reload the page" after a favour only collects it.
    first = list(takewhile(lambda sentence: sentence.act is not Act.FAVOUR, sentences))
    own_steps = first + [s for s in sentences[len(first) :] if len(s.text.split()) > 7]
    return did_favour and not any(plainly(sentence, Act.STEP) for sentence in own_steps)


def _is_tentative(reply: Message) -> bool:
    """The reply comes down to a question, a guess or a promise."""
    said = [s for s in reply.sentences if s.act not in (Act.CHATTER, Act.GLAD)]
    firm = [sentence for sentence in said if not sentence.text.endswith("?")]
    if any(sentence.act is Act.STEP for sentence in firm):
        return False
    if firm and reply.amounts_to(Act.STEP, Act.EXPLAINS) > _PLAIN and not reply.does(Act.GUESS):
        return False
    answers = sum(sentence.act is Act.EXPLAINS for sentence in firm)
    return answers <= len(said) - answers
