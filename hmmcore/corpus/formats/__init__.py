"""Each module here reads one corpus format, and `known` lists them all."""
