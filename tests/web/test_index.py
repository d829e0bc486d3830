"""Documents on the first page, and their index."""

import csv
import io
import json
import time
from random import Random

import docx
import pytest

import hmmcore
from hmmcore.collection.index import Entry
from hmmcore.collection.likely_merges import likely_merges
from hmmweb.store import links, uploads
from hmmweb.workspace import query
from tests.core.made_files import paragraph, word_file
from tests.core.test_documents import epub
from tests.web.first_page import Visit, post, reading

FILLER = "It was a long and quiet day, and nothing at all happened in the house. " * 50
CHAPTERS = [
    "Then Anna Weber met Peter Hall in Paris.\n\nMr. Stone said that Mrs. Stone stayed in London.",
    "Then Anna said that Peter Hall was late.\n\nThen Anna Weber said so too.",
    "Then Anna Weber said that Mrs. Stone had left.",
]
NAMES = "Anna Weber\tPER\nAnna\tPER\nPeter Hall\tPER\nStone\tPER"


def files():
    texts = (f"Chapter {n}\n\n{text}\n\n{FILLER}" for n, text in enumerate(CHAPTERS, 1))
    named = zip(texts, ["part 1.txt", "part 2.txt", "part 10.txt"], strict=True)
    return [(io.BytesIO(text.encode()), name) for text, name in named][::-1]


@pytest.fixture
def book(client):
    visit = Visit(client)
    visit.send(text="我的文本", text_file=files(), dictionary=NAMES)
    visit.press("Index")
    return visit


def rows(response):
    return list(csv.DictReader(io.StringIO(response.data.decode("utf-8-sig"))))


def test_files_are_one_kept_collection_until_closed(app, book):
    assert "part 1.txt and 2 more files" in book.texts(".held")[0]
    assert "for a day" in book.texts(".held")[0] and "quiet day" not in book.response.text
    stranger = post(app.test_client(), document=book.page.select_one("[name=document]")["value"])
    assert stranger.status_code == 400 and "no longer" in stranger.text
    book.press("Close")
    assert book.texts("#text") == ["我的文本"]
    assert not list(app.config["SETTINGS"].data.glob("uploads/*"))


def test_a_search_leads_to_an_entry_its_chapters_its_page_and_back(book):
    book.send(find="stone")
    assert book.counts == {"Mrs. Stone": "2", "Mr. Stone": "1"}
    book.press("Mrs. Stone PER")
    assert book.texts(".through title") == ["Chapter 1: 1", "Chapter 2: 0", "Chapter 3: 1"]
    assert book.texts(".company li") == ["Anna Weber1", "Mr. Stone1"]
    book.send(section="2")
    assert len(book.texts(".occurrences li")) == 1
    book.press("had left")
    assert book.texts("#reading .marked") == ["StonePER"]
    assert book.texts("#choose-at [selected]") == ["Chapter 3"]
    book.press("Index")
    assert book.texts("[data-arrive] .entry") == ["Mrs. Stone"] and len(book.counts) == 2


def test_the_whole_text_follows_each_decision_until_it_is_undone(book):
    before = book.counts
    book.press("Merge those ticked")
    assert book.counts["Anna Weber"] == "4" and "Anna" not in book.counts
    book.press("Reject “London”")
    book.press("Paris LOC")
    book.press("ORG")
    spans = {row["text"]: row for row in rows(book.send("/export/csv"))}
    assert "London" not in spans and spans["Paris"]["label"] == "ORG"
    assert spans["Anna"]["entry"] == "Anna Weber"
    book.press("Index")
    book.press("Undo all")
    assert book.counts == before


def test_a_merged_name_can_become_the_heading(book):
    book.press("Merge those ticked")
    book.press("Anna Weber Anna")
    book.press("Use as the heading")
    book.press("Index")
    assert book.counts["Anna"] == "4" and "Anna Weber" not in book.counts


def test_the_table_and_the_dictionary_file_hold_what_was_decided(client, book):
    book.press("Merge those ticked")
    book.press("Reject “London”")
    first = rows(book.press("The index as a table"))[0]
    assert (first["entry"], first["count"], first["also"]) == ("Anna Weber", "4", "Anna (1)")
    assert first["chapters"] == "Chapter 1 (1); Chapter 2 (2); Chapter 3 (1)"
    pairs = rows(book.press("Who appears with whom"))
    assert {"source": "Anna Weber", "target": "Peter Hall", "weight": "2"} in pairs
    file = io.BytesIO(book.press("as a dictionary").data)
    again = Visit(client)
    again.send(text_file=files(), dictionary_file=(file, "names.txt"), discover=None)
    again.press("Index")
    assert again.counts == book.counts


def test_another_tab_finds_the_document_with_its_decisions(client, book):
    book.press("Reject “London”")
    later = Visit(client)
    later.press("Open")
    later.press("Index")
    assert "Paris" in later.counts and "London" not in later.counts


@pytest.mark.parametrize("way", ["book", "note", "kept", "close"])
def test_decisions_stay_with_their_own_text(client, book, way):
    other = Visit(client)
    other.send(text_file=files())
    book.send(text=CHAPTERS[0])
    book.press("Reject “London”")
    changes = {
        "book": {"text_file": files()},
        "note": {"text_file": (io.BytesIO(CHAPTERS[0].encode()), "note.txt")},
        "kept": {"open": other.page.select_one("[name=document]")["value"]},
        "close": {"close": book.page.select_one("[name=document]")["value"]},
    }
    book.send(**changes[way])
    book.press("Index")
    assert "London" in book.counts and not book.texts("#decisions")


def test_a_document_keeps_its_decisions_when_it_is_edited(book):
    book.press("Reject “London”")
    book.press("Edit the text")
    book.press("Index")
    assert "Paris" in book.counts and "London" not in book.counts


def test_two_tabs_add_to_and_undo_from_the_same_decisions(client, book):
    other = Visit(client)
    other.press("Open")
    other.press("Index")
    book.press("Reject “London”")
    other.press("Reject “Paris”")
    assert not {"London", "Paris"} & other.counts.keys()
    book.press("Undo London")
    other.press("Index")
    assert "London" in other.counts and "Paris" not in other.counts


@pytest.mark.parametrize("suffix", ["docx", "epub"])
def test_a_packaged_document_opens_with_its_chapters(client, suffix):
    content, made = io.BytesIO(), docx.Document()
    titled = list(zip(["Arrival", "Delay"], CHAPTERS, strict=False))
    if suffix == "epub":
        content.write(epub(*(f"<h1>{title}</h1><p>{text}</p>" for title, text in titled)))
    else:
        for title, text in titled:
            made.add_heading(title)
            made.add_paragraph(text)
        made.save(content)
    content.seek(0)
    visit = Visit(client)
    visit.send(text_file=(content, f"book.{suffix}"), dictionary=NAMES)
    assert f"book.{suffix}" in visit.texts(".held")[0] and "was late" in reading(visit.response)
    assert not visit.texts(".examples")
    for button in "Index", "Peter Hall PER":
        visit.press(button)
    assert visit.texts(".through title") == ["Arrival: 1", "Delay: 1"]


@pytest.mark.parametrize("limit", [100_000, 2_500])
def test_a_link_keeps_the_index_as_shown(make_app, limit):
    book = Visit(make_app(max_link_characters=limit).test_client())
    book.send(text_file=files(), dictionary=NAMES)
    for button in "Index", "Merge those ticked", "PER":
        book.press(button)
    url = book.press("Share").location
    book.press("Close")
    link = Visit(stranger := make_app().test_client(), url)
    assert link.counts == {
        "Anna Weber": "4",
        "Peter Hall": "2",
        "Mrs. Stone": "2",
        "Mr. Stone": "1",
    }
    entry = Visit(stranger, link.page.select_one("#entries a")["href"])
    assert entry.texts(".through title")[1] == "Chapter 2: 2"
    assert ("said so too" in entry.response.text) == (limit == 100_000)
    assert len(Visit(stranger, f"{url}?view=overview").texts(".strips li")) == 4


@pytest.mark.parametrize("task", ["words", "entities", "tags"])
def test_a_link_without_the_text_stores_the_same_whatever_its_order(make_app, task):
    app = make_app(max_link_characters=20)
    lines = ["王小明在北京见了李华。", "他们昨天参观博物馆。", "上海的天气很好。", "李华喜欢上海。"]

    def stored(seed):
        text = "\n".join([lines[0], *Random(seed).sample(lines, len(lines))])
        url = Visit(app.test_client()).send("/share?view=index", text=text, task=task).location
        with app.test_request_context():
            return json.dumps(links.find(url.rpartition("/")[2]).payload, ensure_ascii=False)

    assert "上海" in stored(0) and len(set(map(stored, range(4)))) == 1


def test_a_link_without_the_text_opens_on_its_entry_and_has_the_same_tables(make_app):
    book = Visit(client := make_app(max_link_characters=2_500).test_client())
    book.send(text_file=files(), dictionary=NAMES)
    for button in "Index", "Mrs. Stone PER":
        book.press(button)
    link = Visit(client, url := book.press("Share").location)
    for shown in "#summary", ".through title", ".company li":
        assert link.texts(shown) == book.texts(shown) != []

    def tables(get):
        pairs = [(*sorted([r["source"], r["target"]]), r["weight"]) for r in rows(get("company"))]
        return sorted(map(str, rows(get("index")))), sorted(pairs)

    shared = tables(lambda name: client.get(f"{url}/export/{name}"))
    assert shared == tables(lambda name: book.send(f"/export/{name}"))


def test_a_name_that_wraps_is_one_entry(client):
    line = "The committee met on Monday and it agreed on a plan for the year with Angela"
    visit = Visit(client)
    visit.send("/?view=index", text=f"{line}\nMerkel and her staff. Then Angela Merkel left.")
    assert visit.counts["Angela Merkel"] == "2"


def test_word_counts_leave_out_stop_words_and_take_filters(client):
    visit = Visit(client)
    visit.send("/?view=index", text="我的手机很好，他的手机也好，我们喜欢北京的天气。")
    assert visit.counts["手机"] == "2" and "的" not in visit.counts
    visit.send(stop_words="手机", stop_list="own")
    assert visit.counts["的"] == "3" and "手机" not in visit.counts
    visit.send(pos="nouns")
    visit.press("Text")
    visit.press("Keywords")
    assert visit.texts(".bars .entry") == ["天气"]


def test_the_page_and_the_api_discover_as_the_library_does(client):
    text = "".join(
        f"{who}见了蒯嘎妮，{what}。" for who in "他她我你" for what in ("笑了", "走了", "很高兴")
    )
    model = hmmcore.load("zh-news")
    spans = model.analyze(text, model.discover(text)).to_dict()["spans"]
    body = {"text": text, "model": "zh-news"}
    assert client.post("/api/analyze", json=body).json["spans"] != spans
    assert client.post("/api/analyze", json=body | {"discover": True}).json["spans"] == spans
    url = Visit(client).send("/share", text=text, task="entities").location
    assert client.get(f"{url}.json").json["spans"] == spans


def test_closing_a_large_dictionary_file_leaves_what_was_typed(client):
    large = "".join(f"{chr(0x3400 + n % 999)}{chr(0x3400 + n // 999)}词\n" for n in range(30_000))
    visit, file = Visit(client), io.BytesIO(f"他来\n{large}".encode())
    both = visit.send(text="他来到了北京", dictionary="了北", dictionary_file=(file, "large.txt"))
    assert reading(both) == "他来|到|了北|京" and len(both.data) < 60_000
    words = reading(visit.press("Close")).split("|")
    assert "了北" in words and "他来" not in words and visit.texts("#dictionary") == ["了北"]


def test_small_dictionaries_do_not_evict_a_large_one(app, monkeypatch):
    monkeypatch.setattr(query, "LARGE_DICTIONARY", 10)

    def compiled(entries):
        with app.app_context():
            return query.Query("", entries=entries).dictionary

    large = compiled("云计算\n" * 10)
    for number in range(100):
        compiled(f"词{number}")
    assert compiled("云计算\n" * 10) is large


@pytest.mark.parametrize(
    ("names", "text", "sure", "unsure"),
    [
        ("黛玉 林黛玉 林", "", {"林黛玉>黛玉"}, set()),
        ("宝玉 贾宝玉 甄宝玉", "", set(), {"贾宝玉>宝玉", "甄宝玉>宝玉"}),
        ("孔明 诸葛亮 徐庶", "此人复姓诸葛，名亮，字孔明。", {"诸葛亮>孔明"}, set()),
        ("Mr._Hale Hale Miss_Hale", "", {"Hale>Mr. Hale"}, set()),
        ("Margaret Margaret_Hale Mrs._Hale", "", {"Margaret Hale>Margaret"}, set()),
        ("宝钗 向宝钗 薛宝钗", "", {"薛宝钗>宝钗"}, set()),
        ("Elizabeth Lizzy Jane Dear_Lizzy", "", set(), {"Dear Lizzy>Lizzy", "Lizzy>Elizabeth"}),
    ],
)
def test_likely_merges(names, text, sure, unsure):
    people = [
        Entry(number, name.replace("_", " "), "PER", 1 if "Dear" in name else 20 - number, 0, {})
        for number, name in enumerate(names.split())
    ]
    found = {f"{m.entry.text}>{m.into.text}": m.is_sure for m in likely_merges(people, text)}
    assert found == dict.fromkeys(sure, True) | dict.fromkeys(unsure, False)


@pytest.mark.parametrize(
    ("task", "text", "decision", "before", "after"),
    [
        ("words", "他来到了北京", ["北京", "reject", ""], "|北京", "|北|京"),
        ("tags", "我爱北京", ["北京", "label", "nt"], "北京ns", "北京nt"),
        ("entities", "他来到了北京", ["北京", "reject", ""], "北京LOC", "了北"),
        ("entities", "中美两国总统会谈", ["美", "reject", ""], "美LOC", "美两"),
        ("entities", "I met Mr. Collins.", ["Mr. Collins", "reject", ""], "PER", "Mr. Collins."),
        ("entities", "She met the baker.", ["the baker", "label", "PER"], "baker.", "the bakerPER"),
    ],
)
def test_a_decision_holds_in_the_text_of_its_own_task(client, task, text, decision, before, after):
    def shown(decided_for):
        decisions = json.dumps([[decided_for, *decision]])
        return reading(post(client, text=text, task=task, decisions=decisions))

    assert before in shown("another") and before not in shown(task) and after in shown(task)


def test_a_document_that_has_expired_can_be_opened_again(book, monkeypatch):
    tomorrow = time.time() + uploads.KEPT_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    book.press("Text")
    assert "Open it again" in book.texts("[role=alert]")[0]
    book.send(text_file=files())
    book.press("Index")
    assert "Paris" in book.counts


def test_a_shared_page_of_a_book_is_copied_with_what_the_whole_taught(make_app):
    client = make_app(max_link_characters=2_500).test_client()
    visit = Visit(client)
    text = (
        "他见了蒯嘎妮，笑了。蒯嘎妮说：“好。”她和蒯嘎妮走了。" * 100
        + "秘密的尉迟嘎来了。尉迟嘎说好。" * 9
    )
    visit.send(text=text, task="entities")
    link_id = visit.press("Share this page").location.rpartition("/")[2]
    copy = Visit(client, f"/?copy={link_id}")
    assert "蒯嘎妮 PER" in copy.texts("#dictionary")[0] and "尉迟" not in copy.response.text
    assert reading(copy.response) == reading(visit.response) and not copy.texts(".pin")


def test_a_search_narrows_no_download_and_the_overview_filters_no_index(book):
    def tables():
        return [
            rows(book.press(name)) for name in ("The index as a table", "Who appears with whom")
        ]

    whole, listed = tables(), book.counts
    book.send(find="stone")
    assert tables() == whole and len(whole[1]) > 1
    book.press("Overview")
    book.press("LOC")
    assert rows(book.press("The index as a table")) == whole[0]
    assert book.texts(".strips .entry") == ["Paris", "London"]
    book.press("Index")
    book.send(find="")
    assert book.counts == listed
    book.press("LOC")
    assert len(rows(book.press("The index as a table (LOC)"))) == 2


def test_a_chosen_chapter_opens_on_its_heading(book):
    book.press("Text")
    book.send(at=book.page.select("#choose-at option")[2]["value"])
    assert reading(book.response).startswith("Chapter 3")


def test_a_new_text_opens_at_its_start_and_an_edited_one_stays(client):
    visit = Visit(client)
    visit.send(text=FILLER * 2)
    visit.send(page="3", find="day")
    visit.send(text=f"Well. {FILLER * 2}")
    assert visit.page.select_one("#page")["value"] == "3"
    visit.send(text="Then Anna Weber met Peter Hall in Paris. " * 200)
    assert visit.page.select_one("#page")["value"] == "1"
    visit.press("Index")
    assert "Paris" in visit.counts


def test_a_link_without_the_text_promises_no_context(make_app):
    book = Visit(client := make_app(max_link_characters=2_500).test_client())
    book.send(text_file=files())
    book.press("Index")
    link = Visit(client, book.press("Share").location)
    assert "but not the text" in link.texts("#summary")[0] and "part 1" in link.texts("h1")[0]


def test_exported_offsets_fit_the_users_own_files(client):
    line = "他们昨天一起去参观了博物馆和公园然后在晚上回到家里见到了记者王小"
    wrapped = f"　　{line}\r\n明，{line}\r\n明，{line}\r\n明😀，也去了北京。\r\n" * 6
    own = {"1.txt": wrapped, "2.txt": wrapped[2:]}
    visit = Visit(client)
    visit.send(
        text_file=[(io.BytesIO(text.encode()), name) for name, text in own.items()],
        task="entities",
        dictionary="王小明\tPER",
    )

    def in_file(name, start, end):
        return own[name][int(start) : int(end)]

    exported = rows(visit.press("CSV for Excel"))
    found = [in_file(row["file"], row["start"], row["end"]) for row in exported]
    assert "王小\r\n明" in found and {row["file"] for row in exported} == own.keys()
    assert [text.replace("\r\n", "") for text in found] == [row["text"] for row in exported]
    sentences = list(map(json.loads, visit.press("JSON Lines").text.splitlines()))
    spans = [(each["file"], span) for each in sentences for span in each["spans"]]
    assert [in_file(name, span["file_start"], span["file_end"]) for name, span in spans] == found
    for each in sentences:  # doccano counts the emoji as two.
        units = each["text"].encode("utf-16-le")
        labelled = [units[2 * a : 2 * b].decode("utf-16-le") for a, b, _ in each["label"]]
        assert labelled == [span["text"] for span in each["spans"]]


def test_exported_offsets_of_other_formats_fit_the_text_as_it_was_read(client):
    visit = Visit(client)
    visit.send(text_file=(io.BytesIO(epub(*(f"<p>{text}</p>" for text in CHAPTERS[:2]))), "a.epub"))
    text, exported = visit.press("as it was read").text, rows(visit.press("CSV for Excel"))
    assert exported and all(text[int(r["start"]) : int(r["end"])] == r["text"] for r in exported)


def test_footnotes_are_no_part_of_the_last_chapter(client):
    body = "".join(paragraph(f"Chapter {n}") + paragraph(CHAPTERS[2]) for n in (1, 2))
    file = io.BytesIO(word_file(body, footnotes=paragraph("Anna Weber wrote this.")))
    visit = Visit(client)
    visit.send(text_file=(file, "book.docx"), dictionary=NAMES)
    for button in "Index", "Anna Weber PER":
        visit.press(button)
    assert visit.texts(".through title") == ["Chapter 1: 1", "Chapter 2: 1", "Footnotes: 1"]
