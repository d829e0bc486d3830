"""These functions tell what kind of file something is, from its content and its name."""

import re
from pathlib import PurePath

from hmmcore.documents.open_file import OpenFile
from hmmcore.documents.refusals import unknown_format
from hmmcore.errors import InputError

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".txt", ".md", ".docx", ".epub", ".html", ".htm", ".xhtml", ".pdf", *TABLE_SUFFIXES)
WORKBOOKS = ("xlsx", "xls", "ods")

_PDF, _ZIP, _OLD_OFFICE, _RTF = b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf"
# An atomic group, since `re` misreads a possessive one before Python 3.11.5, as on Debian 12.
_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?>(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*)<(?:!doctype html|html)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
# An old Office file lists its streams in entries of 64 bytes, each followed by its length.
_XLS_STREAM = "Workbook".encode("utf-16-le").ljust(64, b"\0") + b"\x12\0"
_DOC_STREAM = "WordDocument".encode("utf-16-le")


def is_table(name: str) -> bool:
    """Return whether a file's name is that of a table."""
    return PurePath(name).suffix.lower() in TABLE_SUFFIXES


def is_plain_text(name: str, beginning: bytes) -> bool:
    """Return whether a file that begins so can be read line by line."""
    is_binary = beginning.startswith((_PDF, _ZIP, _OLD_OFFICE, _RTF))
    return not is_binary and not _is_html(name, beginning)


def kind_of(file: OpenFile, as_table: bool | None = None) -> str:
    name, data = file.name, file.data
    if data.startswith(_PDF):
        return "pdf"
    if data.startswith(_ZIP):
        return _kind_of_archive(file)
    # A Word document may have a workbook inside it, and the other way round.
    if (
        data.startswith(_OLD_OFFICE)
        and _XLS_STREAM in data
        and (is_table(name) or _DOC_STREAM not in data)
    ):
        return "xls"
    if data.startswith((_OLD_OFFICE, _RTF)):
        raise InputError(
            "%(file)s has a password, or is in an older format such as .doc or .rtf. "
            "Save it as .docx or .xlsx without a password.",
            file=name,
        )
    if _is_html(name, data):
        return "html"
    return "csv" if (is_table(name) if as_table is None else as_table) else "txt"


def _is_html(name: str, data: bytes) -> bool:
    suffix = PurePath(name).suffix.lower()
    # Many sites export a table as markup under the name of a workbook.
    is_export = suffix == ".xls" and data[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
    return is_export or suffix in (".html", ".htm", ".xhtml") or bool(_HTML.match(data[:4096]))


def _kind_of_archive(file: OpenFile) -> str:
    from hmmcore.documents.archive import Archive

    archive = Archive(file)
    if "META-INF/container.xml" in archive:
        return "epub"
    if "mimetype" in archive and archive.read("mimetype").endswith(b".spreadsheet"):
        return "ods"
    if archive.main_part.startswith("word/"):
        return "docx"
    if archive.main_part.startswith("xl/") and archive.main_part.endswith(".xml"):
        return "xlsx"
    raise unknown_format(file.name)
