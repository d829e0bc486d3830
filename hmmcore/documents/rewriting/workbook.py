"""A `WorkbookRewriter` edits every sheet of an xlsx file, and keeps its formulas working.

A formula may name a sheet, a table, a column or a range. If that is renamed, the formula follows.
"""

import re
from copy import deepcopy
from functools import cached_property

from lxml import etree

from hmmcore.documents.archive import Element
from hmmcore.documents.choices import ReadingChoices
from hmmcore.documents.new_workbook import sheet_title
from hmmcore.documents.rewriting.editor import Editor
from hmmcore.documents.rewriting.office import OfficeRewriter, set_texts
from hmmcore.documents.sheet_xml import escaped
from hmmcore.documents.workbooks import Workbook
from hmmcore.tables.header import find_header
from hmmcore.tables.table import Cell, cell_text, column_index

_FORMULAS = {"f", "formula", "formula1", "formula2", "definedName", "FmlaLink", "FmlaRange"}
_FORMULAS |= {"calculatedColumnFormula", "totalsRowFormula"}
_TOKEN = re.compile(
    r""""(?P<text>(?:[^"]|"")*)"|'(?P<quoted>(?:[^']|'')+)'(?=!)"""
    r"|(?P<sheet>[\w.]++(?::[\w.]++)?)(?=!)|\[(?P<column>(?:'.|[^\[\]'])+)\]|(?P<name>[\w.\\]+)"
)
_MARGINS = re.compile("(odd|even|first)(Header|Footer)")
_MARGIN_CODE = re.compile(r'(&"[^"]*"|&K\w{6}|&\d+|&[A-Z&])')
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_SMALLEST_SEARCHED = 10_000
"""A smaller number, or one with a fraction, identifies nobody."""


class WorkbookRewriter(OfficeRewriter):
    def __init__(self, book: Workbook, choices: ReadingChoices, editor: Editor) -> None:
        assert book.archive
        super().__init__(book.archive, editor)
        self.book, self.choices = book, choices
        self._titles: dict[str, str] = {}
        self._changed: dict[str, str] = {}
        """Each changed cell's text leads to its new one, which tables and charts must repeat."""
        self._used_strings: set[int] = set()
        main = self.archive.tree(self.archive.main_part)
        titles = [sheet.get("name") for sheet in main.iterfind("{*}sheets/{*}sheet")]
        for title in titles:
            if (new := editor.text(title, "aside")) != title:
                self._titles[title] = sheet_title(new, [*titles, *self._titles.values()])
        tables = [own for path in book.paths.values() for own in self.archive.linked(path, "table")]
        names = [own.get("name") for own in main.iterfind("*/{*}definedName")]
        names += [self.archive.tree(path).get("displayName", "") for path in tables]
        self._names: dict[str, str] = {}
        for name in names:
            if not name.startswith("_xl") and (new := editor.value(name)) != name:
                self._names.setdefault(name, re.sub(r"\W", "_", f"{new}{len(self._names) + 1}"))
        # The cells go first, since they show which of the shared strings are still in use.
        self._sheets = {
            path: self._edited_sheet(title, path)
            for title, path in book.paths.items()
            if title in book.sheets
        }

    def tree(self, path: str) -> Element:
        if path in self.archive.linked(self.archive.main_part, "sharedStrings"):
            for number, string in enumerate(self._strings):
                if number not in self._used_strings:
                    string.clear()
                    etree.SubElement(string, string.tag.removesuffix("si") + "t")
            return self._strings[0].getparent() if self._strings else super().tree(path)
        return self._sheets.pop(path) if path in self._sheets else super().tree(path)

    def edit_part(self, root: Element) -> None:
        """Edit all but the cells and their strings, which are done."""
        if root.tag.endswith("}worksheet"):
            for child in root:
                if not child.tag.endswith("}sheetData"):
                    super().edit_part(child)
        elif not root.tag.endswith("}sst"):
            super().edit_part(root)

    def edit_text(self, tag: str, text: str) -> str:
        if tag in _FORMULAS:
            return self._formula(text)
        if _MARGINS.fullmatch(tag):  # As in "&LAnn Lee&R&P", where &L means on the left.
            pieces = _MARGIN_CODE.split(text)
            pieces[::2] = [self.editor.text(piece, "aside") for piece in pieces[::2]]
            return "".join(pieces)
        if tag == "v" and text in self._changed:
            return "0" if text.isdigit() else self._changed[text]
        return super().edit_text(tag, text)

    def edit_attribute(self, tag: str, key: str, value: str) -> str:
        if (tag, key) == ("sheet", "name") or key == "sheet":
            return self._titles.get(value, value)
        if tag in ("definedName", "table", "worksheetSource") and key in ("name", "displayName"):
            return self._names.get(value) or self.editor.code(value)
        if (tag, key) == ("name", "val"):  # This is a font.
            return value
        if key == "name" and (tag == "tableColumn" or _unescaped(value) in self._changed):
            return escaped(self._changed.get(_unescaped(value), _unescaped(value)))
        if key in ("location", "formula", "refersTo", "fmlaLink", "fmlaRange"):
            return self._formula(value)
        # A pivot table keeps a copy of each value: a string in `s`, and a number in `n`.
        if (tag, key) == ("s", "v"):
            return self._changed.get(value) or self.editor.text(value, "aside")
        if ((tag, key) == ("n", "v") or key in ("minValue", "maxValue")) and value.isdigit():
            return self.edit_text("v", value)
        return super().edit_attribute(tag, key, value)

    @cached_property
    def _strings(self) -> list[Element]:
        paths = self.archive.linked(self.archive.main_part, "sharedStrings")
        root = self.archive.tree(paths[0]) if paths else etree.Element("sst")
        etree.strip_elements(root, "{*}rPh")  # The sound of a name gives it away.
        return root.findall("{*}si")

    def _edited_sheet(self, title: str, path: str) -> Element:
        root, rows = self.archive.tree(path), self.book.rows(title)
        is_chosen = title == self.choices.sheet
        header = (self.choices.header_row if is_chosen else rows and find_header(rows, None)) or 0
        headings = dict(enumerate(map(cell_text, rows[header - 1]))) if header else {}
        etree.strip_elements(root, "{*}rPh")
        number = 0
        for row in root.iterfind("{*}sheetData/{*}row"):
            number, column = int(row.get("r", number + 1)), -1
            values = dict(enumerate(rows[number - 1])) if number <= len(rows) else {}
            for cell in row.iterchildren("{*}c"):
                place = cell.get("r")
                column = column_index(place.rstrip("0123456789")) if place else column + 1
                if len(cell):
                    heading = headings.get(column, "") if number > header else ""
                    self._edit_cell(cell, values.get(column), heading)
        return root

    def _edit_cell(self, cell: Element, value: Cell, heading: str) -> None:
        namespace, kind = cell.tag.removesuffix("c"), cell.get("t")
        children = {child.tag.removeprefix(namespace): child for child in cell}
        formula, stored, string = children.get("f"), children.get("v"), children.get("is")
        if formula is not None and formula.text:
            formula.text = self._formula(formula.text)
        if kind == "s" and stored is not None and stored.text:
            string = self._strings[int(stored.text)]
        if string is not None:
            old = [_unescaped(run.text or "") for run in string.iter("{*}t")]
        elif kind in ("b", "e") or stored is None:
            return
        else:
            is_small = type(value) is float and (value % 1 or abs(value) < _SMALLEST_SEARCHED)
            old = ["" if is_small else cell_text(value)]
        if (new := self.editor.runs(old, "cell", heading)) == old:
            if kind == "s" and stored is not None:
                self._used_strings.add(int(stored.text))
            return
        self._changed.setdefault("".join(old), "".join(new))
        if formula is not None and stored is not None and string is None:
            cell.set("t", "str")
            stored.text = escaped(new[0])
            return
        # The cell gets a string of its own, with the same runs, in place of a shared one.
        own = etree.Element(f"{namespace}is")
        own.extend([etree.Element(f"{namespace}t")] if string is None else deepcopy(string))
        set_texts(list(own.iter("{*}t")), list(map(escaped, new)))
        cell[:] = [own] if formula is None else [formula, own]
        cell.set("t", "inlineStr")

    def _formula(self, formula: str) -> str:
        return _TOKEN.sub(self._token, formula)

    def _token(self, token: re.Match[str]) -> str:
        old = token[token.lastgroup or 0]
        if token["text"] is not None:
            return '"' + self.editor.value(old.replace('""', '"')).replace('"', '""') + '"'
        if token["column"]:
            at, name = "@" * old.startswith("@"), re.sub("^@|'(.)", r"\1", old)
            new = re.sub(r"([\[\]#'])", r"'\1", self._changed.get(name, name))
            return f"[{at}{new}]" if name in self._changed else token[0]
        if token["name"]:
            if old.isdigit() and int(old[:20]) >= _SMALLEST_SEARCHED:
                return old if (new := self.editor.code(old)) == old else f'"{new}"'
            return self._names.get(old, old)
        titles = old.replace("''", "'").split(":")
        known = self.book.paths
        new_titles = [self._titles.get(t, t) if t in known else self.editor.code(t) for t in titles]
        return (
            token[0]
            if new_titles == titles
            else "'" + ":".join(new_titles).replace("'", "''") + "'"
        )


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text
