"""How numbers, labels, charts and trellises are shown."""
