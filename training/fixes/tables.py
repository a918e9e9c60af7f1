"""Examples as the rows of one sparse matrix."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from workers.extraction.fixes.wording import Terms


def term_rows(rows: Sequence[Terms], width: int) -> sparse.csr_matrix:
    lengths = [len(row.slots) for row in rows]
    values = np.repeat([row.strength for row in rows], lengths)
    slots = np.concatenate([row.slots for row in rows])
    return sparse.csr_matrix((values, slots, np.cumsum([0, *lengths])), (len(rows), width))
