"""`fitting` makes a model from corpora, and `report` scores it on sentences that it never saw."""

from hmmcore.training.starting import train
