"""Why a model read a text as it did, and what is inside the model."""

from hmmcore.explanation.factors import Factor
from hmmcore.explanation.rivals import Explanation, explain
from hmmcore.explanation.terms import Term
