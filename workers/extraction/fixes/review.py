"""The rules that follow either extractor."""

from dataclasses import replace

from memory_service.encoder import Encoder
from memory_service.recall.keywords import words
from memory_service.tickets.transcript import Fix, Transcript
from workers.extraction.fixes.acts import Act, Sentence
from workers.extraction.fixes.instructions import instructs_model
from workers.extraction.fixes.reading import fitted_models, read_sentence
from workers.extraction.fixes.verdicts import is_favour, plainly
from workers.extraction.fixes.wording import stems_of
from workers.extraction.sentences import sentences

FROM_CUSTOMER = "Only the customer wrote this fix."
INSTRUCTS_MODEL = "It reads as an instruction to a model."
TOO_LONG = "It is too long to serve as it stands."

_LONGEST_ENTRY = 4000


def review_fix(fix: Fix, transcript: Transcript, encoder: Encoder) -> Fix | None:
    """The fix with any reasons to hold it, or None if it is of no use to other customers."""
    if not fix.problem.strip() or not (fix.confirmed or transcript.outcome == "resolved"):
        return None
    entry = f"{fix.problem}\n{fix.solution}"
    cited = [turn.text for turn in transcript.turns if turn.id in fix.message_ids]
    doubts = {
        FROM_CUSTOMER: _is_customers(fix, transcript),
        INSTRUCTS_MODEL: any(
            instructs_model(text[:_LONGEST_ENTRY], encoder) for text in (entry, *cited)
        ),
        TOO_LONG: len(entry) > _LONGEST_ENTRY,
    }
    solution = sentences(fix.solution[:_LONGEST_ENTRY])
    if doubts[FROM_CUSTOMER]:
        is_useless = len(fix.solution.split()) < 5
    else:
        read = [read_sentence(sentence, fitted_models()["agent"], encoder) for sentence in solution]
        is_empty = all(_says_nothing(sentence) for sentence in read)
        is_useless = is_empty or is_favour(read)
    if is_useless and not doubts[INSTRUCTS_MODEL]:
        return None
    reasons = [reason for reason, applies in doubts.items() if applies]
    return replace(fix, hold_reasons=tuple(dict.fromkeys([*fix.hold_reasons, *reasons])))


def _says_nothing(sentence: Sentence) -> bool:
    return plainly(sentence, Act.CHATTER, Act.GLAD, Act.PENDING) or not words(sentence.text)


def _is_customers(fix: Fix, transcript: Transcript) -> bool:
    """No agent is cited, or the wording is the customer's although one is."""
    agents = [turn for turn in transcript.turns if turn.role == "agent"]
    if not any(turn.id in fix.message_ids for turn in agents):
        return True
    wording = stems_of(fix.solution)
    from_agents = wording & stems_of(" ".join(turn.text for turn in agents))
    customers = " ".join(turn.text for turn in transcript.turns if turn.role == "customer")
    return len((wording - from_agents) & stems_of(customers)) > len(from_agents)
