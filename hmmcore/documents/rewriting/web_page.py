"""This module writes a web page again from the parser's events, so nothing unseen gets through."""

import base64
import re
from collections.abc import Mapping
from html import escape
from urllib.parse import unquote

from lxml.html import defs

from hmmcore.documents.document import Document
from hmmcore.documents.markup import BLOCKS, PageReader, decode_html
from hmmcore.documents.open_file import OpenFile
from hmmcore.documents.rewriting.editor import Editor
from hmmcore.documents.rewriting.plain import encoded_like
from hmmcore.documents.rewriting.unsearched import Unsearched
from hmmcore.errors import Message

_VOID = set("area base br col embed hr img input link meta param source track wbr".split())  # noqa: SIM905
_EMPTIED = {"script", "iframe", "noembed", "noframes"}
"""The content of these is code or markup, in which a name can be spelled in any way."""
_PROSE = {"alt", "title", "placeholder", "aria-label", "label", "summary", "value", "abbr"}
_LINKS = {"href", "src", "action", "poster", "cite", "data"}
_LAYOUT = set(
    "align border cellpadding cellspacing charset color cols colspan coords d dir face fill "  # noqa: SIM905
    "height http-equiv lang points rel rows rowspan size transform type valign "
    "viewbox width".split()
)
_USUAL_NAMES = defs.tags | defs.safe_attrs | _LAYOUT | _PROSE | {"style", "content", "hidden"}
_INLINE_FILE = re.compile(r"""(data:[\w/+.;=-]*,(?:[\w+/=\r\n]++(?![<%])|[^")]*+))""")
_SCRIPTS = Message("scripts and comments")


def rewrite_page(document: Document, editor: Editor, file: OpenFile) -> bytes:
    writer = _PageWriter(editor, file)
    writer.feed(decode_html(document.data, document.choices.encoding)[0])
    writer.unsearched.tell_of_pictures()
    page = "".join(writer.output)
    if document.data.isascii():  # Such a page need not declare an encoding.
        return page.encode("ascii", "xmlcharrefreplace")
    return encoded_like(document, page, "xmlcharrefreplace")


class _PageWriter(PageReader):
    """The writer copies each event to the output. A text's place there is filled in later."""

    def __init__(self, editor: Editor, file: OpenFile) -> None:
        super().__init__()
        self.editor, self.unsearched = editor, Unsearched(file)
        self.output: list[str] = []
        self._open_tags: list[str] = []
        self._places: dict[int, int] = {}
        """Each piece of the block that is shown has here its place in the output."""
        self._unseen: dict[int, str] = {}
        """Each piece of a text that is not shown stands here under its place in the output."""
        self._pronunciations: list[int] = []

    def doctype(self, name: str | None, public: str | None, system: str | None) -> None:
        # Anything but the usual addresses could hold a name, and changes nothing.
        ids = [f'"{own}"' for own in (public, system) if own and "w3" in own.lower()]
        self.output.append(" ".join(["<!DOCTYPE html", *["PUBLIC"][: bool(ids)], *ids]) + ">\n")

    def comment(self, text: str) -> None:
        if re.fullmatch(r"""\?xml(?:\s+\w+=["'][\w.-]+["'])+\s*\?""", text):
            self.output.append(f"<{text}>\n")
        else:
            self.unsearched.remove(_SCRIPTS)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in BLOCKS or not self.depth_unseen:
            self._end_unseen()
        super().start(tag, attributes)
        self._open_tags.append(tag)
        if tag == "script":
            self.unsearched.remove(_SCRIPTS)
        if not self._is_written(tag):
            return
        self.unsearched.pictures += tag == "img" and "data:" not in attributes.get("src", "")
        written = "".join(
            f' {key}="{escape(self._attribute(tag, key, attributes))}"'
            for key in attributes
            if key != "srcdoc" and not key.startswith("on") and self._is_written(key)
        )
        self.output.append(f"<{tag}{written}{'/' * (tag in _VOID)}>")

    def end(self, tag: str) -> None:
        super().end(tag)
        if tag in BLOCKS or tag == "style" or not self.depth_unseen:
            self._end_unseen()
        self._open_tags.pop()
        if tag not in _VOID and self._is_written(tag):
            self.output.append(f"</{tag}>")

    def data(self, text: str) -> None:
        parent = self._open_tags[-1] if self._open_tags else ""
        if parent in _EMPTIED:
            return
        if not self.depth_unseen:
            self._places[len(self.pieces)] = len(self.output)
        else:
            self._unseen[len(self.output)] = text
            self._pronunciations += [len(self.output)] * (parent == "rt")
        super().data(text)
        self.output.append("")

    def end_block(self) -> None:
        pieces = self.editor.as_read(self.pieces, "\n".join(self.lines()), "body")
        for piece, place in self._places.items():
            self.output[place] = escape(pieces[piece], quote=False)
        if pieces != self.pieces:  # The sound of a name gives it away.
            for place in self._pronunciations:
                self.output[place] = ""
        self.pieces, self._places, self._pronunciations = [], {}, []

    def _is_written(self, name: str) -> bool:
        """A careless page has `<Ann Lee>` or `<ann@example.com>`, which is parsed as a tag."""
        if name in _USUAL_NAMES:
            return name != "script"
        return bool(re.fullmatch("[a-z0-9:_-]+", name)) and not self.editor.edits(name, "code")

    def _end_unseen(self) -> None:
        runs = list(self._unseen.values())
        if runs and self._open_tags[-1] == "style":
            self.output[min(self._unseen)] = self._code("".join(runs)).replace("</", "<\\/")
        else:
            for place, run in zip(self._unseen, self.editor.runs(runs, "aside"), strict=True):
                self.output[place] = escape(run, quote=False)
        self._unseen.clear()

    def _attribute(self, tag: str, key: str, attributes: Mapping[str, str]) -> str:
        value, name = attributes[key], attributes.get("name", attributes.get("property", ""))
        if tag == "meta" and key == "content" and re.search("author|creator", name, re.IGNORECASE):
            self.editor.edits(value, "aside", "author")
            return ""
        if key in _LAYOUT and value.isascii() and not re.search("@|[A-Z][a-z]+ [A-Z]", value):
            return value
        if "data:" in value or key in _LINKS or key in ("style", "class"):
            return self._code(value, key in _LINKS)
        # JSON in an attribute may write 张 as \u5f20.
        value = re.sub(r"\\u([3-9][0-9a-fA-F]{3})", lambda code: chr(int(code[1], 16)), value)
        return self.editor.text(value, "aside") if key in _PROSE else self.editor.value(value)

    def _code(self, text: str, is_link: bool = False) -> str:
        return "".join(
            self._inline_file(piece) if at % 2 else self.editor.code(piece, is_link)
            for at, piece in enumerate(_INLINE_FILE.split(text))
        )

    def _inline_file(self, address: str) -> str:
        """Return a `data:` address if it holds a picture or a font, and otherwise an empty one."""
        kind, _, content = address.partition(",")
        if re.match(r"data:image/(?!svg).*;base64", kind):
            picture = self.unsearched.keep_picture(base64.b64decode(unquote(content) + "=="))
            return f"{kind},{base64.b64encode(picture).decode()}"
        if "font" in kind:
            return address
        self.unsearched.remove(Message("embedded objects"))
        return "data:,"
