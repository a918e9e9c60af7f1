"""What was plainly said about a reply. These rules overrule the fitted choice."""

from collections.abc import Sequence
from itertools import takewhile

from workers.extraction.fixes.acts import Act, Message, Sentence

_DENIALS = (Act.FAILED, Act.ALONE, Act.LAPSED)
_VERDICTS = (Act.WORKED, Act.LATER, *_DENIALS)
_PLAIN = 0.6
_BRIEF_CHARACTERS = 120
_BRIEF_ODDS, _LONG_ODDS = 0.4, 0.7


def plainly(sentence: Sentence, *acts: Act) -> bool:
    return bool(sentence.odds[list(acts)].sum() > _PLAIN)


def verdict(response: Sequence[Message]) -> Act | None:
    """The customer's last plain word on whether it worked."""
    said = [act for message in response for act in _verdicts_in(message)]
    if Act.WORKED in said:
        # "I'll keep an eye on it" takes nothing from "it works".
        said = [act for act in said if act is not Act.LATER]
    return said[-1] if said else None


def _verdicts_in(message: Message) -> list[Act]:
    # A brief answer is its verdict. A long one also retells the problem, so more is asked of it.
    needed = _BRIEF_ODDS if _is_brief(message) else _LONG_ODDS
    acts = [s.act for s in message.sentences if s.act in _VERDICTS and s.odds[s.act] > needed]
    if not acts and _is_brief(message) and _is_good_news(message):
        return [Act.WORKED]
    # "It works now" adds nothing to "I fixed it myself".
    return sorted(acts, key=lambda act: act in (Act.ALONE, Act.LAPSED))


def _is_good_news(message: Message) -> bool:
    """A report such as "the totals match" names no success, yet leans no other way."""
    against = message.odds[[Act.FAILED, Act.LATER, Act.ASKS, Act.LAPSED]].sum()
    return bool(message.odds[Act.WORKED] > max(0.2, 3 * against))


def _is_brief(message: Message) -> bool:
    said = (s.text for s in message.sentences if s.act not in (Act.CHATTER, Act.THANKS))
    return sum(map(len, said)) <= _BRIEF_CHARACTERS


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
    """The customer said no, or found another way, and said nothing that points otherwise."""
    heard = _heard(messages, at)
    if verdict(heard) not in _DENIALS:
        return False
    return _is_brief(heard[-1]) or not any(m.does(Act.WORKED, Act.THANKS) for m in heard)


def is_in_doubt(messages: Sequence[Message], at: int) -> bool:
    """The customer has yet to try it, or their last word on it may be a no."""
    heard = _heard(messages, at)
    if verdict(heard) in (Act.LATER, *_DENIALS):
        return True
    if not heard or not _is_brief(heard[-1]):
        return False
    last = heard[-1]
    is_unmoved = (
        verdict(heard) is None and not last.does(Act.THANKS) and last.does(Act.DETAIL, Act.ASKS)
    )
    return is_unmoved or bool(last.odds[Act.FAILED] > max(0.2, last.odds[Act.WORKED] / 2))


def follows_along(message: Message) -> bool:
    """The customer is working through the steps: "done", "what next?", "where is that?"."""
    is_neutral = verdict([message]) in (None, Act.LATER) and message.odds[Act.FAILED] < 0.25
    details = (sentence.text for sentence in message.sentences if sentence.act is Act.DETAIL)
    return is_neutral and all(len(detail.split()) <= 5 for detail in details)


def takes_leave(messages: Sequence[Message], at: int) -> bool:
    """The message is the "no" that answers "anything else?" once all is well."""
    if at < 4 or messages[at].by_agent or not messages[at - 1].by_agent:
        return False
    is_curt = len(messages[at].turn.text.split()) <= 4
    is_offer = "?" in messages[at - 1].turn.text and not offers_fix(messages[at - 1])
    return is_curt and is_offer and verdict(messages[at - 3 : at - 1]) is Act.WORKED


def offers_fix(reply: Message) -> bool:
    """Whether any sentence may hold a step or an answer."""
    return any(sentence.substance > 0.2 for sentence in reply.sentences)


def is_favour(sentences: Sequence[Sentence]) -> bool:
    """The agent did something for this customer alone, and gave no step that others could take."""
    did_favour = any(sentence.odds[Act.FAVOUR] > 0.5 for sentence in sentences)
    # "Reload the page" after a favour only collects it.
    first = list(takewhile(lambda sentence: sentence.act is not Act.FAVOUR, sentences))
    own_steps = first + [s for s in sentences[len(first) :] if len(s.text.split()) > 7]
    return did_favour and not any(plainly(sentence, Act.STEP) for sentence in own_steps)


def is_tentative(reply: Message) -> bool:
    """The reply comes down to a question, a guess or a promise."""
    said = [s for s in reply.sentences if s.act not in (Act.CHATTER, Act.GLAD)]
    firm = [sentence for sentence in said if not sentence.text.endswith("?")]
    if any(sentence.act is Act.STEP for sentence in firm):
        return False
    answers = sum(sentence.act is Act.EXPLAINS for sentence in firm)
    return answers <= len(said) - answers
