"""Evidence of a text's style: a weight for each character and each pair of neighbours, added up.

The weights are kept in one array, at the hash of what they weigh.
"""

from typing import Any

import numpy as np
from numpy import uintp
from numpy.typing import NDArray

from hmmcore.native.compiled import inlined, kernel
from hmmcore.text.characters import Codes, folded

SLOT_BITS = 18
Weights = NDArray[np.int8]


@inlined
def slot_of(before: Any, symbol: Any) -> Any:
    """Returns where the weight of two folded characters is kept, or with 0 before it, of one."""
    return ((before * 40503 + symbol) * 2654435761 >> 14) & ((1 << SLOT_BITS) - 1)


@kernel
def total_weight(weights: Weights, table: Codes, codes: Codes) -> int:
    total, before = 0, ord("\n")
    for code in codes:
        symbol = folded(table, code)
        total += weights[uintp(slot_of(0, symbol))] + weights[uintp(slot_of(before, symbol))]
        before = symbol
    return total
