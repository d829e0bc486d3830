"""This package holds a table of texts in memory, finds its header, and reads CSV and TSV."""

from hmmcore.tables.table import Table
