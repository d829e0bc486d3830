"""The production server: how it starts, prepares and shares its threads."""
