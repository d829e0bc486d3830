"""Two pieces of work timed in turns, so that whatever slows the machine slows both."""

import statistics
from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    peer: str
    ours: list[float]
    """Seconds, one figure a turn."""
    theirs: list[float]

    def __str__(self) -> str:
        ratios = sorted(theirs / ours for ours, theirs in zip(self.ours, self.theirs, strict=True))
        ours, theirs = (1000 * statistics.median(times) for times in (self.ours, self.theirs))
        return (
            f"| {self.work} | {self.peer} | {ours:,.1f} | {theirs:,.1f} "
            f"| {statistics.median(ratios):.2f}x | {ratios[0]:.2f}–{ratios[-1]:.2f} |"
        )


HEADER = "| work | beside | Trellis, ms | peer, ms | ratio | spread |\n|---|---|--:|--:|--:|--:|"


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def race(
    work: str,
    ours: Callable[[], object],
    peer_name: str,
    peer: Callable[[], object],
    turns: int = 7,
    warm_up: bool = True,
) -> Row:
    if warm_up:
        ours()
        peer()
    times = [(seconds(ours), seconds(peer)) for _ in range(turns)]
    return Row(work, peer_name, [pair[0] for pair in times], [pair[1] for pair in times])
