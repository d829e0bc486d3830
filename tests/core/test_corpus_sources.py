import gzip
import io
import tarfile
import zipfile

import pytest

from hmmcore.corpus import check_corpus, read_corpus, relabel
from hmmcore.errors import InputError, LimitError

PEOPLE, PLACES = b"Ann B-PER\nleft O\n", b"in O\nRome B-LOC\n"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


@pytest.mark.parametrize(
    "sources",
    [
        [("a", PEOPLE), ("b.gz", gzip.compress(PLACES))],
        [
            (
                "c.zip",
                zipped({"a": PEOPLE, "d/b": PLACES, "__MACOSX/._a": b"\0", ".DS_Store": b"\0"}),
            )
        ],
        [("c.tar.gz", tarred({"./a": PEOPLE, "b": PLACES}))],
    ],
)
def test_several_files_make_one_corpus(sources):
    found = check_corpus(sources)
    assert [sentence[:2] for sentence in found.corpus] == [
        (["Ann", "left"], [(0, 1, "PER")]),
        (["in", "Rome"], [(1, 2, "LOC")]),
    ]
    assert found.problems == []


def test_a_readme_in_an_archive_is_listed_and_left_out():
    found = check_corpus([("c.zip", zipped({"a": PEOPLE, "README": b"These are my notes."}))])
    assert [problem.file for problem in found.problems] == ["c.zip/README"]
    assert len(found.corpus) == 1


def test_files_are_read_for_the_task_that_they_share():
    words, names = "他 来 了".encode(), "北京/ns 好/a".encode()
    assert check_corpus([("a", names), ("b", PEOPLE)]).tasks == ("entities",)
    with pytest.raises(InputError, match="b marks no words"):
        check_corpus([("a", words), ("b", PEOPLE)])


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped({"a": data})])
def test_the_limit_is_on_all_the_files_unpacked(pack):
    sources = [("a", pack(PEOPLE * 40_000))] * 2
    with pytest.raises(LimitError, match="1 MB"):
        check_corpus(sources, max_bytes=2**20)


@pytest.mark.parametrize("data", [gzip.compress(PEOPLE)[:-9], zipped({"a": PEOPLE})[:-30]])
def test_a_cut_off_archive_is_refused(data):
    with pytest.raises(InputError, match="damaged"):
        check_corpus([("a", data)])


def test_a_workbook_is_refused_as_one():
    with pytest.raises(InputError, match="CSV"):
        check_corpus([("a.xlsx", zipped({"[Content_Types].xml": b"<x/>"}))])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt"):
        read_corpus(tmp_path / "absent.txt")


def test_labels_can_be_renamed_or_dropped():
    corpus = relabel(check_corpus([("a", PEOPLE + PLACES)]).corpus, {"PER": None, "LOC": "GPE"})
    assert (corpus.labels, corpus[0].spans) == (("GPE",), [(3, 4, "GPE")])


def test_spans_follow_their_tokens_into_characters():
    corpus = check_corpus([("a", "来到 O\n北京 B-LOC\n\n他 B-PER\n".encode())]).corpus
    assert [sentence[:2] for sentence in corpus.by_characters()] == [
        (list("来到北京"), [(2, 4, "LOC")]),
        (["他"], [(0, 1, "PER")]),
    ]
