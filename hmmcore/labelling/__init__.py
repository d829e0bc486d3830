"""From raw text to a model: by a person who labels the sentences asked for, or by a list of terms.

`marks` has sentences as a person labels them, `terms` lets the HMM label raw text, a `Lesson` is
all that a model is taught from, and `advice` says what to label next and what to look at again.
"""
