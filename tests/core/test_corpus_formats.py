import json

import pytest

from hmmcore.corpus import check_corpus
from hmmcore.corpus.schemes import tags_from_spans
from hmmcore.errors import InputError, LimitError
from hmmweb.settings import STATIC

SAMPLES = STATIC / "samples"


def check(content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return check_corpus([("mine.txt", data)], **options)


def marked(found):
    """Each sentence's spans, as `text:label`."""
    joiner = " " if found.corpus.vocabulary[0].isascii() else ""
    return [
        [
            joiner.join(sentence.tokens[start:end]) + (f":{label}" if label else "")
            for start, end, label in sentence.spans
        ]
        for sentence in found.corpus
    ]


def tokens(found):
    return [sentence.tokens for sentence in found.corpus]


def jsonl(*records):
    return "\n".join(json.dumps(record) for record in records)


@pytest.mark.parametrize(
    ("name", "format", "task", "twin"),
    [
        ("words.txt", "spaced", "words", "word-pos.txt"),
        ("word-pos.txt", "word/pos", "words", "tags.conllu"),
        ("tags.conllu", "conllu", "words", "words.txt"),
        ("entities-bmes.txt", "columns", "entities", "word-pos.txt"),
        ("cluener.jsonl", "cluener", "entities", "entities-bmes.txt"),
        ("entities-bio.txt", "columns", "entities", "doccano.jsonl"),
        ("doccano.jsonl", "doccano", "entities", "label-studio.json"),
        ("label-studio.json", "label-studio", "entities", "entities-bio.txt"),
    ],
)
def test_each_sample_reads_cleanly_and_as_its_twin_does(name, format, task, twin):
    found = check((SAMPLES / name).read_bytes())
    assert (found.format, found.corpus.task, found.problems) == (format, task, [])
    assert marked(found) == marked(check((SAMPLES / twin).read_bytes(), task=task))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("space", [" ", "  ", "\t", "\u3000"])
@pytest.mark.parametrize("name", ["words.txt", "word-pos.txt", "entities-bmes.txt"])
def test_how_a_file_was_saved_changes_nothing(name, space, line_end, encoding):
    clean = (SAMPLES / name).read_text("utf-8")
    saved = "\n\n" + clean.rstrip().replace("\n\n", "\n\n \n").replace(" ", space)
    found = check(saved.replace("\n", line_end).encode(encoding))
    assert list(found.corpus) == list(check(clean).corpus)
    assert found.problems == []


@pytest.mark.parametrize("text", ["现 O\n任 O\n上 B-ORG\n海 E-ORG\n", "炽热_VA 的_DEC 地下_NN"])
@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_tiny_file_is_not_taken_for_another_encoding(text, encoding):
    assert tokens(check(text.encode(encoding)))[0][0] == text[0]


@pytest.mark.parametrize(
    "lines", ["我 爱 你\n他 爱 我\n", "你好\t世界\n早上\t好\n", "我 用 AI\n他 用 iPhone\n"]
)
def test_sentences_of_equal_length_are_not_columns(lines):
    assert check(lines * 30).format == "spaced"


def test_big5_is_recognised():
    found = check("我們 在 臺灣 學習 語言\n今天 天氣 很 好\n".encode("big5"))
    assert marked(found)[0] == ["我們", "在", "臺灣", "學習", "語言"]


@pytest.mark.parametrize("line", ["他/来到/了/北京", "他 / 来到 / 了 / 北京", "他|来到|了|北京"])
def test_a_slash_or_a_bar_may_separate_words(line):
    assert marked(check(line)) == [["他", "来到", "了", "北京"]]


@pytest.mark.parametrize("scheme", ["BIO", "IOB1", "BMES", "BIOES", "BILOU"])
@pytest.mark.parametrize("respell", [str, str.lower, lambda tag: tag.replace("-", "_", 1)])
def test_every_scheme_gives_the_same_spans(scheme, respell):
    spans = [(0, 2, "PER"), (2, 3, "PER"), (4, 7, "ART-WORK"), (8, 9, "LOC")]
    tags = map(respell, tags_from_spans(spans, 10, scheme))
    found = check("".join(f"w{index} {tag}\n" for index, tag in enumerate(tags)))
    assert (found.corpus[0].spans, found.scheme, found.problems) == (spans, scheme, [])


def test_types_without_prefixes_are_entities_among_o():
    found = check("Ann\tPERSON\nLee\tPERSON\nwent\tO\nto\tO\nRome\tLOCATION\n.\tO\n")
    assert (marked(found), found.scheme) == ([["Ann Lee:PERSON", "Rome:LOCATION"]], "plain")


@pytest.mark.parametrize("tags", ["SBESBME", "BBIBBII", "sbesbme"])
def test_characters_with_positions_are_words(tags):
    found = check("".join(f"{a} {b}\n" for a, b in zip("他来到了图书馆", tags, strict=True)))
    assert marked(found) == [["他", "来到", "了", "图书馆"]]


def test_labels_that_are_not_spans_are_plain_tags():
    found = check("The DT\ndog NN\nbarks VBZ\n. .\n\nA DT\n# SYM\n")
    assert found.tasks == ("tags",)
    assert marked(found) == [["The:DT", "dog:NN", "barks:VBZ", ".:."], ["A:DT", "#:SYM"]]


@pytest.mark.parametrize("tags", [("noun", "verb"), ("名词", "动词")])
def test_tags_may_be_spelled_out(tags):
    assert check("猫 {}\n跑 {}\n\n".format(*tags) * 3).corpus.labels == tuple(sorted(tags))


def test_one_letter_parts_of_speech_are_not_prefixes():
    found = check("三 m\n个 q\n人 n\n的 u\n家里 s\n")
    assert (found.corpus.task, found.corpus.labels) == ("tags", ("m", "n", "q", "s", "u"))


@pytest.mark.parametrize("gap", [" ", "\t"])
def test_hashes_and_spaces_are_tokens_but_comments_and_markers_are_not(gap):
    rows = ["-DOCSTART-|O", "", "# text = a b", "# a remark", "#|O", " |O", "\u3000|O", "#x|B-A"]
    found = check("\n".join([*rows, "New York|B-LOC", "a|O", "b|O"]).replace("|", gap))
    assert tokens(found) == [["#", " ", "\u3000", "#x", "New York", "a", "b"]]
    assert found.corpus[0].opens_document
    assert found.problems == []


@pytest.mark.parametrize(
    "content",
    [
        "1 Ann B-PER\n2 left O\n\n1 Go O\n",
        "0\tAnn\tB-PER\n1\tleft\tO\n0\tGo\tO\n",
        "token\tlabel\nAnn\tB-PER\nleft\tO\n\nGo\tO\n",
        "id word tag\n1 Ann B-PER\n2 left O\n\n1 Go O\n",
        "Ann NNP B-NP B-PER\nleft VBD B-VP O\n\nGo VB B-VP O\n",
        "B-PER\tAnn\nO\tleft\n\nO\tGo\n",
        'Word;Tag\n"Ann";B-PER\nleft;O\n;\nGo;O\n',
        "Sentence #,Word,POS,Tag\nSentence: 1,Ann,NNP,B-PER\n,left,VBD,O\nSentence: 2,Go,VB,O\n",
        "  Ann   B-PER \n  left  O \n\n  Go    O\n",
        "Ann/B-PER left/O\nGo/O\n",
        "```text\nAnn B-PER\nleft O\n\nGo O\n```\n",
        "Ann, B-PER\nleft, O\n\nGo, O\n",
        "Ann Ｂ-PER\nleft 0\n\nGo 0\n",
    ],
)
def test_the_token_and_the_label_are_found_among_other_columns(content):
    found = check(content)
    assert (tokens(found), marked(found)) == ([["Ann", "left"], ["Go"]], [["Ann:PER"], []])
    assert found.problems == []


def test_a_title_is_listed_and_is_not_data():
    found = check("My corpus\n\ntoken label\nAnn B-PER\nleft O\n. O\n")
    assert tokens(found) == [["Ann", "left", "."]]
    assert [problem.row for problem in found.problems] == ["My corpus"]


def test_a_long_file_without_blank_rows_is_cut_at_full_stops():
    found = check("Acme B-ORG\nInc I-ORG\n. I-ORG\nleft O\n. O\n" * 500)
    assert (marked(found), found.problem_count) == ([["Acme Inc .:ORG"]] * 500, 1)


def test_problems_name_the_file_the_line_the_row_and_the_remedy():
    found = check("北 B-LOC\n京 E-LOC\n的\n大 M-ORG\n学 E-ORG\n好 ??\n王 S-PER\n")
    assert marked(found) == [["北京:LOC", "大学:ORG", "王:PER"]]
    problems = found.to_dict()["problems"]
    assert [(p["file"], p["line"], p["row"], p["action"]) for p in problems] == [
        ("mine.txt", 3, "的", "It was read as O."),
        ("mine.txt", 4, "大 M-ORG", "The span was started here."),
        ("mine.txt", 6, "好 ??", "It was read as O."),
    ]


def test_types_that_differ_in_case_are_one():
    found = check("a B-Per\nb B-PER\nc B-PER\n")
    assert (found.corpus.labels, found.problem_count) == (("PER",), 1)
    spans = [[0, 1, "per"], [2, 3, "PER"], [4, 5, "PER"]]
    found = check(jsonl({"text": "a b c", "label": spans}))
    assert (found.corpus.labels, found.problem_count) == (("PER",), 1)


def test_peoples_daily_serves_three_tasks():
    line = "19980101-01-001-001/m [华北/ns 电力/n 大学/n]nt 王/nr 晓/nr 1/2/m [/w ]/w"
    assert check(line).tasks == ("words", "tags", "entities")
    assert marked(check(line)) == [["华北", "电力", "大学", "王", "晓", "1/2", "[", "]"]]
    assert marked(check(line, task="entities")) == [["华北电力大学:ORG", "王晓:PER"]]
    assert marked(check(line, task="tags"))[0][2::3] == ["大学:n", "1/2:m"]


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("王 晓 李 明华", "王晓 李明华"),
        ("欧阳 修 克林顿 李 鹏", "欧阳修 克林顿 李鹏"),
        ("陈 方 安生", "陈方安生"),
        ("雪村 守仁", "雪村 守仁"),
    ],
)
def test_a_surname_joins_its_given_name(words, names):
    found = check(" ".join(f"{word}/nr" for word in words.split()), task="entities")
    assert marked(found) == [[f"{name}:PER" for name in names.split()]]


def test_a_bracket_without_a_partner_is_listed():
    found = check("[华北/ns 电力/n\n大学/n]nt 北京/ns", task="entities")
    assert marked(found) == [["华北:LOC"], ["北京:LOC"]]
    assert [problem.line for problem in found.problems] == [1, 2]


def test_a_word_may_hold_the_separator_of_its_tag():
    assert marked(check("a_b_NN runs_VBZ ._.")) == [["a_b:NN", "runs:VBZ", ".:."]]


def test_conllu_reads_the_words_of_a_contraction():
    rows = [("1-2", "don't", "_"), ("1", "do", "AUX"), ("2", "n't", "PART"), ("2.1", "x", "X")]
    content = "".join(f"{n}\t{form}\t_\t{tag}" + "\t_" * 6 + "\n" for n, form, tag in rows)
    assert marked(check("# text = don't\n" + content)) == [["do:AUX", "n't:PART"]]


def studio(text, start, end, quote):
    value = {"start": start, "end": end, "text": quote, "labels": ["LOC"]}
    return {"data": {"body": text, "id": "7"}, "annotations": [{"result": [{"value": value}]}]}


@pytest.mark.parametrize("shift", [0, 1], ids=["code points", "UTF-16"])
def test_offsets_after_an_emoji_land_on_the_name(shift):
    english = {"text": "😀 in Paris today", "label": [[5 + shift, 10 + shift, "LOC"]]}
    assert marked(check(jsonl(english))) == [["Paris:LOC"]]
    chinese = studio("我😀在北京住", 3 + shift, 5 + shift, "北京")
    found = check(json.dumps([chinese], indent=2))
    assert (marked(found), found.problems) == ([["北京:LOC"]], [])


def test_offsets_that_fit_both_ways_of_counting_are_listed():
    found = check(jsonl({"text": "我😀在北京住", "label": [[4, 6, "LOC"]]}))
    assert marked(found) == [["北京:LOC"]]
    assert "emoji" in str(found.problems[0])


@pytest.mark.parametrize(
    "record",
    [
        {"text": "在北京", "label": {"LOC": {"北京": [[1, 2]]}}},
        {"data": "在北京", "label": [[1, 3, "LOC"]]},
        {"text": "在北京", "entities": [{"start_offset": 1, "end_offset": 3, "label": "LOC"}]},
        {"text": "在北京", "ner": [{"start": 1, "end": 3, "text": "北京", "labels": ["LOC"]}]},
        {"text": "在北京", "spans": [{"start": 1, "end": 3, "label": "LOC"}]},
    ],
)
def test_each_json_dialect_is_read(record):
    for content in (jsonl(record), json.dumps([record]), json.dumps(record, indent=1)):
        assert marked(check(content)) == [["北京:LOC"]]


def test_exported_words_read_back():
    record = {"text": "在北京", "spans": [{"start": 0, "end": 1}, {"start": 1, "end": 3}]}
    assert marked(check(jsonl(record))) == [["在", "北京"]]


@pytest.mark.parametrize(
    ("span", "kept", "said"),
    [
        ([7, 14, "LOC"], ["London:LOC"], "trimmed"),
        ([8, 12, "LOC"], ["London:LOC"], "inside a word"),
        ([8, 99, "LOC"], [], "past the end"),
        ([1, 3, "LOC"], [], "overlaps"),
        ([9, 9, "LOC"], [], "empty"),
    ],
)
def test_a_bad_span_is_mended_or_listed(span, kept, said):
    found = check("\n" + jsonl({"text": "Ann saw London today", "label": [[0, 3, "PER"], span]}))
    assert marked(found) == [["Ann:PER", *kept]]
    [problem] = found.problems
    assert problem.line == 2
    assert said in str(problem)


def test_a_span_may_end_at_a_hyphen():
    found = check(jsonl({"text": "a London-based firm", "label": [[2, 8, "LOC"]]}))
    assert (marked(found), found.problems) == ([["London:LOC"]], [])


def test_a_long_text_is_cut_into_sentences_but_not_inside_a_span():
    found = check(jsonl({"text": "他看了《好！再见》。" * 40, "label": [[3, 9, "BOOK"]]}))
    assert marked(found)[0] == ["《好！再见》:BOOK"]
    assert len(found.corpus) >= 40


def test_bad_records_are_listed_and_the_rest_are_read():
    good = jsonl({"text": "在北京", "label": [[1, 3, "LOC"]]})
    found = check("\n".join([good, '{"text": "cut', '{"text": 3, "label": []}', good]))
    assert (len(found.corpus), [problem.line for problem in found.problems]) == (2, [2, 3])


def test_a_task_without_annotations_is_not_taken_for_one_without_entities():
    tasks = [studio("在北京", 1, 3, "北京"), {"data": {"body": "在上海"}, "annotations": []}]
    found = check(json.dumps(tasks))
    assert (len(found.corpus), found.problem_count) == (1, 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("今天天气很好，我们去公园散步。\n明天会下雨吗？\n", "raw text"),
        ("新华社北京电 今天天气很好，我们去公园散步。\n", "raw text"),
        ("Apple was founded by Steve Jobs.\nIt is in Cupertino.\nWe like it a lot.\n", "raw text"),
        ("Apple was founded by Steve Jobs in Cupertino.", "raw text"),
        ("北京 120\n上海 80\n广州 7\n", "raw text"),
        (b"", "empty"),
        (" \n\n", "empty"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (b"a\0b\0\1\2", "not plain text"),
        ("a O\nb O\n", "every label is O"),
        ('{"name": "x"}', "It is JSON, but"),
        ('[{"text": "a", "label": [[0, 1, "X"]]},\n{"text', "line 2"),
        ("北 B-LOC\n".encode() * 40 + b"\xff\xff O\n", "Line 41 is not valid UTF-8"),
    ],
)
def test_what_is_no_corpus_is_refused_with_the_cause_and_an_example(content, cause):
    with pytest.raises(InputError, match=rf"mine\.txt: .*{cause}.*B-LOC"):
        check(content)


@pytest.mark.parametrize("depth", [40, 100_000])
def test_deep_json_is_refused(depth):
    with pytest.raises(LimitError, match="32"):
        check('{"text": "a", "label": ' + "[" * depth + "]" * depth + "}")


def test_too_many_types_are_refused():
    rows = [f"w B-T{number}\n" for number in range(101)]
    assert len(check("".join(rows[:100])).corpus.labels) == 100
    with pytest.raises(LimitError, match="100"):
        check("".join(rows))


def test_the_user_outranks_what_was_understood():
    assert check("他 A\n来 B\n去 C\n", format="spaced").corpus.task == "words"
    assert check("猫 动物\n树 植物\n", format="columns").corpus.labels == ("动物", "植物")
    assert check("a I-PER\nb O\n", scheme="BIO").problem_count == 1
    assert tokens(check("Я B-X\n".encode("cp1251"), encoding="cp1251")) == [["Я"]]
    for option in ("format", "scheme", "encoding", "task"):
        with pytest.raises(InputError, match="nonsense"):
            check("a B-X\n", **{option: "nonsense"})
