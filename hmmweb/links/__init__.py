"""This package turns results into what shared links keep, and back."""
