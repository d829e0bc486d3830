"""This package reads what a visitor works on from a request: a text, its options and its files."""
