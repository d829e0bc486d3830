"""This package shows numbers, labels, charts and trellises."""
