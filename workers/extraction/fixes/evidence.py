"""What a conversation shows about each agent reply, as named numbers for the fitted model."""

import math
from collections.abc import Sequence

import numpy as np

from memory_service.encoder import Vector
from workers.extraction.fixes.acts import Act, Message

Evidence = dict[str, float]

_AGENT_ACTS = (Act.STEP, Act.EXPLAINS, Act.ASKS, Act.GUESS, Act.CHATTER, Act.GLAD, Act.PENDING)
_CUSTOMER_ACTS = (Act.WORKED, Act.FAILED, Act.LATER, Act.THANKS, Act.ALONE, Act.ASKS, Act.DETAIL)
_VERDICTS = (Act.WORKED, Act.FAILED, Act.THANKS)
_AGENT_GISTS = (Act.STEP, Act.EXPLAINS, Act.ASKS, Act.CHATTER, Act.FAVOUR)
_CUSTOMER_GISTS = (*_VERDICTS, Act.LATER, Act.ALONE, Act.DETAIL)


def response_to(messages: Sequence[Message], at: int) -> list[Message]:
    """The customer's next unbroken run of messages."""
    response: list[Message] = []
    for message in messages[at + 1 :]:
        if not message.by_agent:
            response.append(message)
        elif response:
            break
    return response


def reply_evidence(messages: Sequence[Message], at: int) -> Evidence:
    before, reply, after = messages[:at], messages[at], messages[at + 1 :]
    response = response_to(messages, at)
    later = [message for message in after if not message.by_agent][len(response) :]
    earlier = [message for message in before[1:] if not message.by_agent]
    other_replies = [message for message in after if message.by_agent]
    prior_replies = [message for message in before if message.by_agent]
    return (
        _content(reply)
        | _place(before, reply, after)
        | _strongest("reply", [reply], _AGENT_ACTS)
        | _strongest("response", response, _CUSTOMER_ACTS)
        | _strongest("end of response", response[-1:], _VERDICTS)
        | _strongest("prompt", earlier[-1:], _CUSTOMER_ACTS)
        | _strongest("earlier", earlier, _VERDICTS)
        | _strongest("later", later, _VERDICTS)
        | _strongest("next reply", other_replies[:1], _AGENT_ACTS)
        | _strongest("later replies", other_replies, (Act.STEP, Act.GLAD))
        | _strongest("earlier replies", prior_replies, (Act.STEP, Act.EXPLAINS))
        | {
            "response length": _length(response),
            "response asks outright": any("?" in message.turn.text for message in response),
            "response opens with worked": response[0].sentences[0].odds[Act.WORKED]
            if response
            else 0,
            "like the problem": likeness([reply], messages[:1]),
            "like the response": likeness([reply], response),
            "like the next reply": likeness([reply], other_replies[:1]),
            "like earlier replies": likeness([reply], prior_replies),
            "words taken up": _taken_up(reply, before, response + later),
            "author addressed": _is_addressed(reply, response),
        }
    )


def ending_evidence(messages: Sequence[Message], at: int) -> Evidence:
    """How the conversation ends, which shows whether the chosen reply solved it."""
    last_reply = max(at for at, message in enumerate(messages) if message.by_agent)
    closing = messages[last_reply + 1 :]
    first_reply = next(at for at, message in enumerate(messages) if message.by_agent)
    answers = [message for message in messages[first_reply:] if not message.by_agent]
    return (
        _strongest("closing", closing, _CUSTOMER_ACTS)
        | _strongest("last message", closing[-1:], _VERDICTS)
        | _strongest("any answer", answers, _VERDICTS)
        | _strongest("last reply", [messages[last_reply]], _AGENT_ACTS)
        | _gists("chosen", [messages[at]], _AGENT_GISTS)
        | _gists("last reply", [messages[last_reply]], _AGENT_GISTS)
        | _gists("response", response_to(messages, at), _CUSTOMER_GISTS)
        | _gists("closing", closing, _CUSTOMER_GISTS)
        | _gists("last answer", answers[-1:], _CUSTOMER_GISTS)
        | _gists("any answer", answers, _CUSTOMER_GISTS)
        | {
            "customer wrote last": bool(closing),
            "response like the problem": 2 * likeness(messages[:1], response_to(messages, at)),
            "closing length": _length(closing),
            "closing asks outright": any("?" in message.turn.text for message in closing),
            "replies": math.log(sum(message.by_agent for message in messages)),
        }
    )


def _strongest(name: str, messages: Sequence[Message], acts: Sequence[Act]) -> Evidence:
    return {
        f"{name} {act.name.lower()}": max((message.odds[act] for message in messages), default=0)
        for act in acts
    }


def _gists(name: str, messages: Sequence[Message], acts: Sequence[Act]) -> Evidence:
    return {
        f"{name} amounts to {act.name.lower()}": 2 * max((m.gist[act] for m in messages), default=0)
        for act in acts
    }


def _content(reply: Message) -> Evidence:
    text = reply.turn.text
    total = np.sum([sentence.odds for sentence in reply.sentences], axis=0)
    return {
        "length": _length([reply]),
        "steps": math.log1p(total[Act.STEP]),
        "share of questions": total[Act.ASKS] / len(reply.sentences),
        "share of substance": (total[Act.STEP] + total[Act.EXPLAINS]) / len(reply.sentences),
        "ends in a question": reply.sentences[-1].odds[Act.ASKS],
        "question mark": any(sentence.text.endswith("?") for sentence in reply.sentences),
        "link": "://" in text,
        "code or menu path": "`" in text or ">" in text,
    }


def _place(before: Sequence[Message], reply: Message, after: Sequence[Message]) -> Evidence:
    author = reply.turn.author
    earlier = [message.turn.author for message in before if message.by_agent]
    later = [message.turn.author for message in after if message.by_agent]
    return {
        "first reply": not earlier,
        "last reply": not later,
        "replies before": math.log1p(len(earlier)),
        "replies after": math.log1p(len(later)),
        "last message": not after,
        "answered at once": bool(after) and not after[0].by_agent,
        "answers the customer": not before[-1].by_agent,
        "customer messages after": math.log1p(sum(not message.by_agent for message in after)),
        "author joins here": bool(earlier) and author not in earlier,
        "author replies next": later[:1] == [author],
        "another takes over": bool(later) and author not in later,
        "wait since opening": _wait(before[0], reply),
        "wait before": _wait(before[-1], reply),
        "wait after": _wait(reply, after[0]) if after else 0,
    }


def _wait(first: Message, second: Message) -> float:
    if not (first.turn.at and second.turn.at):
        return 0
    return math.log1p(abs((second.turn.at - first.turn.at).total_seconds()) / 86_400)


def _length(messages: Sequence[Message]) -> float:
    return math.log1p(min(sum(len(message.turn.text) for message in messages), 2000) / 40)


def likeness(these: Sequence[Message], those: Sequence[Message]) -> float:
    return float((_vectors(these) @ _vectors(those).T).max()) if those else 0


def _vectors(messages: Sequence[Message]) -> Vector:
    return np.array([sentence.vector for message in messages for sentence in message.sentences])


def _taken_up(reply: Message, before: Sequence[Message], after: Sequence[Message]) -> float:
    """How many words that this reply brought in come back when the customer reports success."""
    pleased = [message for message in after if message.odds[Act.WORKED] > 0.4]
    return math.log1p(len((_stems([reply]) - _stems(before)) & _stems(pleased)))


def _stems(messages: Sequence[Message]) -> set[str]:
    return {stem for message in messages for stem in message.stems}


def _is_addressed(reply: Message, response: Sequence[Message]) -> bool:
    name = (reply.turn.author or "").partition(" ")[0].lower()
    return bool(name) and any(name in message.turn.text.lower() for message in response)
