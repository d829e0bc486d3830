"""Labels whose meaning matters to how an entry or a finding is treated."""

PERSON = "PER"
AMOUNTS = frozenset({"DATE", "TIME", "MONEY", "QUANTITY"})
"""Entities that are not names."""
