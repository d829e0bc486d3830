"""`hmmcore.jieba.install()`, under programs that import jieba."""

import importlib
import sys

import pytest

import hmmcore.jieba

TEXT = "熊猫是中国的动物。熊猫吃竹子，熊猫喜欢竹子。"


@pytest.fixture(autouse=True)
def installed():
    def named():
        return [name for name in sys.modules if name.partition(".")[0] == "jieba"]

    before = {name: sys.modules[name] for name in named()}
    hmmcore.jieba.install()
    yield
    for name in named():
        del sys.modules[name]
    sys.modules.update(before)


def test_each_module_is_ours_and_is_there_once():
    hmmcore.jieba.install()
    import jieba.analyse
    import jieba.posseg as pseg
    from jieba.analyse.tfidf import TFIDF

    assert (jieba, pseg) == (hmmcore.jieba, hmmcore.jieba.posseg)
    assert pseg.dt.tokenizer is jieba.dt
    assert jieba.analyse is importlib.import_module("hmmcore.jieba.analyse")
    assert jieba.analyse.tfidf(TEXT, 1) == TFIDF().extract_tags(TEXT, 1) == ["熊猫"]


@pytest.mark.examples
def test_sphinx_indexes_chinese(tmp_path):
    from sphinx.cmd.build import build_main

    (tmp_path / "conf.py").write_text("language = 'zh_CN'")
    (tmp_path / "index.rst").write_text(f"动物\n====\n\n{TEXT}\n", encoding="utf-8")
    assert build_main(["-q", str(tmp_path), str(tmp_path / "html")]) == 0
    assert sys.modules["sphinx.search.zh"].cut_for_search == hmmcore.jieba.cut_for_search
    assert '"竹子"'.encode("unicode-escape") in (tmp_path / "html/searchindex.js").read_bytes()


@pytest.mark.examples
def test_textrank4zh_ranks_words():
    from textrank4zh import Segmentation, TextRank4Keyword

    ranker = TextRank4Keyword()
    ranker.analyze(TEXT)
    assert Segmentation.pseg is hmmcore.jieba.posseg
    assert ranker.get_keywords(1)[0].word == "熊猫"


@pytest.mark.examples
def test_spacy_cuts_with_it():
    import spacy

    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": {"segmenter": "jieba"}}})
    assert nlp.tokenizer.jieba_seg is hmmcore.jieba
    assert [token.text for token in nlp("他来到了北京")] == ["他", "来到", "了", "北京"]


@pytest.mark.examples
def test_whoosh_finds_and_highlights_a_word_in_a_stored_index(tmp_path):
    from jieba.analyse.analyzer import ChineseAnalyzer
    from whoosh import fields, index, qparser

    schema = fields.Schema(body=fields.TEXT(stored=True, analyzer=ChineseAnalyzer()))
    with index.create_in(tmp_path, schema).writer() as writer:
        writer.add_document(body=TEXT)
        writer.add_document(body="他来到了北京")
    with index.open_dir(tmp_path).searcher() as searcher:
        (hit,) = searcher.search(qparser.QueryParser("body", searcher.schema).parse("竹子"))
        assert ">竹子</b>" in hit.highlights("body")
