"""An `OfficeRewriter` edits every part of a Word document, and all that workbooks share with it.

It follows the links from part to part, so whatever no link leads to is left behind. A part is
searched if it is XML, kept if it is a picture or a font, and otherwise removed.
"""

import io
import posixpath
import re
from itertools import groupby

from lxml import etree

from hmmcore.documents.archive import (
    Archive,
    Element,
    links_path,
    local,
    role_of,
    serialised,
    write_archive,
)
from hmmcore.documents.rewriting.editor import Editor
from hmmcore.documents.rewriting.unsearched import Unsearched
from hmmcore.documents.word import Run, blocks, inserted_paragraphs
from hmmcore.errors import Message

_PROPERTIES = Message("authors and document properties")
_DELETIONS = Message("tracked deletions")
_OBJECTS = Message("embedded objects")
_REMOVED_ROLES: dict[str, Message | None] = {
    **dict.fromkeys(["core-properties", "extended-properties", "custom-properties"], _PROPERTIES),
    **dict.fromkeys(["extendedProperties", "customProperties", "customXml", "people"], _PROPERTIES),
    **dict.fromkeys(["thumbnail", "usernames", "classificationlabels", "origin"], _PROPERTIES),
    **dict.fromkeys(["attachedTemplate", "mailMergeSource", "recipientData"], _PROPERTIES),
    **dict.fromkeys(["oleObject", "package", "control", "webextensiontaskpanes"], _OBJECTS),
    "revisionHeaders": _DELETIONS,
    "vbaProject": Message("macros"),
    "printerSettings": None,
    "aFChunk": None,
}
_REMOVED_TAGS = {"docVars", "mailMerge", "dataBinding", "absPath", "fileSharing", "fldData", "rPh"}
_HOLDERS = {"object", "oleObjects", "controls", "customProperties"}
"""These hold an embedded object and its preview, and are removed with it."""
_AUTHORS = {"author", "initials", "userId", "providerId", "userName", "refreshedBy"}
_PROSE = set(
    "alt altText altTextSummary caption comment descr display displayText error errorTitle prompt "  # noqa: SIM905
    "promptTitle string text title tooltip".split()
)
_PROSE_VALUES = {"alias", "default", "tblCaption", "tblDescription", "filter", "customFilter"}
"""These elements have prose in their attribute `val`."""
_CODES = {"name", "anchor", "instr", "href", "value", "codeName", "url", "connection", "command"}
_CODE_VALUES = {"tag", "name", "listEntry", "helpText", "statusText"}
_FONTS = {"rFonts", "font", "rFont", "altName", "latin", "ea", "cs", "sym", "lsdException"}
_LAYOUT = {"Ignorable", "style", "sqref", "ref", "path", "eqn", "d", "connectlocs", "textboxrect"}
_LAYOUT |= {"fmla", "typeface", "ObjectType"}
_SETTINGS = {"align", "AutoFill", "TextHAlign", "TextVAlign", "LockText", "Locked", "Visible"}
"""These elements hold a fixed word, such as "center"."""
_FREE_TEXT = re.compile(r"[^\0-~]|^[A-Z][a-z]|@\w|[A-Za-z]{2} [A-Za-z]")
"""No fixed value of an attribute looks like this."""
_PRESERVE = "{http://www.w3.org/XML/1998/namespace}space"


class OfficeRewriter:
    def __init__(self, archive: Archive, editor: Editor) -> None:
        self.archive, self.editor, self.unsearched = archive, editor, Unsearched(archive.file)
        self._parts: dict[str, bytes] = {}
        self._new_paths: dict[str, str] = {}

    def write(self) -> bytes:
        self._follow_links("", None)
        types = self.archive.tree("[Content_Types].xml")
        kept = {old.lower(): new for old, new in self._new_paths.items()}
        for entry in types.findall("{*}Override"):
            if new_path := kept.get(self.archive.beside("", entry.get("PartName")).lower()):
                entry.set("PartName", f"/{new_path}")
            elif entry.get("PartName")[1:] not in self._parts:
                types.remove(entry)
        parts = {"[Content_Types].xml": serialised(types)} | self._parts
        write_archive(file := io.BytesIO(), parts.items())
        self.unsearched.tell_of_pictures()
        return file.getvalue()

    def _follow_links(self, path: str, root: Element | None) -> None:
        """Write the parts that a part links to, and take from it the mentions of the others."""
        if links_path(path) not in self.archive:
            return
        links = self.archive.tree(links_path(path))
        for link in list(links):
            if not self._is_kept(path, link):
                links.remove(link)
                if root is not None:
                    _forget(root, link.get("Id"))
        mentioned = set(() if root is None else root.xpath("//@*[namespace-uri()]"))
        for link in list(links):
            target = link.get("Target", "")
            if role_of(link) in ("image", "hyperlink") and link.get("Id") not in mentioned:
                links.remove(link)
            elif link.get("TargetMode") == "External":
                link.set("Target", self.editor.code(target, is_link=True))
            elif not target.startswith("#"):
                new_path = self._write_part(self.archive.beside(path, target))
                link.set("Target", posixpath.relpath(f"/{new_path}", f"/{posixpath.dirname(path)}"))
            else:
                link.set("Target", self.editor.code(target))
        self._parts[links_path(path)] = serialised(links)

    def _is_kept(self, path: str, link: Element) -> bool:
        role, target = role_of(link), link.get("Target", "")
        if role in _REMOVED_ROLES:
            if things := _REMOVED_ROLES[role]:
                self.unsearched.remove(things)
            return False
        if link.get("TargetMode") == "External" or target.startswith("#"):
            return True
        if self.archive.beside(path, target) not in self.archive:
            return False
        if not (is_kept := role in ("image", "hdphoto", "font") or _is_xml(target)):
            self.unsearched.remove(_OBJECTS)
        return is_kept

    def _write_part(self, path: str) -> str:
        """Return the part's new path. A picture gets a number in place of its name."""
        if path not in self._new_paths:
            if _is_xml(path):
                self._new_paths[path] = path
                self.edit_part(root := self.tree(path))
                self._follow_links(path, root)
                self._parts[path] = serialised(root)
            else:
                data, suffix = self.archive.read(path), posixpath.splitext(path)[1]
                new_path = posixpath.join(
                    posixpath.dirname(path), f"item{len(self._parts)}{suffix}"
                )
                self._new_paths[path] = new_path
                is_font = suffix in (".odttf", ".fntdata", ".ttf")
                self._parts[new_path] = data if is_font else self.unsearched.keep_picture(data)
        return self._new_paths[path]

    def tree(self, path: str) -> Element:
        return self.archive.tree(path)

    def edit_part(self, root: Element) -> None:
        self._remove_hidden(root)
        done = self._edit_paragraphs(root, "body" if local(root.tag) == "document" else "aside")
        # A field's code, such as HYPERLINK "mailto:…", may be split over runs too.
        marks = root.iter("{*}instrText", "{*}fldChar")
        for tag, group in groupby(marks, lambda mark: local(mark.tag)):
            pieces = list(group)
            done.update(pieces)
            code = "".join(piece.text or "" for piece in pieces)
            if tag == "instrText" and (new := self.editor.code(code)) != code:
                set_texts(pieces, [new, *[""] * (len(pieces) - 1)])
        for element in root.iter(etree.Element):
            tag = local(element.tag)
            if element.text and element not in done:
                element.text = self.edit_text(tag, element.text)
            if element.tail:
                element.tail = self.editor.value(element.tail)
            for key, value in element.items():
                if (new := self.edit_attribute(tag, local(key), value)) != value:
                    element.set(key, new)

    def edit_text(self, tag: str, text: str) -> str:
        """Return the text of an element that is in no paragraph."""
        if tag == "author":
            return text if text.startswith("tc={") else self._author(text)  # An id of a thread.
        if tag == "v" and text.isdigit():  # A chart's copy of a number must stay a number.
            return "0" if len(text) > 4 and self.editor.edits(text, "code") else text
        if tag in _SETTINGS or not (any(map(str.isalpha, text)) or tag in ("t", "v", "text")):
            return text
        is_prose = tag in ("t", "v", "text", "tspan", "title", "desc", "pt")
        return self.editor.text(text, "aside") if is_prose else self.editor.code(text)

    def edit_attribute(self, tag: str, key: str, value: str) -> str:
        if key in _AUTHORS or (tag, key) == ("person", "displayName"):
            return self._author(value, is_name=key in ("author", "displayName"))
        if key in _PROSE or (key == "val" and tag in _PROSE_VALUES):
            is_path = re.search(r"\.(png|jpe?g|gif|svg|emf)$", value, re.IGNORECASE)
            return self.editor.value(value) if is_path else self.editor.text(value, "aside")
        if tag in _FONTS or key in _LAYOUT:
            return value
        is_code = key in _CODES or (key == "val" and tag in _CODE_VALUES)
        return self.editor.code(value) if is_code or _FREE_TEXT.search(value) else value

    def _author(self, value: str, is_name: bool = True) -> str:
        """An author is always removed. The caller sees the name, as a comment may repeat it."""
        if is_name and value != "Author":
            self.editor.edits(value, "aside", "author")
        self.unsearched.remove(_PROPERTIES)
        return "Author" if is_name else "None"

    def _remove_hidden(self, root: Element) -> None:
        for change in list(root.iter("{*}del", "{*}moveFrom")):
            if len(change):  # An empty one marks the end of a paragraph or a row as deleted.
                change.getparent().remove(change)
                self.unsearched.remove(_DELETIONS)
        etree.strip_elements(root, *(f"{{*}}{tag}" for tag in _REMOVED_TAGS), etree.Entity)
        etree.strip_attributes(root, "{*}gfxdata", "{*}equationxml")  # Each is a packed copy.
        for place in list(root.iter("{*}altChunk")):
            namespace = place.tag.removesuffix("altChunk")
            for inserted in inserted_paragraphs(self.archive, place):
                place.addprevious(paragraph := etree.Element(f"{namespace}p"))
                run = etree.SubElement(paragraph, f"{namespace}r")
                etree.SubElement(run, f"{namespace}t").text = inserted.text
            place.getparent().replace(place, etree.Element(f"{namespace}p"))
            self.unsearched.remove(Message("formats of inserted documents"))

    def _edit_paragraphs(self, root: Element, place: str) -> set[Element]:
        """Edit each text that is made of runs, and return the elements that hold the runs."""
        done: set[Element] = set()
        texts = [runs for _, runs in blocks(root)]
        texts += [[Run(t.text or "", t) for t in own.iter("{*}t")] for own in root.iter("{*}text")]
        headings = _column_headings(root)
        for runs in texts:
            old = [run.text for run in runs]
            elements = [run.element for run in runs if run.element is not None]
            done.update(elements)
            # Many tables are forms, in which the cell before a number says what it is.
            is_headed = elements and not "".join(old).isdigit()
            heading = headings.get(elements[0], "") if is_headed else ""
            if (new := self.editor.runs(old, place, heading)) != old and elements:
                set_texts(elements, _without_signs(runs, new))
        return done


def _column_headings(root: Element) -> dict[Element, str]:
    """Return, for each text in a Word table, what the first row has above it."""
    headings = {}
    for table in root.iter("{*}tbl"):
        rows = [row.findall("{*}tc") for row in table.iterfind("{*}tr")]
        # Where cells are merged, rows differ in length and their columns do not line up.
        for column in zip(*(row for row in rows if len(row) == len(rows[0])), strict=True):
            heading = "".join(column[0].itertext("{*}t", with_tail=False))
            headings.update({t: heading for cell in column[1:] for t in cell.iter("{*}t")})
    return headings


def set_texts(elements: list[Element], texts: list[str]) -> None:
    for element, text in zip(elements, texts, strict=True):
        if text != (element.text or ""):
            element.text = text
            if "drawingml" not in element.tag:
                element.set(_PRESERVE, "preserve")
            for ruby in element.iterancestors("{*}ruby"):  # The sound of a name gives it away.
                for sound in ruby.iterfind("{*}rt//{*}t"):
                    sound.text = ""


def _without_signs(runs: list[Run], texts: list[str]) -> list[str]:
    """Return the texts of the runs that have an element. Tabs and breaks stay where they are."""
    kept, carried = [], ""
    for run, text in zip(runs, texts, strict=True):
        if run.element is not None:
            kept.append(carried + text)
            carried = ""
        elif text != run.text:
            carried += text
    return kept


def _forget(root: Element, link_id: str) -> None:
    """Remove from a part whatever stands for a link that is gone."""
    for mention in root.xpath(
        "//@*[contains(namespace-uri(), 'relationships')][.=$id]", id=link_id
    ):
        element = mention.getparent()
        holders = [own for own in element.iterancestors() if local(own.tag) in _HOLDERS]
        if local(element.tag) in ("pageSetup", "blip", "hyperlink"):
            del element.attrib[mention.attrname]
        elif (parent := (gone := [element, *holders][-1]).getparent()) is not None:
            parent.remove(gone)


def _is_xml(path: str) -> bool:
    return path.lower().endswith((".xml", ".vml", ".svg"))
