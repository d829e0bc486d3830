"""Results as shared links keep them."""
