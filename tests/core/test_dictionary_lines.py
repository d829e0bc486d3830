import pytest

import hmmcore
from hmmcore.dictionary.entries import entry_line, read_entries
from hmmcore.errors import InputError


def read(*lines):
    """Each entry as (word, frequency, tag, label)."""
    entries = read_entries(lines, 100)
    return [
        (word, frequency, entries.tags.get(index), entries.labels.get(index))
        for index, (word, frequency) in enumerate(
            zip(entries.words, entries.frequencies, strict=True)
        )
    ]


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        ("石墨烯电池 product", ("石墨烯电池", 0, "product", None)),
        ("北京大学 ntu", ("北京大学", 0, "ntu", None)),
        ("北京大学\tntu", ("北京大学", 0, "ntu", None)),
        ("卡拉OK 5 brand", ("卡拉OK", 5, "brand", None)),
        ("Open Door认证 2000", ("Open Door认证", 2000, None, None)),
        ("Edu Trust 20 nz", ("Edu Trust", 20, "nz", None)),
        ("云计算 nz 1000", ("云计算", 1000, "nz", None)),
        ("云计算，５，n", ("云计算", 5, "n", None)),
        ("云计算\t5 n", ("云计算", 5, "n", None)),
        ('云计算,"1,200",,', ("云计算", 1200, None, None)),
        ("云计算\t#DIV/0!\tn", ("云计算", 0, "n", None)),
        ("云计算/n", ("云计算", 0, "n", None)),
        ("云计算 5 n  # a note", ("云计算", 5, "n", None)),
        ("北京 5 NR", ("北京", 5, "NR", None)),
        ("黛玉 312 PER", ("黛玉", 312, None, "PER")),
        ("黛玉 312 per", ("黛玉", 312, None, "PER")),
        ("Boeing 747 ORG", ("Boeing 747", 0, None, "ORG")),
        ("人参养荣丸 DRUG", ("人参养荣丸", 0, None, "DRUG")),
        ("冷香丸 MEDICINE", ("冷香丸", 0, None, "MEDICINE")),
        ("aspirin MEDICINE", ("aspirin", 0, None, "MEDICINE")),
        ("aspirin,drug", ("aspirin", 0, None, "drug")),
        ("Ann Lee\tPerson Name", ("Ann Lee", 0, None, "Person Name")),
        ('"Lee, Ann",PER', ("Lee, Ann", 0, None, "PER")),
        ("\t冷香丸\t药品", ("冷香丸", 0, None, "药品")),
    ],
)
def test_the_fields_of_a_line(line, entry):
    assert read(line) == [entry]


@pytest.mark.parametrize(
    "ending",
    [
        " org",
        " Org",
        "/ORG",
        "\torg",
        ",org",
        ";ORG",
        "，ORG",
        "：ORG",
        "（ORG）",
        "\u3000ORG",
        " 机构",
    ],
)
def test_a_label_as_people_type_it(ending):
    assert read("大观园" + ending) == [("大观园", 0, None, "ORG")]


@pytest.mark.parametrize(
    "line",
    [
        *["Apple TV", "TCP/IP", "米/s", "世贸组织(WTO)", "小米 14 Pro", "iPhone 15 Pro", "as per"],
        *["Lee, Ann", "word count", "前事不忘，后事之师", "N,N-二甲基甲酰胺", "卡拉 OK", "#话题"],
    ],
)
def test_what_only_looks_like_a_field_is_part_of_the_entry(line):
    assert read(line) == [(line, 0, None, None)]


def test_a_bar_of_either_width_forces_a_cut():
    entries = read_entries(["黛｜玉", "中 | 将"], 9)
    assert (entries.words, entries.bars) == (["黛玉", "中将"], [(0, 1), (1, 1)])


@pytest.mark.parametrize(
    "lines",
    [
        ["sep=,", "word,label", "冷香丸,药品", "黛玉,PER"],
        ["\ufeff词语\t类别\t备注", "冷香丸\t药品\t第七回", "黛玉\tPER"],
        ['"Type";"Term"', '"药品";"冷香丸"', ";", '"PER";"黛玉"'],
        [",term,label", "0,冷香丸,药品", "黛玉 PER"],
        ["词语 类别", "冷香丸\t药品", "黛玉 人名"],
    ],
)
def test_a_header_names_the_columns(lines):
    assert read(*lines) == [("冷香丸", 0, None, "药品"), ("黛玉", 0, None, "PER")]


@pytest.mark.parametrize("separator", ", ")
def test_a_chinese_label_shows_by_coming_again(separator):
    rows = [("冷香丸", "药品"), ("养荣丸", "药品"), ("咳嗽", "症状")]
    assert read(*map(separator.join, rows)) == [(word, 0, None, label) for word, label in rows]


@pytest.mark.parametrize(
    "line",
    [
        '冷香丸,"one',
        "北京,上海",
        "北京 上海",
        "北京,上海,广州",
        "云计算 5 n 备注",
        "云计算 -5",
        "PER 黛玉",
        "甲\tA\tB",
    ],
)
def test_a_line_that_cannot_be_read_is_named(line):
    with pytest.raises(InputError, match="Line 2 "):
        read("云计算", line)


def test_a_list_on_one_line_is_not_taken_for_one_entry():
    with pytest.raises(InputError, match=r"Line 1 .* list"):
        read("北京、上海、广州")


@pytest.mark.parametrize("word", ["黛玉", "a|b", "Watch 9", 'the "A" team', "# x", "PER", "词语"])
@pytest.mark.parametrize(("frequency", "label"), [(None, None), (3, None), (1234567, "person")])
def test_a_written_line_reads_back(word, frequency, label):
    assert read(entry_line(word, frequency, label)) == [(word, frequency or 0, None, label)]


def test_an_entry_with_a_space_and_a_frequency_is_one_word():
    entries = hmmcore.Dictionary(["Blue Sky计划 2000"])
    assert "Blue Sky计划" in hmmcore.load("zh-words").cut("参加了Blue Sky计划的学生", entries)


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_of_findings_is_read_as_findings(separator):
    rows = "text,label,count,confidence,weight\r\n宝玉,PER,38,0.99,4.5\r\n".replace(",", separator)
    found = hmmcore.Dictionary.read(rows.encode("utf-8-sig")).findings
    assert [tuple(finding) for finding in found] == [("宝玉", "PER", 38, 0.99, 4.5)]
