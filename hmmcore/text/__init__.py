"""This package finds characters, sentences and tokens, which are the same for every model."""
