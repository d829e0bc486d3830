"""This package finds all the text in a file, and writes the file again with some of it replaced."""

from hmmcore.documents.rewriting.editor import Edit, Stretch
from hmmcore.documents.rewriting.files import Rewritten, rewrite, stretches
