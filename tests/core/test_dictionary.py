import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hmmcore
from hmmcore.dictionary import Dictionary
from hmmcore.errors import InputError, LimitError


def cut(text, *entries):
    return hmmcore.load("zh-words").cut(text, dictionary=Dictionary(entries))


def forced(text, *entries):
    return [(span.text, span.label) for span in Dictionary(entries).forced_spans(text)]


@pytest.mark.parametrize(
    "entry", ["C++ 20th", "Q的猫", "New York", "β-胡萝卜素", "3.5在", "iPhone 15"]
)
def test_an_entry_comes_out_whole(entry):
    assert entry not in cut(f"他说的{entry}很好")
    assert entry in cut(f"他说的{entry}很好", entry)


@pytest.mark.parametrize("entries", [("蓝山猫", "蓝山猫平台"), ("蓝山猫平台", "蓝山猫")])
def test_the_longest_match_wins(entries):
    assert cut("蓝山猫平台和蓝山猫", *entries) == ["蓝山猫平台", "和", "蓝山猫"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("甲乙", max_size=24), st.lists(st.text("甲乙", min_size=1, max_size=8), max_size=8))
def test_matches_are_taken_longest_first_then_leftmost(text, entries):
    places = {
        (start, start + len(entry))
        for entry in entries
        for start in range(len(text))
        if text.startswith(entry, start)
    }
    expected = []
    for start, end in sorted(places, key=lambda place: (place[0] - place[1], place[0])):
        if all(end <= a or b <= start for a, b in expected):
            expected.append((start, end))
    assert [span[:2] for span in Dictionary(entries).forced_spans(text)] == sorted(expected)


@pytest.mark.parametrize("entry", ["中|将", "中将 0"])
def test_a_bar_or_a_frequency_of_zero_forces_a_cut(entry):
    assert "中华" in cut("中华")
    assert cut("中华", entry.replace("将", "华")) == ["中", "华"]
    assert cut("其中华人很多", entry.replace("将", "华"))[:2] == ["其中", "华人"]


@pytest.mark.parametrize(
    ("entry", "text"),
    [("AI", "RAIN"), ("cafe", "cafe\u0301"), ("5寸", "3.5寸"), ("👨", "👨‍👩‍👧"), ("US", "us")],
)
def test_no_match_inside_a_word_number_or_cluster_or_in_another_case(entry, text):
    assert forced(text, entry) == []
    assert forced(f"有 {entry} 吗", entry) == [(entry, None)]


def test_an_entry_matches_in_either_width_and_script():
    assert forced("Ａ股與雲計算", "A股", "云计算") == [("Ａ股", None), ("雲計算", None)]


def test_an_entry_outranks_an_address():
    assert "example" not in cut("见https://example.org/a")
    assert "example" in cut("见https://example.org/a", "example")


def test_a_sentence_with_no_entry_is_untouched():
    words, text = hmmcore.load("zh-words"), "结婚的和尚未结婚的都来了。"
    dictionary = Dictionary(["云计算", "区块链 5", "中|将"])
    assert words.analyze(text, dictionary).to_dict() == words.analyze(text).to_dict()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_jieba_file_reads_as_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "user.txt"
    path.write_bytes(
        newline.join(["很有用 5 n", "", "创新办 3 i", "凯特琳 nz", ""]).encode(encoding)
    )
    dictionary = Dictionary.read(path)
    assert len(dictionary) == 3
    assert "很有用" not in cut("云计算很有用")
    assert "很有用" in hmmcore.load("zh-words").cut("云计算很有用", dictionary)


@pytest.mark.parametrize(
    ("line", "word", "is_forced", "label", "tag"),
    [
        ("云计算 5", "云计算", False, None, None),
        ("云计算,5,n", "云计算", False, None, "n"),
        ("字符串 \t 395499", "字符串", False, None, None),
        ("easy_install 3 eng", "easy_install", False, None, "eng"),
        ("凯特琳 nz", "凯特琳", True, None, "nz"),
        ("  machine learning  ", "machine learning", True, None, None),
        ("plan b", "plan b", True, None, None),
        ("48,512", "48,512", True, None, None),
        ('"Apple Watch 9"', "Apple Watch 9", True, None, None),
        ("Boeing 747\tPRODUCT", "Boeing 747", True, "PRODUCT", None),
        ('"蓝港","BRAND"', "蓝港", True, "BRAND", None),
        ("Blue Harbor ORG", "Blue Harbor", True, "ORG", None),
    ],
)
def test_forms_of_a_line(line, word, is_forced, label, tag):
    dictionary = Dictionary([line])
    assert word in dictionary
    assert dictionary.tag_of(word) == tag
    assert forced(word, line) == ([(word, label)] if is_forced else [])


def test_of_two_labels_for_one_word_the_order_does_not_decide():
    assert forced("甲", "甲\tPER", "甲\tORG") == forced("甲", "甲\tORG", "甲\tPER")


def test_a_labelled_entry_is_an_entity_from_the_dictionary():
    analysis = hmmcore.load("en-news").analyze(
        "We sailed to Blue Harbor today.", Dictionary(["Blue Harbor\tORG"])
    )
    found = [(span.text, span.label, span.source) for span in analysis.spans]
    assert ("Blue Harbor", "ORG", "dictionary") in found


def test_frequencies_are_weighed_where_bare_entries_are_forced():
    text, counts = (
        "研究生命的起源",
        {"研究": 3000, "研究生": 200, "生命": 700, "命": 900, "的": 9000},
    )
    assert cut(text, *counts)[:2] == ["研究生", "命"]
    weighed = [f"{word} {count}" for word, count in counts.items()]
    assert cut(text, *weighed, "的起源 500") == ["研究", "生命", "的起源"]


def test_a_general_lexicon_only_tips_close_calls():
    characters = [f"{chr(code)} 1" for code in range(0x3400, 0x3400 + 1000)]
    assert cut("我们在北京", "在北京 900") == ["我们", "在北京"]
    assert cut("我们在北京", "在北京 900", *characters) == ["我们", "在", "北京"]
    beside = Dictionary.read("\n".join(characters).encode(), "在北京 900".encode())
    assert hmmcore.load("zh-words").cut("我们在北京", beside) == ["我们", "在北京"]


@pytest.mark.parametrize(
    ("entry", "surer", "text", "own_text"),
    [
        ("美的 3 nz", "完美", "这是完美的结局", "我买了美的空调"),
        ("华为 10 nz", "升华", "升华为理论", None),
        ("高产 5", "产品", "提高产品质量", None),
        ("们在 5", "我们", "我们在北京", "们在北京"),
        ("大学 5", "大学生", "他是大学生", None),
    ],
)
def test_an_entry_with_a_frequency_does_not_break_a_surer_word(entry, surer, text, own_text):
    word = entry.split()[0]
    assert surer not in cut(text, word)
    assert surer in cut(text, entry)
    assert [s.text for s in hmmcore.load("zh-words").spans(text, Dictionary([entry]))] == cut(text)
    if own_text:
        assert word not in cut(own_text)
        assert word in cut(own_text, entry)


def test_a_frequency_high_enough_does_break_a_word():
    assert "美的" in cut("这是完美的结局", "美的 50000000")


@pytest.mark.parametrize("model", ["zh-words", "zh-pos"])
def test_a_frequency_of_zero_removes_only_that_word(model):
    def words(*entries):
        spans = hmmcore.load(model).analyze("问题很大，社会主义，社会", Dictionary(entries)).spans
        return [span.text for span in spans]

    assert {"社会主义", "社会"} <= set(words())
    assert words("社会 0")[-4:] == ["社会主义", "，", "社", "会"]
    assert words("社会 0", "社会", "社会 900") == words("社会 0")


def test_a_removed_word_is_cut_into_its_commonest_parts_and_is_no_search_term():
    assert cut("他是大学生", "大学 0")[-1] == "大学生"
    assert cut("社会主义", "社会主义 0") == ["社会", "主义"]
    assert cut("大学生", "大学生 0") in (["大", "学生"], ["大学", "生"])
    words = hmmcore.load("zh-words")
    assert words.cut_for_search("社会主义", Dictionary(["社会 0"]))[-2:] == ["主义", "社会主义"]
    assert "社会" not in words.cut_for_search("社会主义", Dictionary(["社会 0"]))


@pytest.mark.parametrize(
    ("text", "entries", "expected"),
    [
        ("林黛玉来了", ["黛玉 PER"], "林黛玉/PER"),
        ("史湘云和湘云", ["湘云 per"], "史湘云/PER 湘云/PER"),
        ("宝玉黛玉都来了", ["宝玉 PER", "黛玉 PER"], "宝玉/PER 黛玉/PER"),
        ("贾母说：好", ["贾母 PER"], "贾母/PER"),
        ("北京大学在北京", ["北京 PER"], "北京大学/ORG 北京/PER"),
        ("北京大学在北京", ["北京\t城市"], "北京大学/ORG 北京/城市"),
        ("北京大学在北京", ["北京 0"], "北京大学/ORG"),
        ("北京很大。上海也大。北京更大。", ["北京 0"], "上海/LOC"),
        ("He flew from New York to York.", ["York\tORG"], "New York/LOC York/ORG"),
        ("Elizabeth Bennet left London.", ["Bennet PER", "London\t0"], "Elizabeth Bennet/PER"),
    ],
)
def test_an_entry_leaves_a_longer_name_whole(text, entries, expected):
    spans = hmmcore.load("auto").analyze(text, Dictionary(entries)).spans
    assert " ".join(f"{span.text}/{span.label}" for span in spans) == expected


def test_a_labelled_entry_leaves_a_longer_word_whole():
    assert cut("林黛玉见黛玉", "黛玉 PER") == ["林黛玉", "见", "黛玉"]
    assert cut("林黛玉见黛玉", "黛玉") == ["林", "黛玉", "见", "黛玉"]


def test_a_long_text_is_cut_as_its_lines_are():
    words, line = hmmcore.load("zh-words"), "他在云计算平台研究区块链和中将\n"
    dictionary = Dictionary(["他在云", "平台研究 5", "中|将"])
    assert {"他在云", "平台研究", "将"} <= set(words.cut(line, dictionary)) - set(words.cut(line))
    assert words.cut(line * 1000, dictionary) == words.cut(line, dictionary) * 1000


def test_one_callers_dictionary_does_not_reach_another():
    words, text = hmmcore.load("zh-words"), "他来到了北京"
    plain = words.cut(text)
    with ThreadPoolExecutor(2) as pool:
        cuts = list(pool.map(words.cut, [text] * 200, [Dictionary(["了北"]), None] * 100))
    assert all("了北" in each for each in cuts[::2])
    assert cuts[1::2] == [plain] * 100


def test_a_dictionary_pickles():
    assert "云计算" in pickle.loads(pickle.dumps(Dictionary(["云计算 5"])))


def test_limits_and_mistakes_are_named():
    assert len(Dictionary(["甲", "", "# a note", "乙"], max_entries=2)) == 2
    with pytest.raises(LimitError, match="2 entries"):
        Dictionary(["甲", "乙", "丙"], max_entries=2)
    with pytest.raises(LimitError, match=r"Line 2 .* 200 characters"):
        Dictionary(["甲", "长" * 201])
    with pytest.raises(InputError, match=r"Line 1 .* too many columns"):
        Dictionary(["甲\tPER\tnote\tmore"])
    with pytest.raises(InputError, match="label first"):
        Dictionary(["ORG\t蓝港"])
    with pytest.raises(InputError, match=r"Dictionary\.read"):
        Dictionary("user.txt")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text('甲乙a10.e |\t",\n\ufeff', max_size=8), max_size=5))
def test_any_lines_are_read_or_refused_and_lose_no_text(lines):
    try:
        dictionary = Dictionary(lines)
    except InputError:
        return
    text = "".join(lines)
    assert "".join(hmmcore.load("zh-words").cut(text, dictionary)) == text


@pytest.mark.parametrize("row", [',""', '"",""', '""', '"";"";""', '""\t""'])
def test_an_empty_row_of_quoted_cells_is_no_entry(row):
    dictionary = Dictionary(["云计算", row])
    assert len(dictionary) == 1
    assert "北京" not in dictionary


def test_a_no_break_space_matches_a_plain_one():
    assert "New York" in Dictionary(["New\xa0York"])
