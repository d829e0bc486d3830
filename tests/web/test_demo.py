import csv
import html
import io
import json
import re
from itertools import pairwise

import pytest

import hmmcore
from hmmweb.results.examples import EXAMPLES
from hmmweb.results.paging import PAGE_CHARACTERS, page_edges

HTMX = {"HX-Request": "true", "HX-Target": "result"}
NEWS = EXAMPLES["chinese"].text


def post(client, url="/", **form):
    return client.post(url, data=form, headers=HTMX)


def reading(response):
    """The result's text as a browser would show it."""
    markup = re.search(r'<p id="reading"[^>]*>(.*?)</p>', response.text, re.S)[1]
    return html.unescape(re.sub("<[^>]*>", "", markup))


def hidden(response, name):
    return html.unescape(re.search(rf'name="{name}" value=(.)(.*?)\1', response.text, re.S)[2])


def upload(client, field, content, **form):
    return client.post("/", data={field: (io.BytesIO(content), "小说.txt"), **form})


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_opens_worked(client, name):
    page = client.get("/", query_string={"example": name})
    assert len(reading(page)) > len(EXAMPLES[name].text)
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
    assert len(post(client, text=(text * 2)[:200], model=model).data) < 60_000


def test_the_fragment_stays_small_when_the_model_is_unsure_of_everything(client):
    unseen = "".join(map(chr, range(0x3400, 0x3400 + 200)))
    for model in "zh-words", "zh-news", "zh-resume":
        assert len(post(client, text=unseen, model=model).data) < 60_000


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


def test_pins_replace_each_other_and_lapse_with_the_text(client):
    def carry(response):
        return {name: hidden(response, name) for name in ("pins", "pinned_to")}

    text = "他来到了北京"
    first = post(client, text=text, pin="[0, 2, null]")
    assert reading(first).startswith("他来|")
    second = post(client, text=text, pin="[[1, 4, null], [4, 5, null]]", **carry(first))
    assert reading(second) == "他|来到了|北|京"
    third = post(client, text=text, unpin="[4, 5, null]", **carry(second))
    assert json.loads(hidden(third, "pins")) == [[1, 4, None]]
    assert hidden(post(client, text=text + "。", **carry(third)), "pins") == "[]"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_file_reads_the_same_in_any_usual_encoding(client, encoding):
    response = upload(client, "text_file", f"{NEWS}\r\n{NEWS}".encode(encoding))
    assert reading(response) == reading(post(client, text=f"{NEWS}\n{NEWS}"))


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "is empty"), (b"%PDF-1.7\n", "not plain text")]
)
def test_a_file_that_is_not_text_is_refused(client, content, cause):
    assert cause in upload(client, "text_file", content).text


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


def test_the_index_leads_to_occurrences_and_on_to_their_page(client):
    form = {"text": "好。" * 1500 + "他到了上海。她在北京。我爱北京。", "task": "entities"}
    at = form["text"].index("北京")
    index = post(client, "/?view=index&label=LOC", **form).text
    assert re.findall(r'class="entry"[^>]*>(\w+)<', index) == ["北京", "上海"]
    assert f"view=occurrences&amp;at={at}&amp;count=2" in index
    assert "2 occurrences" in post(client, f"/?view=occurrences&at={at}", **form).text
    assert re.search(r'marked"[^>]*>北京<', post(client, f"/?view=text&at={at}", **form).text)


def test_keywords_and_search_words_are_on_the_page(client):
    text = "图书馆很大，我们都爱图书馆。"
    keywords = post(client, "/?view=keywords", text=text).text
    assert re.search(r'class="entry"[^>]*>(\w+)<', keywords)[1] == "图书馆"
    assert "图书 图书馆" in post(client, text=text, search="on").text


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
    assert client.get(f"{link}/export/{extension}").data == response.data


def test_the_standalone_file_needs_nothing_else(client):
    page = client.post("/export/html", data={"text": NEWS, "task": "entities"}).text
    assert "<style>" in page and "<mark" in page
    assert not re.search(r"\b(src|href)=", page)


def test_nothing_is_stored_until_the_text_is_shared(app, client):
    def stored():
        return [path.read_bytes() for path in app.config["SETTINGS"].data.rglob("*.*")]

    before = stored()
    upload(client, "text_file", NEWS.encode())
    for url in "/?view=index", "/export/csv":
        post(client, url, text=NEWS)
    assert stored() == before
    post(client, "/share", text=NEWS)
    assert stored() != before
