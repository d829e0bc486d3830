"""Tables of texts, as CSV, TSV or xlsx."""

from hmmcore.tables.reading import SUFFIXES, is_table, read_table
from hmmcore.tables.table import Table, TableLimits

__all__ = ["SUFFIXES", "Table", "TableLimits", "is_table", "read_table"]
