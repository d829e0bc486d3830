"""Makes this folder installable as `hmmweb.templates`."""
