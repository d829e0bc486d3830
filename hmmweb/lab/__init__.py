"""This package has the parts of the lab page: its form, its presets and its drawings."""
