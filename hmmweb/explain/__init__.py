"""This package has the panels under a result: why, other readings, the trellis and corrections."""
