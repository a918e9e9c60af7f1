"""The labelled sentences and conversations that the models are fitted on."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.data import read_records
from memory_service.tickets.schemas import Ticket
from memory_service.tickets.transcript import Transcript, Turn
from workers.cleaning import clean
from workers.extraction.fixes.acts import Act
from workers.extraction.sentences import sentences

Example = tuple[str, Act]

ROLES = ("customer", "agent")

_FOLDER = Path(__file__).parent
# They stand for every trade, against a forum that has one.
_INVENTED_WEIGHT = 2.0
LETTERS = {
    "customer": {
        "w": Act.WORKED, "f": Act.FAILED, "l": Act.LATER, "t": Act.THANKS, "a": Act.ALONE,
        "x": Act.LAPSED, "q": Act.ASKS, "d": Act.DETAIL, "c": Act.CHATTER,
    },
    "agent": {
        "s": Act.STEP, "e": Act.EXPLAINS, "q": Act.ASKS, "g": Act.GUESS, "p": Act.PENDING,
        "f": Act.FAVOUR, "y": Act.GLAD, "c": Act.CHATTER,
    },
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Thread:
    transcript: Transcript
    solution_id: str | None
    acts: dict[str, list[Example]]
    """Its labelled sentences, by role."""
    gists: dict[str, Act]
    """What its labelled messages come down to, by id."""
    is_invented: bool = False

    @property
    def weight(self) -> float:
        return _INVENTED_WEIGHT if self.is_invented else 1.0


def read_examples(name: str) -> Iterator[Example]:
    act = Act.CHATTER
    for line in read_lines(_FOLDER / name):
        if line.startswith("["):
            act = Act[line.strip("[]").upper()]
        elif line:
            yield from ((text, act) for text in line.split(" | "))


def digest(text: str) -> str:
    """Labels name the forum's text by digest, since it is not ours to keep."""
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def forum_threads(data: Path) -> Iterator[Thread]:
    marked = {row["ticket_id"]: row["message_id"] for row in read_records(data, "forum/solutions")}
    acts = {role: dict(read_examples(f"forum/{role}_sentences.txt")) for role in ROLES}
    gists = {role: dict(read_examples(f"forum/{role}_messages.txt")) for role in ROLES}
    for ticket in read_records(data, "forum/tickets") + read_records(data, "forum/unfinished"):
        transcript = clean(Ticket.model_validate(ticket))
        thread = Thread(transcript, marked.get(ticket["id"]), {role: [] for role in ROLES}, {})
        for turn in transcript.turns[1:]:
            own = acts[turn.role]
            labelled = (text for text in sentences(turn.text) if digest(text) in own)
            thread.acts[turn.role].extend((text, own[digest(text)]) for text in labelled)
            if digest(turn.text) in gists[turn.role]:
                thread.gists[turn.id] = gists[turn.role][digest(turn.text)]
        yield thread


def invented_threads() -> Iterator[Thread]:
    """A line is a message: `c` or `a`, a star on the fix, its gist's letter, then its sentences."""
    for file in sorted(_FOLDER.glob("conversations/*.txt")):
        for block in "\n".join(read_lines(file)).strip().split("\n\n"):
            yield _invented(block.splitlines())


def _invented(lines: list[str]) -> Thread:
    turns, solution_id, gists = [], None, {}
    acts: dict[str, list[Example]] = {role: [] for role in ROLES}
    for position, line in enumerate(lines):
        head, *parts = line.split(" | ")
        role, letters = ("agent" if head[0] == "a" else "customer"), head[-1].lower()
        said = [(part[3:], LETTERS[role][part[0]]) for part in parts]
        turns.append(Turn(str(position), role, " ".join(text for text, _ in said)))
        acts[role] += said
        if position:
            gists[str(position)] = LETTERS[role][letters]
        if "*" in head:
            solution_id = str(position)
    transcript = Transcript(tuple(turns), outcome="resolved")
    return Thread(transcript, solution_id, acts, gists, is_invented=True)


def read_lines(file: Path) -> list[str]:
    return [line for line in file.read_text("utf-8").splitlines() if not line.startswith("#")]
