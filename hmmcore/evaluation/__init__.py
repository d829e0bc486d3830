"""`comparison` sets predicted spans against gold ones, which gives `scores` and `mistakes`."""

from hmmcore.evaluation.comparison import Comparison, evaluate
from hmmcore.evaluation.scores import Evaluation
