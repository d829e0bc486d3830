"""The data folder holds one SQLite file, and a folder of files for each model and opened file.

Files are written whole and synced before the row that announces them, so a crash can leave a
file that nothing mentions, but never a row whose file is missing or cut short.
"""
