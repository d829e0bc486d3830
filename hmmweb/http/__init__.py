"""Every request and reply passes through these guards, error pages and translations."""
