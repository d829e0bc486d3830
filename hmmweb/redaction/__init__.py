"""This package has what the redaction page keeps and shows."""
