"""These functions write and shade the probabilities in tables."""

import math

SHADES = 6


def is_impossible(score: float) -> bool:
    return score == -math.inf


def probability(value: float, digits: int = 4) -> str:
    return from_logarithm(math.log(value) if value > 0 else -math.inf, digits)


def odds(log_odds: float) -> str:
    """Writes odds of at least 1 to three figures."""
    if log_odds < math.log(1e9):
        return f"{float(f'{math.exp(log_odds):.3g}'):,.10g}"
    return from_logarithm(log_odds, digits=3)


def from_logarithm(score: float, digits: int = 4) -> str:
    """Writes e to the `score`, even where that is too small or too large for a float."""
    if score == -math.inf:
        return "0"
    exponent = math.floor(score / math.log(10))
    if (-5 if digits > 4 else -4) < exponent < digits:
        return f"{math.exp(score):.{digits}g}"
    # Rounding may carry: 9.9996 is written 1.00e+01.
    mantissa, carry = f"{math.exp(score - exponent * math.log(10)):.{digits - 2}e}".split("e")
    return f"{float(mantissa):g}e{exponent + int(carry)}"


def logarithm(score: float, decimals: int = 2) -> str:
    return "−∞" if score == -math.inf else f"{score:z.{decimals}f}".replace("-", "−")


def shade(share: float) -> int:
    """Returns a cell's shade, from 0, which only an empty cell gets, to `SHADES`."""
    return min(SHADES, math.ceil(share * SHADES - 0.03))


def brief(value: float) -> str:
    """Writes three decimals, but so that what is merely small differs from what is impossible."""
    return "0" if value == 0 else "<.001" if value < 0.0005 else f"{value:.3f}"
