"""Finding a ticket's fix with local models."""

from collections.abc import Sequence
from itertools import dropwhile

from memory_service.encoder import Encoder
from memory_service.tickets.transcript import Fix, Transcript
from workers.extraction.fixes.acts import Act, Message
from workers.extraction.fixes.choice import odds_solved, rank_replies
from workers.extraction.fixes.entry import quotes_error, write_problem, write_solution
from workers.extraction.fixes.evidence import likeness, response_to
from workers.extraction.fixes.judge import Judge
from workers.extraction.fixes.reading import Models, fitted_models, read_message, skim, with_gist
from workers.extraction.fixes.verdicts import (
    follows_along,
    is_favour,
    is_refuted,
    odds_needed,
    offers_fix,
    plainly,
    takes_leave,
    verdict,
    verdict_on,
)

UNCERTAIN = "The ticket doesn't show clearly that this fix worked."

_REMARK_CHARACTERS = 60
_INTRODUCTION_CHARACTERS = 30
_HOLD_ODDS = 0.1
_SOLUTION_SENTENCES = 40


class FixFinder:
    def __init__(self, encoder: Encoder, judge: Judge, models: Models | None = None) -> None:
        self._encoder = encoder
        self._judge = judge
        self._models = models or fitted_models()

    def find(self, transcript: Transcript) -> Fix | None:
        skimmed = skim(transcript, self._models, self._encoder, self._judge)
        read = [with_gist(message, self._models) for message in skimmed]
        messages = [message for at, message in enumerate(read) if not takes_leave(read, at)]
        if not messages:
            return None
        return self._agents_fix(transcript, messages) or self._customers_fix(transcript, messages)

    def _agents_fix(self, transcript: Transcript, messages: list[Message]) -> Fix | None:
        weights = self._models["replies"]
        at = _choose(messages, rank_replies(messages, weights))
        if at is None:
            return None
        confirmed = verdict_on(messages, at) is Act.WORKED
        odds = odds_solved(messages, at, weights)
        if not confirmed and (transcript.outcome != "resolved" or odds < _HOLD_ODDS):
            return None
        parts = _parts_of_fix(messages, at)
        replies = [
            read_message(part.turn, self._models, self._encoder, _SOLUTION_SENTENCES)
            for part in parts
        ]
        main = messages[at].turn.id
        return Fix(
            problem=self._problem(transcript.subject, messages[:at], messages[at]),
            solution=write_solution(replies, _names(messages)),
            message_ids=(main, *(part.turn.id for part in parts if part.turn.id != main)),
            confirmed=confirmed,
            hold_reasons=() if odds > odds_needed(messages, at) else (UNCERTAIN,),
        )

    def _customers_fix(self, transcript: Transcript, messages: Sequence[Message]) -> Fix | None:
        """A fix that customers found for themselves. The review holds it."""
        for at, message in reversed(list(enumerate(messages))):
            told = list(
                dropwhile(lambda sentence: not plainly(sentence, Act.ALONE), message.sentences)
            )
            if told:
                untold = Message(message.turn, message.sentences[: -len(told)])
                problem = self._problem(transcript.subject, [*messages[:at], untold], message)
                solution = " ".join(s.text for s in told if s.act not in (Act.CHATTER, Act.THANKS))
                return Fix(problem, solution, (message.turn.id,), confirmed=False)
        return None

    def _problem(self, subject: str, before: Sequence[Message], reply: Message) -> str:
        return write_problem(*_reported(subject, before, reply), reply, self._models["openings"])


def _choose(messages: Sequence[Message], ranked: Sequence[int]) -> int | None:
    """The likeliest reply that offers a fix and comes after any that was refuted."""
    refuted = []
    for at in ranked:
        if is_favour(messages[at].sentences):
            return None
        if is_refuted(messages, at):
            refuted.append(at)
        elif at > max(refuted, default=0) and (
            # "Did you empty the bin?" is a fix too, once the customer says that it was.
            offers_fix(messages[at]) or verdict_on(messages, at) is Act.WORKED
        ):
            return at
    # The fitted odds may yet show that the refusal was misread.
    return refuted[0] if refuted else None


def _parts_of_fix(messages: Sequence[Message], at: int) -> list[Message]:
    """The chosen reply, with the steps that its author gave before and after it."""

    def neighbours(positions: range) -> list[Message]:
        found = []
        for message in (messages[position] for position in positions):
            if not message.by_agent:
                if not follows_along(message):
                    break
            elif message.turn.author != messages[at].turn.author:
                break
            elif message.does(Act.STEP) and not message.does(Act.ASKS, Act.GUESS):
                found.append(message)
        return found

    before, after = neighbours(range(at - 1, 0, -1)), neighbours(range(at + 1, len(messages)))
    if not (before or after) and _is_remark(messages[at]):
        # "Yes, that one" leans on the last steps that the customer did not turn down.
        steps = [position for position in range(at) if messages[position].does(Act.STEP)]
        if steps and verdict(response_to(messages, steps[-1])) is not Act.FAILED:
            before = [messages[steps[-1]]]
    return [*reversed(before), messages[at], *after]


def _is_remark(reply: Message) -> bool:
    said = sum(len(sentence.text) for sentence in reply.sentences if sentence.substance > 0.45)
    return said < _REMARK_CHARACTERS and not reply.does(Act.STEP)


def _reported(subject: str, before: Sequence[Message], reply: Message) -> tuple[str, list[Message]]:
    """What the customer reported before the reply, since any earlier problem was solved."""
    reports: list[Message] = []
    answered = False
    for message in before:
        if message.by_agent:
            answered = answered or message.does(Act.STEP, Act.FAVOUR)
        elif not answered:
            reports.append(message)
        elif _raises_another(message, reply, reports):
            subject, reports, answered = "", [message], False
        else:
            errors = (s for s in message.sentences if s.act is Act.DETAIL and quotes_error(s.text))
            reports.append(Message(message.turn, tuple(errors)))
    return subject, reports


def _raises_another(message: Message, reply: Message, reports: Sequence[Message]) -> bool:
    is_solved = verdict([message]) is Act.WORKED and message.does(Act.ASKS, Act.DETAIL)
    return is_solved and likeness([reply], [message]) > likeness([reply], reports)


def _names(messages: Sequence[Message]) -> set[str]:
    """Words by which an agent may address the customer."""
    own = [message for message in messages if not message.by_agent]
    texts = [message.turn.author or "" for message in own]
    texts += [s.text for message in own for s in message.sentences if s.act is Act.CHATTER]
    texts += own[0].turn.text[:_INTRODUCTION_CHARACTERS].splitlines()
    return {word.strip(",.!") for text in texts for word in text.split() if not word.islower()}
