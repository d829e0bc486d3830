"""From a text to its spans. It is handed scorers, and never sees a `Model`."""
