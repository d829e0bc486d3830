"""This package turns a text into spans. It is handed scorers, and never sees a `Model`."""
