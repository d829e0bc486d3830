"""Labels whose meaning matters to how an entry or a finding is treated."""

AMOUNTS = frozenset({"DATE", "TIME", "MONEY", "QUANTITY"})
"""Entities that are not names."""


def is_person(label: str | None) -> bool:
    """By the names that corpora commonly give this label."""
    return (label or "").lower() in {"per", "person", "name", "nr", "人名"}
