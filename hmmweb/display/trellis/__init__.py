"""This package has the step-by-step view of a lattice, which the lab and every result share."""
