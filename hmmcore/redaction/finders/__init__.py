"""A module for each kind of thing that redaction looks for. Each returns a list of spans."""
