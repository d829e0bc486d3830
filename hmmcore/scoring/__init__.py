"""This package derives the scores of a lattice from a model's counts."""
