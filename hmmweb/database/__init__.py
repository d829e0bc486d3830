"""The data folder holds one SQLite file, and a folder of files for each model and opened file.

Files are written whole and synced before the row that announces them, so a crash can leave a
file that nothing mentions, but never a row whose file is missing or cut short.
"""

from hmmweb.database.connection import FORMAT_VERSION, database, init_app, new_id, transaction
from hmmweb.database.room import full_disk_error, is_full_disk, require_room, size_of

__all__ = [
    "FORMAT_VERSION",
    "database",
    "full_disk_error",
    "init_app",
    "is_full_disk",
    "new_id",
    "require_room",
    "size_of",
    "transaction",
]
