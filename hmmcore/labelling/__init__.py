"""This package makes a model from raw text, with a person's labels or a list of terms.

`marks` has sentences as a person labels them, `terms` lets the HMM label raw text, a `Lesson` is
all that a model is taught from, and `advice` says what to label next and what to look at again.
"""
