"""`hmmcore.jieba` against the arguments, types and meanings of jieba 0.42.1."""

import io
import pickle
from types import GeneratorType

import pytest

import hmmcore.jieba as jieba
from hmmcore.errors import InputError
from hmmcore.jieba import analyse, posseg
from hmmcore.jieba.posseg import pair
from hmmcore.jieba.text_rank import text_rank

PANDAS = "熊猫是中国的动物。熊猫吃竹子，熊猫喜欢竹子。"


@pytest.fixture
def own():
    return jieba.Tokenizer()


def test_cuts_are_generators_or_lists_and_take_bytes():
    text = "他来到了北京"
    for cut in jieba.cut, jieba.cut_for_search, jieba.tokenize, posseg.cut:
        assert isinstance(cut(text), GeneratorType)
    assert jieba.lcut(text) == jieba.lcut(text.encode("gbk")) == ["他", "来到", "了", "北京"]
    assert jieba.lcut("") == jieba.lcut("", True) == posseg.lcut("") == []
    with pytest.raises(ValueError, match="str"):
        list(jieba.tokenize(text.encode()))


@pytest.mark.parametrize("cut", [jieba.lcut, jieba.lcut_for_search])
def test_each_space_stands_alone(cut):
    assert cut("北京  上海\r\n\n") == ["北京", " ", " ", "上海", "\r\n", "\n"]


def test_search_mode_puts_inner_words_first_with_their_offsets():
    found = list(jieba.tokenize("在 科学院", mode="search"))
    assert found == [("在", 0, 1), (" ", 1, 2), ("科学", 2, 4), ("学院", 3, 5), ("科学院", 2, 5)]
    assert jieba.lcut_for_search("科学院") == ["科学", "学院", "科学院"]


def test_full_mode_lists_every_known_word(own):
    assert own.lcut("在科学院，GPU", cut_all=True) == ["在", "科学", "科学院", "学院", "，", "GPU"]
    own.del_word("学院")
    own.add_word("在科")
    assert own.lcut("在科学院", True) == ["在科", "科学", "科学院"]
    assert "学院" not in own.lcut_for_search("到科学院")


def test_without_the_hmm_no_word_is_guessed(own):
    assert own.lcut("记者王犇淼说") == ["记者", "王犇淼", "说"]
    assert own.lcut("记者王犇淼说", HMM=False) == ["记者", "王", "犇", "淼", "说"]
    own.add_word("王犇淼")
    assert "王犇淼" in own.lcut("记者王犇淼说", HMM=False)


def test_words_are_added_and_removed_in_one_tokenizer_only(own):
    assert own.suggest_freq("北京天气") > 0
    assert own.lcut("北京天气") == ["北京", "天气"]
    own.suggest_freq("北京天气", tune=True)
    assert own.lcut("北京天气") == ["北京天气"]
    assert jieba.lcut("北京天气") == ["北京", "天气"]
    own.del_word("北京天气")
    own.suggest_freq(("天", "气"), True)
    assert own.lcut("北京天气") == ["北京", "天", "气"]
    assert own.FREQ["天气"] == 0 < jieba.get_FREQ("天气")


def test_added_and_deleted_words_are_soft(own):
    own.add_word("美的")
    own.add_word("长" * 300)
    own.del_word("大学")
    assert own.lcut("这是完美的结局")[-3:] == ["完美", "的", "结局"]
    assert "美的" in own.lcut("我买了美的空调")
    assert "大学生" in own.lcut("他是大学生")


@pytest.mark.parametrize("parts", [["大学", "生"], ["大", "学生"]])
def test_a_suggested_cut_falls_where_it_is_asked_for(own, parts):
    assert own.suggest_freq(parts, True) == 0
    assert own.lcut("大学生") == parts


def test_common_compounds_are_joined_among_many_added_words(own):
    for word in "解决方案", "数据挖掘", *(f"术语{chr(0x4E00 + n)}" for n in range(10_000)):
        own.add_word(word)
    assert own.lcut("数据挖掘的解决方案") == ["数据挖掘", "的", "解决方案"]


def test_a_users_dictionary_is_read_from_a_path_or_a_file(tmp_path):
    lines = "\ufeff北京天气 3 weather\r\n\r\n很好看 adj\n他来了\n"
    (path := tmp_path / "words.txt").write_text(lines, encoding="utf-8")
    for source in path, str(path), io.StringIO(lines), io.BytesIO(lines.encode()):
        tagger = posseg.POSTokenizer()
        tagger.load_userdict(source)
        found = tagger.lcut("北京天气，很好看，他来了")[::2]
        assert found[:2] == [pair("北京天气", "weather"), pair("很好看", "adj")]
        assert found[2].word == "他来了"


def test_a_main_dictionary_replaces_the_added_words(own, tmp_path):
    (path := tmp_path / "dict.txt").write_text("北京天气 30 n\n", encoding="utf-8")
    own.add_word("上海天气")
    own.set_dictionary(path)
    assert own.lcut("北京天气，上海天气") == ["北京天气", "，", "上海", "天气"]
    assert jieba.Tokenizer(path).lcut("北京天气") == ["北京天气"]
    with pytest.raises(FileNotFoundError):
        own.set_dictionary(tmp_path / "none.txt")


def test_tags_have_jiebas_names():
    found = "/".join(flag for _, flag in posseg.cut("我的朋友买了 3 个iPhone。"))
    assert found == "r/uj/n/v/ul/x/m/x/q/eng/x"
    first = posseg.lcut("北京")[0]
    assert (str(first), repr(first)) == ("北京/ns", "pair('北京', 'ns')")
    assert pickle.loads(pickle.dumps(first)) == first
    first.flag = "place"
    assert {first, *posseg.lcut("北京")} == {pair("北京", "place"), pair("北京", "ns")}


def test_tags_stay_with_their_words_past_any_whitespace():
    spaces = "".join(filter(str.isspace, map(chr, range(0x3001))))
    found = posseg.lcut(f"{spaces}我{spaces}爱\0北京\u200b\U000e0001")
    assert [tuple(p) for p in found if p.word in ("我", "爱")] == [("我", "r"), ("爱", "v")]
    assert {p.flag for p in found if p.word.isspace()} == {"x"}


@pytest.mark.parametrize("extract", [analyse.extract_tags, analyse.textrank])
def test_keywords_come_in_each_shape(extract):
    assert extract(PANDAS, topK=1) == ["熊猫"]
    assert len(extract(PANDAS, topK=None)) > 3
    assert extract(PANDAS, 1, False, ["n"], True) == [pair("熊猫", "n")]
    assert "中国" not in extract(PANDAS, allowPOS=("n", "v"))
    ((word, weight),) = extract(PANDAS, 1, withWeight=True)
    assert (word, type(weight)) == ("熊猫", float)
    assert extract("") == []


def test_own_idf_and_stop_words(tmp_path):
    (idf := tmp_path / "idf.txt").write_text("熊猫 1\n中国 12\n别的 2\n", encoding="utf-8")
    (stop := tmp_path / "stop.txt").write_text("喜欢\n", encoding="utf-8")
    extractor = analyse.TFIDF(idf)
    assert "喜欢" in extractor.extract_tags(PANDAS)
    extractor.set_stop_words(stop)
    extractor.stop_words.add("动物")
    expected = [("中国", 12 / 6), ("竹子", 2 * 2 / 6), ("熊猫", 3 / 6)]
    assert extractor.extract_tags(PANDAS, withWeight=True) == expected
    with pytest.raises(InputError, match="Line 1"):
        extractor.set_idf_path(stop)


def test_text_rank_solves_its_equation():
    # A star: hub = 0.15 + 0.85 × 2 × leaf, and leaf = 0.15 + 0.85 × hub / 2.
    hub = (0.15 + 0.85 * 0.3) / (1 - 0.85**2)
    leaf = 0.15 + 0.85 * hub / 2
    scaled = (leaf - leaf / 10) / (hub - leaf / 10)
    ranks = text_rank(["a", "hub", "b", None, "alone"], span=2)
    assert ranks == pytest.approx({"a": scaled, "hub": 1, "b": scaled}, abs=1e-3)


def test_the_harmless_calls():
    jieba.setLogLevel(60)
    jieba.initialize()
    jieba.enable_parallel(4)
    jieba.enable_paddle()
    assert jieba.lcut("北京", use_paddle=True) == ["北京"]
    jieba.disable_parallel()


def test_a_subclass_that_drops_words_gets_the_tags_of_the_rest():
    class Choosy(jieba.Tokenizer):
        def lcut(self, *arguments):
            return [word for word in super().lcut(*arguments) if not word.isascii()]

    assert posseg.POSTokenizer(Choosy()).lcut("iPhone 在北京") == posseg.lcut("在北京")


def test_a_tokenizer_can_be_given_another_model(own):
    assert "王小明" in own.lcut("记者王小明来了")
    own.model = own.model.with_names(False)
    assert "小明" in own.lcut("记者王小明来了")


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
@pytest.mark.parametrize("text", ["学校", "小写", "学", "模式", "联通", "一", "去学校 ok", "北京"])
def test_short_bytes_are_read_in_either_encoding(text, encoding):
    assert "".join(jieba.lcut(text.encode(encoding))) == text


@pytest.mark.parametrize("text", ["café", "25°", "мама", "Łódź", "αβ", "“a”", "€5", "안녕"])
def test_other_scripts_stay_utf8(text):
    assert jieba.strdecode(text.encode()) == text


def test_the_dictionary_file_and_the_table_of_tags_list_the_models_words(own):
    lines = {w: rest for w, *rest in (line.decode().split(" ") for line in own.get_dict_file())}
    assert lines["北京"] == [str(jieba.get_FREQ("北京")), "ns\n"]
    tagger = posseg.POSTokenizer(own)
    assert (tagger.word_tag_tab["北京"], tagger.word_tag_tab["的"]) == ("ns", "uj")
    tagger.word_tag_tab["北京"] = "city"
    assert tagger.lcut("去北京")[1] == pair("北京", "city")
    assert posseg.dt.word_tag_tab["北京"] == "ns"


def test_the_table_of_idf_gives_the_weights_and_takes_changes():
    tfidf = analyse.TFIDF()
    assert tfidf.extract_tags("熊猫", withWeight=True) == [
        ("熊猫", pytest.approx(tfidf.idf_freq["熊猫"]))
    ]
    assert tfidf.extract_tags("qzxj", withWeight=True) == [
        ("qzxj", pytest.approx(tfidf.median_idf))
    ]
    tfidf.idf_freq["中国"] = 1000
    assert tfidf.extract_tags(PANDAS, 2) == ["中国", analyse.extract_tags(PANDAS, 1)[0]]
