"""The numba settings that every inner loop shares."""

from collections.abc import Callable
from typing import Any

from numba import njit

# Lets sums and maxima be vectorised. "ninf" is left out: -inf marks what is impossible.
_REORDER = {"reassoc", "nsz", "nnan", "contract"}

Decorator = Callable[[Callable[..., Any]], Any]

kernel: Decorator = njit(cache=True, nogil=True, error_model="numpy", fastmath=_REORDER)
"""A loop that Python calls. It does not check bounds, so its caller must."""

inlined: Decorator = njit(
    cache=True, nogil=True, error_model="numpy", fastmath=_REORDER, forceinline=True, _nrt=False
)
"""A loop that allocates nothing, so it counts no references and melts into a kernel calling it."""
