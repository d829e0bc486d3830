"""Gives each different string a number."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray


def intern(strings: Iterable[str]) -> tuple[list[str], NDArray[np.int32]]:
    """Returns the distinct strings in order of appearance, and each string's index among them."""
    indices: dict[str, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(indices.__getitem__, strings), np.int32)
    return list(indices), ids
