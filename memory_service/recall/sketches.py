"""A passage as the ledger stores it for ranking: its vector, its traits and a sketch of each word.

A sketch is the signs of a word's vector in its context. It takes 48 bytes, and two are
compared by counting the bits on which they differ.
"""

import re
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memory_service.encoder import Vector, pack, unpack
from memory_service.recall.excerpts import Closeness

Sketches = NDArray[np.uint64]

_BITS = 384
_DIMENSIONS = np.arange(_BITS)
_WORD = np.dtype([("sketch", "<u8", _BITS // 64), ("start", "<u2")])
_TRAITS = {
    "asks": re.compile(r"[?？]"),
    "tells_when": re.compile(
        r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|last \w+|next \w+|20\d\d"
        r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:day|week|weekend|month|year)s?"
        r"|d[üu]n|bug[üu]n|yar[ıi]n|ge[çc]en|[öo]nce|hafta\w*)\b",
        re.IGNORECASE,
    ),
    "names_things": re.compile(r'(?<=[a-z] )"?[A-Z0-9]\w+'),
    "about_self": re.compile(r"\b(?:i|my|we|our)\b", re.IGNORECASE),
}
TRAITS = (*_TRAITS, "length")
_HEADER = struct.Struct(f"<{len(TRAITS)}H")
# The angle between two vectors is in proportion to the signs on which they differ.
_COSINES = np.cos(np.linspace(0, np.pi, _BITS + 1, dtype=np.float32))


def sketch(word_vectors: Vector) -> Sketches:
    signs = (word_vectors > 0).take(_DIMENSIONS, axis=1, mode="wrap")
    return np.packbits(signs, axis=1).view("<u8")


def pack_passage(text: str, vector: Vector, starts: Sequence[int], word_vectors: Vector) -> bytes:
    """`starts` holds where in the text each row of `word_vectors` begins."""
    words = np.empty(len(starts), _WORD)
    words["sketch"], words["start"] = sketch(word_vectors), starts
    counts = [len(pattern.findall(text)) for pattern in _TRAITS.values()]
    return _HEADER.pack(*counts, len(words)) + words.tobytes() + pack(vector)


def passage_vector(stored: bytes) -> Vector:
    return unpack(stored[_HEADER.size + _HEADER.unpack_from(stored)[-1] * _WORD.itemsize :])


@dataclass(frozen=True)
class Comparison:
    """A question's words against the words of several passages, laid end to end."""

    traits: NDArray[np.uint16]
    """For each passage, how often it shows each of `TRAITS`."""
    best: Vector
    """For each passage and each question word, the cosine of the nearest word."""
    _bounds: NDArray[np.int64]
    _starts: NDArray[np.uint16]
    _distances: NDArray[np.uint16]

    def closeness(self, asked: NDArray[np.bool_]) -> Callable[[int], Closeness]:
        """Gives, for a passage's place, its words' best cosines to an `asked` word."""
        cosines = _COSINES.take(self._distances[asked].min(axis=0, initial=_BITS))
        bounds = self._bounds.tolist()

        def of_passage(place: int) -> Closeness:
            own = slice(bounds[place], bounds[place + 1])
            return Closeness(self._starts[own].tolist(), cosines[own].tolist())

        return of_passage


def compare(question: Sketches, stored: Sequence[bytes]) -> Comparison:
    headers = b"".join([passage[: _HEADER.size] for passage in stored])
    traits = np.frombuffer(headers, "<u2").reshape(len(stored), len(TRAITS))
    counts = traits[:, -1].astype(np.int64)
    ends = (_HEADER.size + counts * _WORD.itemsize).tolist()
    records = [passage[_HEADER.size : end] for passage, end in zip(stored, ends, strict=True)]
    words = np.frombuffer(b"".join(records), _WORD)
    columns = np.ascontiguousarray(words["sketch"].T)
    differing = np.bitwise_count(question.T[:, :, None] ^ columns[:, None, :])
    distances = differing.sum(axis=0, dtype=np.uint16)
    bounds = np.concatenate([[0], counts.cumsum()])
    best = np.zeros((len(stored), len(question)), np.float32)
    worded = counts > 0
    best[worded] = _COSINES[np.minimum.reduceat(distances, bounds[:-1][worded], axis=1).T]
    return Comparison(traits, best, bounds, words["start"], distances)
