import csv
import io
import re
import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest

import hmmcore
from hmmcore.collection.outline import PAGE_CHARACTERS, page_edges
from hmmweb.workspace.examples import EXAMPLES
from tests.web.first_page import entries, post, reading, upload

NEWS = EXAMPLES["chinese"].text


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_opens_worked(client, name):
    page = client.get("/", query_string={"example": name})
    text, shown = EXAMPLES[name].text, reading(page)
    assert shown != text and re.sub("[|A-Z]", "", shown) == re.sub("[A-Z]", "", text)
    assert "State probabilities" in page.text


@pytest.mark.parametrize("model", [*hmmcore.BUILT_IN, "auto"])
def test_the_page_opens_on_a_named_model(client, model):
    assert (
        f"Model: {'en-news' if model == 'auto' else model}<" in client.get(f"/?model={model}").text
    )


def test_words_have_bars_and_keep_spaces_and_line_breaks(client):
    shown = reading(post(client, text=" 他来到了北京\r\n\r\n你好  世界"))
    assert shown.startswith(" " + "|".join(hmmcore.load("zh-words").cut("他来到了北京")) + "\n\n")
    assert shown.replace("|", "") == " 他来到了北京\n\n你好  世界"


def test_the_page_shows_the_librarys_probabilities(client):
    analysis = hmmcore.load("zh-words").analyze("乒乓球拍卖完了")
    page = post(client, text=analysis.text).text
    for span in analysis.spans:
        doubt = ' class="doubtful"' if span.probability < 0.8 else ""
        attributes = f'data-span="{span.start} {span.end}" title="{span.probability:.1%}"'
        assert f"<span{doubt} {attributes}>{span.text}<" in page
    for token in analysis.tokens:
        assert ", ".join(f"{state} {p:.2%}" for state, p in token.probabilities.items()) in page


@pytest.mark.parametrize(
    ("form", "model"),
    [
        ({"task": "entities", "text": "他来到了北京"}, "zh-news"),
        ({"task": "entities", "text": "She flew to Paris."}, "en-news"),
        ({"task": "words", "text": "She flew to Paris."}, "en-news"),
        ({"task": "tags", "text": "他来到了北京"}, "zh-pos"),
        ({"task": "entities", "text": "She flew to Paris.", "model": "zh-resume"}, "zh-resume"),
    ],
)
def test_the_model_follows_the_script_unless_one_is_picked(client, form, model):
    assert f"Model: {model}<" in post(client, **form).text


@pytest.mark.parametrize("model", ["zh-words", "zh-news", "zh-resume", "zh-news-textbook"])
def test_the_fragment_for_200_characters_is_under_60_kb(client, model):
    text = "".join(example.text for example in EXAMPLES.values() if not example.text.isascii())
    response = post(client, text=(text * 2)[:200], model=model)
    assert "State probabilities" in response.text and len(response.data) < 60_000


def test_the_fragment_stays_small_when_the_model_is_unsure_of_everything(client):
    unseen = "".join(map(chr, range(0x3400, 0x3400 + 200)))
    for model in "zh-words", "zh-news", "zh-resume":
        response = post(client, text=unseen, model=model)
        assert "State probabilities" in response.text and len(response.data) < 60_000


def test_markup_is_shown_as_typed(client):
    text = "<b>x</b> {{7*7}} &amp; 好"
    form = {"text": text, "task": "entities", "dictionary": "好\t<i>L</i>"}
    assert reading(post(client, text=text)).replace("|", "") == text
    for url in "/", "/?view=index", "/?view=occurrences&at=23", "/export/html":
        page = client.post(url, data=form).text
        assert "&lt;i&gt;L" in page
        assert "<i>L" not in page and text not in page


def test_a_fault_keeps_what_was_typed(client):
    response = client.post("/", data={"text": "我的文本", "dictionary": "a\tb\tc\td"})
    assert response.status_code == 400
    assert "我的文本</textarea>" in response.text and "Line 1" in response.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_file_reads_the_same_in_any_usual_encoding(client, encoding):
    response = upload(client, "text_file", f"{NEWS}\r\n{NEWS}".encode(encoding))
    assert reading(response) == reading(post(client, text=f"{NEWS}\n{NEWS}"))


@pytest.mark.parametrize(("content", "cause"), [(b"", "no text"), (b"%PDF-1.7\n", "damaged")])
def test_a_file_without_text_is_refused_and_what_was_typed_stays(client, content, cause):
    response = upload(client, "text_file", content, text="我的文本")
    assert response.status_code == 400
    assert re.search(f'role="alert"[^>]*>[^<]*{cause}', response.text)
    assert "我的文本</textarea>" in response.text and "kept for you" not in response.text


def test_a_dictionary_file_adds_to_what_was_typed(client):
    entries = "他来\r\n".encode("utf-8-sig")
    response = upload(client, "dictionary_file", entries, text="他来到了北京", dictionary="了北")
    assert reading(response) == "他来|到|了北|京"


@pytest.mark.parametrize(
    "text", ["", "好。" * 3000, "哈" * 5001, " " * 2500 + "好" * 2500 + "。好"]
)
def test_pages_cover_the_text_and_stay_short(text):
    edges = page_edges(text)
    pages = [text[start:end] for start, end in pairwise(edges)]
    assert "".join(pages) == text
    assert all(len(page.strip()) <= PAGE_CHARACTERS for page in pages)


def test_pages_read_as_the_whole_text_does(client):
    text = NEWS * 50
    pages = [reading(post(client, text=text, page=number)) for number in (1, 2, 99)]
    assert "|".join(pages[:2]) == "|".join(hmmcore.load("zh-words").cut(text))
    assert pages[2] == pages[1]


def test_keywords_and_search_words_are_on_the_page(client):
    text = "他们的图书馆很大，他们都爱图书馆，他们常去。"
    assert entries(post(client, "/?view=keywords", text=text))[0] == "图书馆"
    terms = " ".join(hmmcore.load("zh-words").cut_for_search(text))
    assert terms.count("图书") == 4 and terms in post(client, text=text, search="on").text
    assert client.post("/export/search", data={"text": text, "search": "on"}).text == terms


@pytest.mark.parametrize(
    ("form", "copied"),
    [
        ({"text": "好。" * 1500 + "北京"}, "好|。|" * 1500 + "北京"),
        ({"text": "She flew to Paris.", "task": "entities"}, "She flew to [Paris/LOC]."),
        ({"text": "我爱北京", "task": "tags"}, "我/r 爱/v 北京/ns"),
    ],
    ids=["words", "entities", "tags"],
)
def test_copy_takes_every_page_of_any_task(client, form, copied):
    address = re.search(r'data-copy-from="(/export/copy[^"]*)"', post(client, **form).text)[1]
    assert client.post(address, data=form).text == copied


def test_the_csv_has_every_page_and_no_formula(client):
    text = "好。" * 1500 + "=1+1"
    response = client.post("/export/csv", data={"text": text, "dictionary": "=1+1"})
    assert response.data.startswith("\ufeff".encode())
    rows = list(csv.DictReader(io.StringIO(response.data.decode("utf-8-sig"))))
    assert (len(rows), rows[-1]["text"]) == (3001, "'=1+1")


@pytest.mark.parametrize("extension", ["txt", "csv", "conll", "jsonl", "html"])
@pytest.mark.parametrize("task", ["words", "entities", "tags"])
def test_a_link_exports_what_the_page_does(client, task, extension):
    form = {"text": NEWS, "task": task}
    response = client.post(f"/export/{extension}", data=form)
    assert response.headers["Content-Disposition"].startswith("attachment")
    link = client.post("/share", data=form).location
    assert "云" in response.text
    assert client.get(f"{link}/export/{extension}").data == response.data


def test_the_standalone_file_needs_nothing_else(client):
    page = client.post("/export/html", data={"text": NEWS, "task": "entities"}).text
    assert "<style>" in page and "<mark" in page
    assert not re.search(r"\b(src|href)=", page)


def test_a_typed_text_is_not_stored_until_it_is_shared(app, client):
    data = app.config["SETTINGS"].data

    def stored():
        with closing(sqlite3.connect(data / "trellis.db")) as connection:
            return list(connection.iterdump()), list(data.glob("*/*"))

    before = stored()
    for url in "/?view=index", "/export/csv":
        assert post(client, url, text=NEWS).status_code == 200
    assert stored() == before
    post(client, "/share", text=NEWS)
    assert stored() != before


def test_a_label_has_its_colour_whatever_else_is_on_the_page(client):
    # The model's NAME and the dictionary's PER would both like the same colour.
    def colour_of_name(text):
        form = {"model": "zh-resume", "dictionary": "黛玉 PER\n宝钗 NAME", "view": "index"}
        return re.search(r"(hue-\d+)[^>]*>NAME<", post(client, text=text, **form).text)[1]

    assert colour_of_name("宝钗来了。") == colour_of_name("黛玉来了。黛玉说宝钗来了。")
