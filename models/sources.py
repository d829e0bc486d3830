"""The list of sources in `sources.toml`, and the recipes' only way to their files.

In a checkout, `python -m models.sources` writes the pages that show the list.
"""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import distribution
from pathlib import Path

from hmmcore.model.editions import MODELS


@dataclass(frozen=True)
class Source:
    """A source is a corpus, a lexicon or a teacher. `sources.toml` explains each field."""

    name: str
    what: str
    published: Sequence[str]
    terms: str
    commercial: bool
    cut: str
    trains: Sequence[str]
    third_party: bool = False
    package: str = ""
    learned_from: str = ""
    files: Mapping[str, str] = field(default_factory=dict)
    scored: Mapping[str, str] = field(default_factory=dict)

    def is_in(self, edition: str) -> bool:
        """The open edition has only the sources that allow commercial use."""
        return self.commercial or edition == "research"


_LISTED = tomllib.loads(Path(__file__).with_name("sources.toml").read_text("utf-8"))
SOURCES = {name: Source(name, **fields) for name, fields in _LISTED.items()}


@dataclass(frozen=True)
class Corpora:
    """The folder of corpora as a recipe sees it: only the listed files of one edition.

    `corpora / "gsd/simplified_train.iob2"` is that file's path, once its checksum is found right.
    """

    folder: Path
    edition: str = "research"

    def __truediv__(self, path: str) -> Path:
        """The path of a file, or of a folder whose files are then all checked."""
        found = _listed_under(path)
        if not found:
            raise ValueError(f"{path} is not listed for training in sources.toml.")
        for file, source in found.items():
            self._check(source, file, self.folder)
        return self.folder / path

    def allows(self, path: str) -> bool:
        """Whether a recipe may read this file or folder, or the source of this name."""
        sources = [SOURCES[path]] if path in SOURCES else _listed_under(path).values()
        return bool(sources) and all(source.is_in(self.edition) for source in sources)

    def require(self, name: str, folder: Path | None = None) -> None:
        """Checks an installed package, or a teacher whose files are in `folder`."""
        source = SOURCES[name]
        installed = folder or Path(str(distribution(source.package.split("==")[0]).locate_file("")))
        for file in source.files:
            self._check(source, file, installed)

    def _check(self, source: Source, file: str, folder: Path) -> None:
        if not source.is_in(self.edition):
            raise ValueError(f"The open edition cannot learn from {source.name}: {source.terms}.")
        check_file(folder / file, source.files[file])


def check_file(file: Path, checksum: str) -> None:
    with file.open("rb") as content:
        if hashlib.file_digest(content, "sha256").hexdigest() != checksum:
            raise ValueError(f"{file} differs from the one in sources.toml.")


def _listed_under(path: str) -> dict[str, Source]:
    return {
        file: source
        for source in SOURCES.values()
        for file in source.files
        if Path(file).is_relative_to(path)
    }


def pages() -> dict[Path, str]:
    """Gives the manual's page of sources and the open edition's notice, by their paths."""
    here = Path(__file__).parent
    lacked = set(MODELS["research"]) - set(MODELS["open"])
    shipped = [
        replace(source, trains=trains)
        for source in SOURCES.values()
        if source.is_in("open") and (trains := [m for m in source.trains if m not in lacked])
    ]
    return {
        here.parent / "docs/sources.md": _linked(_PAGE + _table(SOURCES.values())),
        here / "open/NOTICE.md": _linked(_NOTICE + _table(shipped)),
    }


def _linked(page: str) -> str:
    """Makes a link of each licence's name. The addresses stand once, at the end."""
    page = re.sub(rf"\b({'|'.join(map(re.escape, _LICENCES))})\b", r"[\1]", page)
    used = (f"[{name}]: {url}\n" for name, url in _LICENCES.items() if f"[{name}]" in page)
    return f"{page}\n{''.join(used)}"


def _table(sources: Iterable[Source]) -> str:
    return _HEADING + "".join(f"| {' | '.join(_cells(source))} |\n" for source in sources)


def _cells(source: Source) -> list[str]:
    learned = f" It learned from {source.learned_from}." if source.learned_from else ""
    return [
        f"`{source.name}`",
        f"{source.what}.{learned}",
        ", ".join(f"[{url.split('/', 3)[3]}]({url})" for url in source.published)
        + (", a third party's copy" if source.third_party else ""),
        source.terms,
        "yes" if source.commercial else "no",
        source.cut,
        ", ".join(source.trains) or "none",
    ]


# A name comes before any shorter one that it begins with.
_LICENCES = {
    "CC BY-NC-SA 4.0": "https://creativecommons.org/licenses/by-nc-sa/4.0/",
    "CC BY-SA 4.0": "https://creativecommons.org/licenses/by-sa/4.0/",
    "CC BY-SA 3.0": "https://creativecommons.org/licenses/by-sa/3.0/",
    "CC BY 4.0": "https://creativecommons.org/licenses/by/4.0/",
    "CC BY-SA": "https://creativecommons.org/licenses/",
    "CC BY": "https://creativecommons.org/licenses/",
    "CC0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "Apache 2.0": "https://www.apache.org/licenses/LICENSE-2.0",
    "MIT": "https://opensource.org/license/mit",
    "PDDL": "https://opendatacommons.org/licenses/pddl/",
    "Unlicense": "https://unlicense.org/",
    "LGPL": "https://www.gnu.org/licenses/old-licenses/lgpl-2.1.html",
}
_PAGE = """\
# Sources

A model carries the terms of everything that it learned from. This page is printed from
[models/sources.toml](../models/sources.toml), which also names each file and gives its checksum. A
recipe refuses a file that is not listed there, or that differs. The [open edition](editions.md)
uses only the sources that allow commercial use. "classes" are the Chinese word classes, which every
Chinese entity model observes, and "english-classes" are those of every English model.
"""
_NOTICE = """\
# Notice for the open edition

The open edition holds `zh-words`, `zh-pos`, `zh-news`, `en-news` and the word classes of both
languages. They were counted from the sources below, and from lists and sentences that were written
for Trellis. This notice states facts, and is not legal advice.

**Terms.** Several of those sources are under CC BY-SA, and the project offers these model files
under CC BY-SA 4.0. The code, with its lists and sentences, is under the MIT licence.

**The teachers learned from data under other terms.** A teacher is a model that labelled text for
ours. It is not shipped, and its makers publish it under the terms in its row. bert-base-NER learned
from CoNLL 2003, whose text is under Reuters' research agreement. The segmenter of `zh_core_web_md`
learned from OntoNotes 5, and LAC from Baidu's own corpora. Their rows say more, as does that of the
English word vectors.

- The files hold runs of up to three tokens from those sources, with their counts, and word lists.
- Sources under CC BY ask for credit. Under CC BY-SA, adaptations must also be shared alike.
- "classes" are the Chinese word classes, and "english-classes" the English ones.
- The research edition's models labelled nothing. Both editions have the same code, whose constants,
  such as the weights of the streams, were chosen by scores on corpora that include research ones.
- The libraries that Trellis installs have licences of their own. That of python-stdnum is the LGPL.
"""
_HEADING = """
| source | what, and credit | published at | terms | commercial use | how it was cut | trains |
|---|---|---|---|---|---|---|
"""

if __name__ == "__main__":
    for path, page in pages().items():
        path.write_text(page, "utf-8")
