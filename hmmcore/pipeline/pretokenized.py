"""Lets a model that reads characters take text that is already cut into tokens."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmcore.pipeline.passage import Passage
from hmmcore.text.characters import SPACE, Codes, kinds
from hmmcore.text.tokens import Offsets, Tokens


class Lines(NamedTuple):
    """The tokens as raw text with a sentence a line, so that they read exactly as that would."""

    given: Tokens
    codes: Codes
    origins: Offsets
    """Each character's offset among the given ones, or -1 for a line break."""
    inner: NDArray[np.bool_]
    """Whether the gap before each character lies inside a given token."""

    @classmethod
    def of(cls, tokens: Tokens) -> "Lines":
        breaks = tokens.offsets[tokens.bounds[1:-1], 0]
        codes = np.insert(tokens.codes, breaks, ord("\n"))
        origins = np.insert(np.arange(len(tokens.codes)), breaks, -1)
        inner = np.ones(len(tokens.codes) + 1, np.bool_)
        inner[tokens.offsets] = False
        inner = np.append(inner[origins] & (kinds(codes) != SPACE), False)
        return cls(tokens, codes, origins, inner)

    def restored(self, passage: Passage) -> Passage:
        """Moves the offsets of a passage of these lines back to the text of the given tokens."""
        offsets = self.origins[passage.tokens.offsets - (0, 1)] + (0, 1)
        return passage._replace(tokens=Tokens(self.given.codes, offsets, passage.tokens.bounds))
