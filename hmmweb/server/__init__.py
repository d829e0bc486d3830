"""This package starts the production server, prepares it, and shares out its threads."""
