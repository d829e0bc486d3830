"""Labels whose meaning matters to how an entry or a finding is treated."""

AMOUNTS = frozenset({"DATE", "TIME", "MONEY", "QUANTITY"})
"""The labels of entities that are not names."""


def is_person(label: str | None) -> bool:
    """Tells whether a label is one of those that corpora commonly give to people."""
    return (label or "").lower() in {"per", "person", "name", "nr", "人名"}
