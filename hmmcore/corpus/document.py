"""A `CorpusText` is one corpus file as text, with the problems met while reading it."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from hmmcore.errors import InputError, Message
from hmmcore.text.encodings import decode

MAX_JSON_DEPTH = 32
MAX_LISTED_PROBLEMS = 1_000
_ROW_WIDTH = 200
_BLOCK = 2**18
_LEFT_OUT = Message("It was left out.")
# Marks left where files were joined, and the end-of-file character of DOS.
_STRAY_MARKS = ("\n\ufeff", "\n\x1a")
# Around a corpus that was copied from a chat or a README.
_CODE_FENCE = re.compile(r"```[\w-]*(\n.*\n)```\s*", re.DOTALL)
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
)


class Problem(NamedTuple):
    file: str
    line: int
    row: str
    message: Message
    action: Message
    """This says what was done about the problem."""

    def to_dict(self, translate: Callable[[Message], str] = str) -> dict[str, Any]:
        texts = {"message": translate(self.message), "action": translate(self.action)}
        return self._asdict() | texts

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message} {self.action} [{self.row}]"


@dataclass(eq=False)
class CorpusText:
    name: str
    text: str
    """Every line of the text ends in a line feed alone."""
    encoding: str
    scheme: str | None = None
    """The user's choice, which outranks what the tags suggest."""
    max_json_depth: int = MAX_JSON_DEPTH
    is_prediction: bool = False
    """If a tool wrote the file, a line left whole is its answer and not a slip."""
    versions: dict[Hashable, list[Any]] = field(default_factory=dict)
    """The records of each annotated example, shared by all the files that are read together."""
    problem_count: int = 0
    _noted: list[Problem] = field(default_factory=list)

    @classmethod
    def decode(cls, name: str, data: bytes, encoding: str | None, **options: Any) -> "CorpusText":
        text, encoding = decode(data, encoding)
        text = text.replace("\0", "")
        if not text or text.isspace():
            raise InputError("It is empty.")
        # Two carriage returns are what a second conversion to Windows line ends leaves.
        for line_end in ("\r\r\n", "\r\n", "\r", *_STRAY_MARKS):
            text = text.replace(line_end, "\n")
        if fenced := _CODE_FENCE.fullmatch(text):
            text = fenced[1]
        return cls(name, text, encoding, **options)

    def lines(self) -> Iterator[str]:
        """Split block by block, so that a large file is never held twice."""
        return chain.from_iterable(block.split("\n") for block in self._blocks())

    def _blocks(self) -> Iterator[str]:
        start = 0
        while (end := self.text.find("\n", start + _BLOCK)) >= 0:
            yield self.text[start:end]
            start = end + 1
        yield self.text[start:]

    @cached_property
    def head(self) -> list[str]:
        """Returns the first lines that are not blank, cut short, to tell the format by."""
        lines = (line[:1_000] for line in self.lines() if line.strip())
        return list(islice(lines, 1_000))

    def note(self, line: int, message: Message, action: Message = _LEFT_OUT, row: str = "") -> None:
        """Records a problem and what was done about it. Its row is that line, unless given."""
        self.problem_count += 1
        if len(self._noted) < MAX_LISTED_PROBLEMS:
            self._noted.append(Problem(self.name, int(line), row[:_ROW_WIDTH], message, action))

    def problems(self) -> list[Problem]:
        wanted = {problem.line for problem in self._noted}
        numbered = enumerate(islice(self.lines(), max(wanted, default=0)), 1)
        rows = {number: line[:_ROW_WIDTH] for number, line in numbered if number in wanted}
        problems = [found._replace(row=found.row or rows[found.line]) for found in self._noted]
        return sorted(problems, key=lambda problem: problem.line)


def is_unspaced(tokens: Sequence[str]) -> bool:
    """Says whether a fair share of the tokens are in a script without spaces, such as Chinese."""
    return 3 * sum(bool(_UNSPACED.search(token)) for token in tokens) > len(tokens)
