"""What the pages show of a result, and the files that they offer for download."""
