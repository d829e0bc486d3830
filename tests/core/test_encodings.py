import pytest

from hmmcore.errors import InputError
from hmmcore.text.encodings import TextDecoder, decode

SIMPLIFIED = "我们 今天 在 学校 学习 语言 。\n"
TRADITIONAL = "我們 今天 在 學校 學習 語言 。\n"


@pytest.mark.parametrize(
    ("text", "saved_as", "name"),
    [
        ("抗癌\n", "big5", "big5hkscs"),
        ("這本書 的 價格 是 五十 € 。\n我們 今天 去 台北 。\n", "cp950", "big5hkscs"),
        ("title\n" * 50_000 + SIMPLIFIED, "gbk", "gb18030"),
        ("Não são ações, é só “café”.\n", "cp1252", "cp1252"),
        ("北京\0上海\n", "utf-8", "utf-8"),
        ("plain\n", "utf-8-sig", "utf-8"),
    ],
    ids=range(6),
)
def test_the_encoding_is_recognised(text, saved_as, name):
    assert decode(text.encode(saved_as)) == (text, name)


def test_gbk_has_the_euro_of_windows():
    data = SIMPLIFIED.encode("gbk") + b"50 \x80\n"
    assert decode(data) == (SIMPLIFIED + "50 €\n", "gb18030")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("line", "encoding", "name"),
    [(SIMPLIFIED, "gbk", "GBK"), (TRADITIONAL, "big5", "Big5"), (SIMPLIFIED, "utf-8", "UTF-8")],
)
def test_a_lost_byte_is_blamed_on_its_line(line, encoding, name, newline):
    sound = line.replace("\n", newline).encode(encoding)
    with pytest.raises(InputError, match=f"Line 200 is not valid {name}"):
        decode(sound * 199 + sound[1:] + sound * 100)


def test_a_stream_counts_lines_from_its_start():
    decoder = TextDecoder()
    assert (decoder.read(b"a\nb\n"), decoder.encoding) == ("a\nb\n", None)
    assert decoder.read(SIMPLIFIED.encode("gbk")) == SIMPLIFIED
    with pytest.raises(InputError, match="Line 5 "):
        decoder.read(b"c\n\xff\n")


@pytest.mark.parametrize("data", [b"%PDF-1.7", b"PK\x03\x04", "Ada left".encode("utf-16-le")])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(InputError, match="not plain text"):
        decode(data)


@pytest.mark.parametrize("name", ["klingon", "base64", "utf-7", "a\0"])
def test_only_an_encoding_of_files_can_be_named(name):
    with pytest.raises(InputError, match="no encoding"):
        decode(b"a", name)
