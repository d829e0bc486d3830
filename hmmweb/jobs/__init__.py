"""This package checks uploaded corpora and trains models from them, in child processes."""

from hmmweb.jobs.submissions import (
    check,
    draft,
    import_model,
    request_curve,
    start,
    submit,
)
from hmmweb.store.training_recipe import Options

__all__ = [
    "Options",
    "check",
    "draft",
    "import_model",
    "request_curve",
    "start",
    "submit",
]
