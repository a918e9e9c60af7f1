"""Fit the fact tagger, write it into the package, and score it on the sentences held out."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from memory_service.settings import Settings
from training.facts.examples import Example, invented_examples, real_examples
from training.facts.fitting import fit_adapter
from workers.extraction.extractor import FITTED_ENCODER
from workers.extraction.facts.marks import Kind, Mark
from workers.extraction.facts.statement import Effect
from workers.extraction.facts.tagger import ADAPTER, Tagger


def score(examples: Sequence[Example], tagger: Tagger) -> str:
    """A fact is found if a mark overlaps it, and both or neither say that it has ended."""
    wanted, found = [], []
    for text, marks in examples:
        theirs, ours = _facts(marks), _facts(list(tagger.marks(text)))
        wanted += [any(_agree(one, other) for other in ours) for one in theirs]
        found += [any(_agree(one, other) for other in theirs) for one in ours]
    return f"{len(wanted)} facts, precision {np.mean(found):.2f}, recall {np.mean(wanted):.2f}"


def _facts(marks: Sequence[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.kind is not Kind.AS]


def _agree(one: Mark, other: Mark) -> bool:
    overlap = one.start < other.end and other.start < one.end
    return overlap and (one.effect is Effect.ENDS) == (other.effect is Effect.ENDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--measure", action="store_true", help="score the tagger as it is")
    options = parser.parse_args()
    sets = invented_examples()
    invented = [example for own in sets.values() for example in own]
    sets["all invented"] = invented
    sets |= {source: list(real_examples(options.data, source)) for source in ("forum", "locomo")}
    if not options.measure:
        real = sets["forum"] + sets["locomo"]
        fitted = ([one for one in own if not one.is_held_out] for own in (invented, real))
        np.savez_compressed(ADAPTER, allow_pickle=False, **fit_adapter(*fitted))
    tagger = Tagger(FITTED_ENCODER, Settings().cache_dir)
    # Its few facts are too few to score.
    del sets["locomo"]
    for name, own in sets.items():
        print(f"{name}: {score([example for example in own if example.is_held_out], tagger)}")


if __name__ == "__main__":
    main()
