"""Redaction of plain text: what is found, where else it is hidden, and how it comes back."""

import json
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hmmcore import Corpus, Dictionary, InputError, redact, train
from hmmcore.corpus import Sentence
from hmmcore.redaction.keys import Key


def hidden(text, **options):
    return [(span.text, span.label) for span in redact(text, **options).spans]


def not_people(text, **options):
    return [each for each in hidden(text, **options) if each[1] != "PER"]


@pytest.mark.parametrize(
    ("before", "secret", "after", "label"),
    [
        ("Ring ", "(415) 555-2671", " today.", "PHONE"),
        ("Ring ", "+44 20 7946 0958", ".", "PHONE"),
        ("It is ", "345-899-3560 ext. 45", ".", "PHONE"),
        ("Phone: ", "467 3395", "", "PHONE"),
        ("请打", "１３９ ２４６８ １３５７", "问一下。", "PHONE"),
        ("座机", "(010)6275-1234", "。", "PHONE"),
        ("他留了", "13924681357", "元旦再说。", "PHONE"),
        ("号码是", "幺三九二四六八幺三五七", "。", "NUMBER"),
        ("短信发到了", "139****1357", "。", "NUMBER"),
        ("号码为", "11010519491231002X", "，", "ID"),
        ("号码为", "110105 19491231 0021", "，", "ID"),
        ("身份证 ", "3301 0619 8503 1200 4x", "，", "ID"),
        ("号码为", "330106 19850312 004X", "，", "ID"),
        ("他拿出了", "E12345678", "。", "ID"),
        ("It is ", "853-37-1694", ".", "ID"),
        ("It is ", "QQ 12 34 56 C", ".", "ID"),
        ("MRN: ", "48213", ", seen today.", "ID"),
        ("I paid with ", "4111 1111 1111 1112", " twice.", "CARD"),
        ("转到", "6222-0212-3456-7890-123", "了。", "CARD"),
        ("The card ending in ", "4242", " failed.", "CARD"),
        ("Pay to ", "GB29 NWBK 6016 1331 9268 19", " by then.", "ACCOUNT"),
        ("Pay to ", "gb29nwbk60161331926819", ".", "ACCOUNT"),
        ("My account number is ", "77120", ".", "ACCOUNT"),
        ("他驾驶", "京A·12B45", "号轿车。", "PLATE"),
        ("一辆", "粤BD12345", "停着。", "PLATE"),
        ("The plate was ", "KLM 4821", ".", "PLATE"),
        ("It came from ", "10.0.3.7", ".", "IP"),
        ("It came from ", "2001:db8::8a2e:370:7334", ".", "IP"),
        ("Write to ", "o'neil.k+x@mail.example.co.uk", ".", "EMAIL"),
        ("Write to ", "kim [at] example [dot] org", ".", "EMAIL"),
        ("请发到", "ｌｉｌｙ８８＠ｑｑ．ｃｏｍ", "，谢谢。", "EMAIL"),
        ("Thanks ", "@night_owl77", "!", "HANDLE"),
        ("回复", "@爱吃鱼的猫", "：好的", "HANDLE"),
        ("加微信：", "night_owl77", "。", "HANDLE"),
        ("加QQ：", "583920", "。", "HANDLE"),
        ("See ", "https://www.linkedin.com/in/k-oyelaran-12", ".", "HANDLE"),
        ("She lives at ", "221B Baker Street, London NW1 6XE", " with a friend.", "ADDRESS"),
        ("Ship to:\n", "1600 N. Elm Ave., Apt 4B\nSpringfield, IL 62704", "\nThanks", "ADDRESS"),
        ("we met at ", "48 mill lane", " last week", "ADDRESS"),
        ("It is at ", "Hauptstraße 5, 10115 Berlin", ".", "ADDRESS"),
        ("It is at ", "14 rue de la Paix", ".", "ADDRESS"),
        ("Send it to ", "P.O. Box 4410", ". Thank you.", "ADDRESS"),
        ("他住在", "北京市朝阳区建国路88号3号楼2单元502室", "，很少出门。", "ADDRESS"),
        ("收货：", "广东省 深圳市 南山区 科苑路15号", "", "ADDRESS"),
        ("请寄到", "文三路 259 号昌地大厦", "。", "ADDRESS"),
        ("男，汉族，住", "河南省滑县留固镇东留固村", "。", "ADDRESS"),
        ("我家在", "阳光小区5栋301", "，你来吧。", "ADDRESS"),
    ],
)
def test_an_identifier_is_hidden_as_people_type_it(before, secret, after, label):
    assert not_people(before + secret + after) == [(secret, label)]


@pytest.mark.parametrize(
    "text",
    [
        "On 2024-03-01 at 09:30 it rose 12.5% to $1,250,000, from 1990-1995 levels.",
        "Some 1200000 people saw 3 ways to read pages 1020-1045 of version 2.4.1.",
        "In 2019 Wall Street fell. The ID card of 2020 costs 30 dollars. Meet @ 5.",
        "See https://example.org/guide for 5 things on the road.",
        "2023年3月5日，公司收入12345678元，增长15%，地铁2号线全长23000米。",
        "这条路3号开通，他的电话响了10分钟，账户里有5000元。",
    ],
)
def test_dates_amounts_and_plain_links_stay(text):
    assert not_people(text) == []


def test_a_person_has_one_stand_in_under_every_spelling():
    text = (
        "Margaret Okafor met Daniel Whitfield. OKAFOR signed, and Mr. Whitfield thanked Margaret. "
        "It is in okafor_notes, under M. Okafor, and at https://example.org/DanielWhitfield/cv"
    )
    done = redact(text)
    assert done.text == (
        "[PERSON 1] met [PERSON 2]. [PERSON 1] signed, and Mr. [PERSON 2] thanked [PERSON 1]. "
        "It is in [PERSON 1]_notes, under [PERSON 1], and at https://example.org/[PERSON 2]/cv"
    )
    assert done.key == {"[PERSON 1]": "Margaret Okafor", "[PERSON 2]": "Daniel Whitfield"}
    assert done.restore(done.text) == text
    assert all(text[span.start : span.end] == span.text for span in done.spans)


def test_a_chinese_person_is_hidden_by_surname_and_by_given_name():
    text = "记者采访了王振华。老王说，王总很忙，王先生也忙，振华最忙。王 振华去过三个国家。"
    done = redact(text)
    # The model may take the title for a part of the name, and it is then hidden too.
    assert done.text.replace("]先生", "]") == (
        "记者采访了[人名1]。[人名1]说，[人名1]很忙，[人名1]也忙，[人名1]最忙。[人名1]去过三个国家。"
    )
    assert done.restore(done.text) == text


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Pt: STONE, PEARL A  DOB 04/12/1956", ["STONE, PEARL A"]),
        ("审判长方可，书记员安然", ["方可", "安然"]),
        ("审　判　员　　高　山\n二〇二三年", ["高　山"]),
        ("被告人孙某某伙同吴某甲盗窃，被害人欧阳某报案。", ["孙某某", "吴某甲", "欧阳某"]),
    ],
)
def test_the_names_of_forms_and_judgments_are_hidden_whole(text, names):
    assert set(names) <= {name for name, label in hidden(text) if label == "PER"}


@pytest.mark.parametrize("rest", ["不同意退款。", "没签字。", "未付款。", "问什么时候发货。"])
@pytest.mark.parametrize("name", ["张伟", "王芳", "李明", "周杰"])
def test_the_word_after_a_name_is_left_to_say_what_it_said(name, rest):
    assert redact(name + rest).text == "[人名1]" + rest


def test_a_speaker_is_hidden_in_small_letters_too():
    assert "deshawn" not in redact("DESHAWN: Yes.\nGRACE: I told deshawn already.").text.lower()


def test_people_who_share_a_surname_stay_apart():
    done = redact("Anna Kowalski and Peter Kowalski spoke. It was Kowalski who left.")
    assert done.text == "[PERSON 1] and [PERSON 2] spoke. It was [PERSON 3] who left."


def test_a_name_that_is_also_a_word_is_not_followed_into_the_word():
    text = "Will Brown said that he will sell the brown car. We thanked Will and Brown."
    assert redact(text).text == (
        "[PERSON 1] said that he will sell the brown car. We thanked [PERSON 1] and [PERSON 1]."
    )


def test_a_name_is_hidden_inside_an_address_that_is_left_showing():
    done = redact("Margaret Okafor wrote from margaret.okafor@example.org.", show="email")
    assert done.text == "[PERSON 1] wrote from [PERSON 1]@example.org."


def test_texts_are_read_as_one():
    texts = [
        "It was signed by Margaret Okafor.",
        "",
        "okafor",
        "My number is 415-555-2671",
        "4155552671",
    ]
    done = redact(texts)
    assert done.text == [
        "It was signed by [PERSON 1].",
        "",
        "[PERSON 1]",
        "My number is [PHONE 1]",
        "[PHONE 1]",
    ]
    assert [span[:2] for span in done.spans[2]] == [(0, 6)]
    assert done.restore(done.text)[:3] == texts[:3]
    assert redact([]).text == []


def test_more_labels_are_hidden_if_asked():
    text = "Margaret Okafor joined Microsoft in Paris on 3 May 2020."
    assert redact(text, hide=["org", "LOC", "DATE"]).text == (
        "[PERSON 1] joined [ORG 1] in [PLACE 1] on [DATE 1]."
    )
    with pytest.raises(InputError, match="no label ORGG"):
        redact(text, hide="ORGG")


def test_keeping_a_person_keeps_their_surname_but_no_namesake():
    text = "Barack Obama met Michael Smith and Michael Jordan. Obama left, and Michael stayed."
    assert redact(text, keep=["barack obama", "Michael Jordan"]).text == (
        "Barack Obama met [PERSON 1] and Michael Jordan. Obama left, and [PERSON 1] stayed."
    )
    assert redact("Ask help@example.org", keep="help@example.org").spans == []


def test_the_entries_of_a_dictionary_are_hidden_with_or_without_a_label():
    dictionary = Dictionary(["Project Falcon", "蓝鲸计划 20", "阿司匹林\tDRUG"])
    done = redact(
        "PROJECT FALCON就是蓝鲸计划，与阿司匹林无关。Project Falcon已经结束。",
        dictionary=dictionary,
    )
    assert done.text == "[词语1]就是[词语2]，与[DRUG1]无关。[词语1]已经结束。"


def test_labels_that_restoring_cannot_tell_apart_share_their_numbers():
    dictionary = Dictionary(["Falcon\torg", "Heron\t机构", "Osprey\tORG"])
    done = redact("Falcon, Heron and Osprey", dictionary=dictionary)
    assert done.text == "[ORG 1], [ORG 2] and [ORG 3]"


def test_a_users_model_reads_beside_the_built_in_ones():
    sentences = [
        Sentence(["took", drug, "."], [(1, 2, "DRUG")]) for drug in ["aspirin", "statin"] * 9
    ]
    model = train(Corpus.from_sentences("entities", sentences))
    done = redact("Margaret Okafor took aspirin.", model=model, hide="DRUG")
    assert "[PERSON 1]" in done.text and "aspirin" not in done.text


def test_more_care_hides_no_less():
    text = "昨天小敏和阿宝去找海棠玩，石头也来了，大家都说高兴。Thx dp, and tell Cloud or darin."
    covered = [
        {at for span in redact(text, care=care).spans for at in range(span.start, span.end)}
        for care in ("low", "normal", "high")
    ]
    assert covered[0] <= covered[1] <= covered[2] and covered[0] < covered[2]


def test_blacking_out_leaves_neither_a_key_nor_a_length():
    done = redact("Margaret Okafor rang Li Na.", black_out=True)
    assert (done.text, done.key) == ("████ rang ████.", {})


@pytest.mark.parametrize(
    "typed",
    [
        *("[PERSON 1]", "[person 1]", "[Person_1]", "[PERSON1]", "[ PERSON  1 ]", "PERSON 1"),
        *("Person-1", "<PERSON 1>", "{PERSON 1}", "(PERSON 1)", "【PERSON １】", r"\[PERSON\_1\]"),
        *("[人名1]", "（人名 1）"),
    ],
)
def test_a_stand_in_is_restored_however_it_is_retyped(typed):
    done = redact("Margaret Okafor rang. Okafor left.")
    assert done.restore(f"Dear **{typed}**, hello") == "Dear **Margaret Okafor**, hello"


def test_only_the_keys_stand_ins_are_restored():
    done = redact("Margaret Okafor rang.")
    untouched = "[PERSON 12] and [PHONE 1] asked salesperson 1."
    assert done.restore(untouched) == untouched
    assert done.key.unknown_in(untouched) == ["[PERSON 12]"]
    assert done.restore("Person 1 (Person 1)") == "Margaret Okafor (Margaret Okafor)"


def test_a_stand_in_that_the_text_already_has_is_not_used_again():
    text = "The form says [PERSON 1], and Margaret Okafor is person 2."
    done = redact(text, keep="PERSON")
    assert done.key == {"[PERSON 3]": "Margaret Okafor"}
    assert done.restore(done.text) == text


def test_an_earlier_key_keeps_its_stand_ins():
    first = redact("Margaret Okafor rang.")
    second = redact("Daniel Whitfield answered Margaret Okafor.", key=first.key)
    assert second.text == "[PERSON 2] answered [PERSON 1]."
    assert len(first.key) == 1


def test_a_key_outlives_its_process_and_is_in_no_log():
    text = "Margaret Okafor rang. Okafor left."
    done = redact(text)
    assert "Okafor" not in repr(done)
    for key in Key.from_json(done.key.to_json()), pickle.loads(pickle.dumps(done.key)):
        assert key.restore(done.text) == text
    broken = done.key.to_dict() | {"names": {"[PERSON 1]": 3}}
    for content in "", "[]", "{}", b"\xff", json.dumps(broken):
        with pytest.raises(InputError, match="not a key"):
            Key.from_json(content)


PIECES = [
    *(
        "王振华",
        "老王",
        "李娜",
        "说",
        "的",
        "Margaret Okafor",
        "Okafor",
        "OKAFOR",
        " said ",
        " ",
        "\n",
    ),
    *("\n\n", "。", ".", "[", "]", "(", ")", "1", "PERSON", "人名", "\\", "13924681357", "a@b.org"),
    *("12 Mill Lane", "建国路88号", "é", "e\u0301", "😀", "\r\n", "@", "-", "\ud800"),
]


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_comes_back_as_it_was(text):
    done = redact(text)
    assert done.restore(done.text) == text
    edges = [edge for span in done.spans for edge in span[:2]]
    assert edges == sorted(edges)
    assert all(span.text == text[span.start : span.end] != "" for span in done.spans)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("老同学王小明推荐的，三月买的", ["老同学", "三月"]),
        ("1.王小明 2.李雷 3韩梅梅", [" 3"]),
        ("钱晓岚起诉。钱女士称高某未还款。", ["称"]),
        ("Dmitri Volkonsky hired me. Volkonsky's wife rang. The Volkonskys were kind.", ["'s"]),
    ],
)
def test_a_title_a_month_or_a_little_word_is_no_part_of_a_name(text, left):
    redacted = redact(text).text
    assert redacted != text and all(word in redacted for word in left)
