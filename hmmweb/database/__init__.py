"""The data folder holds one SQLite file, and a folder of files for each model and opened file.

Files are written whole and synced before the row that announces them, so a crash can leave a
file that nothing mentions, but never a row whose file is missing or cut short.
"""

from hmmweb.database.connection import (
    FORMAT_VERSION,
    database,
    init_app,
    insert,
    new_id,
    transaction,
)
from hmmweb.database.room import require_room, size_of

__all__ = [
    "FORMAT_VERSION",
    "database",
    "init_app",
    "insert",
    "new_id",
    "require_room",
    "size_of",
    "transaction",
]
