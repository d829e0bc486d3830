"""Made-up corpora of any size, different for each seed."""

import random

WORDS = "我们 今天 学习 自然 语言 处理 北京 大学 的 学生 喜欢 在 图书馆 看 书 老师 很 忙".split()  # noqa: SIM905
NAMES = {"PER": ["王小明", "李华", "张伟"], "LOC": ["北京", "南京", "黑龙江"]}


def words_corpus(sentences=60, seed=0):
    rng = random.Random(seed)
    lines = (" ".join([*rng.choices(WORDS, k=rng.randint(4, 9)), "。"]) for _ in range(sentences))
    return "\n".join(lines).encode()


def entities_corpus(sentences=200, seed=0, noise=0.2):
    """With `noise`, some names get the other type or none, so that a model makes errors."""
    rng = random.Random(seed)
    rows = []
    for _ in range(sentences):
        for label, names in NAMES.items():
            given = rng.choice([*NAMES, None]) if rng.random() < noise else label
            for position, character in enumerate(rng.choice(names)):
                prefix = "I" if position else "B"
                rows.append(f"{character} {prefix}-{given}" if given else f"{character} O")
            rows += [f"{character} O" for character in "".join(rng.choices(WORDS[-8:], k=3))]
        rows.append("")
    return "\n".join(rows).encode()
