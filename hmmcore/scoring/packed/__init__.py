"""Scores repacked as integers, for speed. The architecture page has a glossary."""
