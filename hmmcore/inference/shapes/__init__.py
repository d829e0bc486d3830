"""Steps for many states at once, on the graphs whose shape allows it.

A recursion takes one in place of its own step when its semiring names the shape.
"""
