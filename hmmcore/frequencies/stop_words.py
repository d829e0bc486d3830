"""Words that say nothing of a topic or of an opinion. So 好, 差 and 喜欢 are not among them."""

from collections.abc import Iterable
from os import PathLike

STOP_WORDS: tuple[str, ...] = tuple(
    """
    的 地 得 之 所 了 着 过 等 等等 们 第 似的 的话 而已 罢了 来说 来看 而言
    啊 呀 吧 吗 嘛 呢 啦 哦 喔 噢 哈 嗯 哎 唉 呵 哇 哟 咯 喽 呗 么 哈哈 呵呵 矣 乎 焉 哉 者 罢
    我 你 您 他 她 它 咱 俺 我们 你们 他们 她们 它们 咱们 自己 本人 大家 别人 人家 彼此 谁 啥 咋
    这 那 哪 此 其 该 每 各 某 另 何 这个 那个 哪个 这些 那些 哪些 这样 那样 这么 那么 这里 那里
    哪里 这儿 那儿 哪儿 这边 那边 这种 那种 这次 那次 这时 那时 这般 如此 什么 甚么 怎么 怎样
    怎么样 什么样 为什么 为何 如何 多少 其中 其他 其它 其余 别的 有的 有些 某些 每个 各种 各个
    任何 所有 一切
    和 与 及 跟 同 或 而 且 并 但 却 则 即 若 因 虽 以及 或者 或是 而且 并且 而是 但是 可是 不过
    然而 然后 因为 由于 所以 因此 因而 于是 如果 要是 假如 虽然 虽说 尽管 即使 就算 哪怕 无论 不论
    不管 只要 只有 除非 既然 否则 不然 不但 不仅 何况 况且 甚至 至于 另外 此外 总之 从而 同时 比如
    例如
    在 于 从 自 向 往 对 把 被 将 给 让 叫 使 为 以 由 按 比 当 对于 关于 通过 根据 按照 为了 除了
    随着 作为
    上 下 中 里 内 外 前 后 时 之前 之后 以前 以后 之间 之中 以上 以下 以来 里面 上面 下面 时候
    不 没 未 无 非 别 也 都 就 还 又 再 才 只 仅 很 太 更 最 挺 蛮 较 已 曾 正 便 亦 乃 皆 倒 总
    已经 曾经 正在 一直 一定 一起 还是 就是 只是 不是 也是 都是 真是 总是 还有 非常 十分 比较 更加
    其实 真的 实在 确实 当然 原来 本来 也许 或许 大概 几乎 好像 似乎 到底 究竟 反正 仍然 依然 现在
    如今 后来
    是 有 没有 要 会 能 可 可以 可能 能够 应该 应 不能 不会 不要 不用 只能 来 去 到 说 做 起来 出来
    下来 过来 进行 觉得 知道 东西
    一 二 两 三 几 个 些 种 次 位 件 点 多 一个 一种 一些 一下 一点 一点儿 一样 一次 几个 两个 有点
    有点儿 很多 许多
    a about after again all also am an and any are as at be because been before being between both
    but by can could did do does during each for from had has have he her here him his how i if in
    into is it its just may me might more most must my no nor not of off on one only or other our
    out over said she should so some such than that the their them then there these they this
    those through to too under up us very was we were what when where which while who whom why
    will with would you your
    """.split()  # noqa: SIM905
)


def listed_words(text: str) -> list[str]:
    """A line is one entry, and so is each of its parts between spaces or commas."""
    lines = filter(None, map(str.strip, text.splitlines()))
    return list(dict.fromkeys(word for line in lines for word in (line, *_parts(line))))


def read_stop_words(*files: str | PathLike[str] | bytes) -> list[str]:
    """Read stop words from text files or workbooks, each given as a path or as bytes."""
    from hmmcore.documents.lists import list_text, only_words

    return listed_words("\n".join(map(only_words, map(list_text, files))))


def _parts(line: str) -> Iterable[str]:
    return line.translate(dict.fromkeys(map(ord, ',，、;；"'), " ")).split()
