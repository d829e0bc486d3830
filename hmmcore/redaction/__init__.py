"""Hiding the people and identifiers of a text: finding, then deciding, then replacing."""
