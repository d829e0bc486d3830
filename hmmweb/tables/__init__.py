"""This package has what the Tables page does with a table of texts."""
