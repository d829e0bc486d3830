"""Each module here has the routes of a page, or of its JSON twin, as a `blueprint`."""
