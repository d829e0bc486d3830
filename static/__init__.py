"""Makes this folder installable as `hmmweb.static`."""
