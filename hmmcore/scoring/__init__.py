"""From counts to the scores of a lattice: one module a step, and one for each kind of model."""
