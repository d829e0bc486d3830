"""What the demo page opens on, and offers one click away."""

from typing import NamedTuple

from hmmcore.errors import Message
from hmmcore.model import Model
from hmmcore.model.loading import TRAINED


class Example(NamedTuple):
    title: Message
    task: str
    text: str
    model: str = ""


_OF_ANY_EDITION = {
    "words": Example(
        Message("Chinese words"),
        "words",
        "我们走过南京市长江大桥，讨论研究生命起源的方法，他说的确实在理。",
    ),
    "ambiguous": Example(
        Message("Ambiguous sentences"),
        "words",
        "结婚的和尚未结婚的都来了。\n乒乓球拍卖完了。\n他说的确实在理。",
    ),
    "chinese": Example(
        Message("Chinese news"),
        "entities",
        "2024年3月5日下午3点，清华大学教授李明在上海宣布，"
        "中国科学院将投入2000万元，在云南建设植物园。",
    ),
    "english": Example(
        Message("English news"),
        "entities",
        "Apple was founded by Steve Jobs in Cupertino. On 5 March 2024, Angela Merkel told "
        "the European Commission that Germany would pay $1.2 million for 40 hectares near Berlin.",
    ),
    "classical": Example(
        Message("Classical Chinese"),
        "entities",
        "贞观三年，太宗以房玄龄为尚书左仆射，诏李靖出定襄，击突厥。靖少好《孙子》，时人异之。",
        "zh-classical",
    ),
    "resume": Example(
        Message("A résumé"),
        "entities",
        "王晓华，女，汉族，中国国籍，硕士研究生学历，高级工程师，现任华东电力有限公司副总经理。",
        "zh-resume",
    ),
}
EXAMPLES = {key: each for key, each in _OF_ANY_EDITION.items() if each.model in ("", *TRAINED)}


def example_for(model: Model) -> str:
    """Returns a text on which the model has something to show."""
    for example in EXAMPLES.values():
        if example.model == model.name.removesuffix("-textbook"):
            return example.text
    if model.choose(EXAMPLES["english"].text).language == "en":
        return EXAMPLES["english"].text
    return EXAMPLES["chinese" if model.task == "entities" else "words"].text
