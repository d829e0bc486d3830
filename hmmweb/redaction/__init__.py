"""What the redaction page keeps and shows."""
