"""This package gives what the pages show of a result, and the files that they offer."""
