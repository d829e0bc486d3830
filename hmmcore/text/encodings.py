"""This is the one place where bytes become text, and where what is not text is refused."""

import codecs
import re

from hmmcore.errors import InputError, Message

ENCODINGS = {
    "utf-8": "UTF-8",
    "gb18030": "GBK / GB18030",
    "big5hkscs": "Big5",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252",
}
"""These encodings are recognised, and are offered by these names for when the guess is wrong."""
SURROGATE = re.compile("[\ud800-\udfff]")
"""A surrogate is half of a character, which JSON and Python's strings can hold but no file can."""

_NOT_FOR_FILES = {"idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape", "utf-7"}
_OTHER_FILE_TYPES = {
    rb"%PDF-": Message("It is a PDF, not plain text."),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM.{4}\0{4}|\0...ftyphei": (
        Message("It is a picture. To get its text, run it through text recognition (OCR).")
    ),
    rb"\xd0\xcf\x11\xe0|\{\\rtf": Message("It is an office document, not plain text."),
    rb"PK\x03\x04": Message("It is an office document or a zip archive, not plain text."),
    rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf": Message("It is a compressed archive. Unpack it first."),
}
# Windows adds the euro sign to GBK and to Big5. Python's widest codecs for the two lack it.
_EURO = {"gb18030": b"\x80", "big5hkscs": b"\xa3\xe1"}
_NOT_ASCII = re.compile(b"[\x80-\xff]+")
_SAMPLE_BYTES = 2**16


def decode(data: bytes, encoding: str | None = None, strict: bool = True) -> tuple[str, str]:
    """Return the text without its byte-order mark, and the name of its encoding.

    A broken byte is refused if `strict`, and otherwise becomes “�”.
    """
    decoder = TextDecoder(encoding, strict)
    return decoder.read(data, final=True), decoder.encoding or "utf-8"


class TextDecoder:
    """The decoder reads a stream in chunks. An unnamed encoding is None while all is ASCII."""

    def __init__(self, encoding: str | None = None, strict: bool = True) -> None:
        self.encoding = codec_name(encoding) if encoding else None
        self._errors = "windows-euro" if strict else "replace"
        self._decoder = codecs.getincrementaldecoder(self.encoding or "utf-8")(self._errors)
        self._at_start = True
        self._line = 1

    def read(self, chunk: bytes, final: bool = False) -> str:
        for beginning, refusal in _OTHER_FILE_TYPES.items() if self._at_start else ():
            if re.match(beginning, chunk, re.DOTALL):
                raise InputError(refusal.template)
        if not self.encoding and not chunk.isascii():
            self.encoding = guess_encoding(chunk)
            self._decoder = codecs.getincrementaldecoder(self.encoding)(self._errors)
        try:
            text = self._decoder.decode(chunk, final)
        except UnicodeError as error:
            raise self._refusal(error) from None
        # A stray NUL turns up in crawled text. Many are a binary file, or wide characters.
        if text.count("\0") > max(len(text) // 100, 1):
            raise InputError("It is not plain text. If it is UTF-16, name the encoding utf-16-le.")
        self._line += _line_ends(text)
        if self._at_start and text:
            text, self._at_start = text.removeprefix("\ufeff"), False
        return text

    def _refusal(self, error: UnicodeError) -> InputError:
        encoding = self.encoding or "utf-8"
        intact = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        return InputError(
            "Line %(line)s is not valid %(encoding)s: the file is damaged, is not text, or has "
            "another encoding. Name its encoding, or save it as UTF-8.",
            line=self._line + _line_ends(intact.decode(encoding, "replace")),
            encoding=ENCODINGS.get(encoding, encoding.upper()),
        )


def guess_encoding(data: bytes) -> str:
    """Return one of `ENCODINGS`. A damaged file gets the one that it had, which finds the fault."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"  # A chunk of it may stop halfway through a character.
    first = _NOT_ASCII.search(data)
    start = max(first.start() - 100, 0) if first else 0
    sample = data[start : start + _SAMPLE_BYTES]
    # A damaged UTF-8 file may well be valid GBK.
    if _share_read(sample, "utf-8") > 0.9:
        return "utf-8"
    import chardet

    # One bad line would rule Big5 out, and leave the file to GB18030, which takes far more.
    lines = [line for line in sample.splitlines(keepends=True) if not line.isascii()]
    sound = [line for line in lines if _share_read(line, "big5hkscs") == 1]
    evidence = b"".join(sound) if 2 * len(sound) >= len(lines) else sample
    found = chardet.detect(evidence, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    # Nearly anything is valid Windows-1252, but in Western text most accents stand alone.
    runs = _NOT_ASCII.findall(sample)
    is_western = 2 * sum(len(run) == 1 for run in runs) >= sum(map(len, runs))
    if found and (found != "cp1252" or is_western):
        return found
    return max(("utf-8", "gb18030"), key=lambda name: _share_read(sample, name))


def _share_read(sample: bytes, encoding: str) -> float:
    """Return the share of the bytes past ASCII that are valid in this encoding."""
    lost = sample.decode(encoding, "replace").count("\ufffd") - sample.count(b"\xef\xbf\xbd")
    return 1 - lost / max(sum(map(len, _NOT_ASCII.findall(sample))), 1)


def _line_ends(text: str) -> int:
    return text.count("\n") or text.count("\r")


def codec_name(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)  # Refuses a codec that is not for text, such as base64.
    except (LookupError, ValueError):
        name = None
    if name is None or name in _NOT_FOR_FILES:
        raise InputError("There is no encoding called “%(name)s”.", name=encoding)
    return name


def _read_euro(error: UnicodeError) -> tuple[str, int]:
    if isinstance(error, UnicodeDecodeError) and (euro := _EURO.get(error.encoding)):
        end = error.start + len(euro)
        if error.object[error.start : end] == euro:
            return "€", end
    raise error


codecs.register_error("windows-euro", _read_euro)
