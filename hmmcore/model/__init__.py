"""`trained` defines a `Model`, `file` stores one, and `loading` puts one together."""

from hmmcore.model.trained import Model

__all__ = ["Model"]
