"""These functions read corpus files, and say how they were understood."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from hmmcore.corpus.data import Corpus, Sentence, concatenate
from hmmcore.corpus.document import MAX_JSON_DEPTH, MAX_LISTED_PROBLEMS, CorpusText, Problem
from hmmcore.corpus.formats.known import FORMATS
from hmmcore.corpus.records import first_objects, is_json
from hmmcore.corpus.schemes import SCHEMES
from hmmcore.corpus.sources import MAX_BYTES, SourceFile, read_source, unpack
from hmmcore.corpus.spelling import likely_slips
from hmmcore.corpus.table import Extract, Offer
from hmmcore.errors import InputError, LimitError, Message
from hmmcore.tasks import TASKS, Task

MAX_TYPES = 100
_MAX_LABEL_LENGTH = 100
_PREVIEW_SENTENCES, _PREVIEW_TOKENS = 5, 120
_TASK_NAMES = {"words": Message("words"), "entities": Message("entities"), "tags": Message("tags")}
_EXAMPLE = Message(
    "A corpus has words with spaces between them, as in “他 来到 了 北京”, "
    "or a token and its label on each row, as in “Paris B-LOC”."
)

FilePath = str | os.PathLike[str]


class CheckedFile(NamedTuple):
    name: str
    format: str
    encoding: str
    extract: Extract


@dataclass(frozen=True, eq=False)
class CorpusCheck:
    corpus: Corpus
    files: list[CheckedFile]
    tasks: tuple[Task, ...]
    """These are the tasks that all the files can serve, the default first."""
    problems: list[Problem]
    """This lists the first thousand problems."""
    problem_count: int

    @property
    def format(self) -> str:
        return self.files[0].format

    @property
    def encoding(self) -> str:
        return self.files[0].encoding

    @property
    def scheme(self) -> str:
        return self.corpus.scheme

    def describe_token(self, position: int) -> Message:
        """Says where one of the corpus's tokens is in the files."""
        token = self.corpus.vocabulary[self.corpus.tokens[position]][:40]
        for name, *_, extract in self.files:
            if position < len(extract.lines):
                line = int(extract.lines[position])
                return Message(
                    "line %(line)s of %(file)s has “%(token)s”", line=line, file=name, token=token
                )
            position -= len(extract.lines)
        raise IndexError(position)

    def to_dict(self, translate: Callable[[Message], str] = str) -> dict[str, Any]:
        corpus = self.corpus
        return {
            "format": self.format,
            "encoding": self.encoding,
            "scheme": self.scheme,
            "task": corpus.task,
            "tasks": list(self.tasks),
            **corpus.counts(),
            "labels": dict(corpus.label_counts().most_common()),
            "files": [
                {"name": name, "format": format, "encoding": encoding, **extract.corpus.counts()}
                for name, format, encoding, extract in self.files
            ],
            "preview": [_preview(sentence) for sentence in islice(corpus, _PREVIEW_SENTENCES)],
            "problems": [problem.to_dict(translate) for problem in self.problems],
            "problem_count": self.problem_count,
        }


def _preview(sentence: Sentence) -> dict[str, Any]:
    return {
        "tokens": sentence.tokens[:_PREVIEW_TOKENS],
        "spans": [list(span) for span in sentence.spans if span[1] <= _PREVIEW_TOKENS],
        "shortened": len(sentence.tokens) > _PREVIEW_TOKENS,
    }


def read_corpus(
    paths: FilePath | Iterable[FilePath],
    task: Task | None = None,
    format: str | None = None,
    encoding: str | None = None,
    scheme: str | None = None,
    max_bytes: int = MAX_BYTES,
) -> Corpus:
    """Reads one corpus from one file or several. What is not named is worked out from them.

    Slips in a file are mended or skipped; `check_corpus` lists them.
    """
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    sources = (read_source(path, max_bytes) for path in paths)
    return check_corpus(sources, task, format, encoding, scheme, max_bytes).corpus


def check_corpus(
    sources: Iterable[tuple[str, bytes]],
    task: Task | None = None,
    format: str | None = None,
    encoding: str | None = None,
    scheme: str | None = None,
    max_bytes: int = MAX_BYTES,
    max_types: int = MAX_TYPES,
    max_json_depth: int = MAX_JSON_DEPTH,
    require_spans: bool = True,
    is_prediction: bool = False,
) -> CorpusCheck:
    """Read files given as (name, bytes), or raise an `InputError` that says why they won't do."""
    for choice, choices in ((task, TASKS), (format, FORMATS), (scheme, SCHEMES)):
        if choice and choice not in choices:
            raise InputError(
                "“%(choice)s” is not one of %(choices)s.", choice=choice, choices=", ".join(choices)
            )
    parsed, skipped = _parse_all(
        unpack(sources, max_bytes),
        format,
        encoding,
        scheme=scheme,
        max_json_depth=max_json_depth,
        is_prediction=is_prediction and task == "words",
        versions={},
    )
    tasks = _shared_tasks(parsed, task)
    files = [
        CheckedFile(file.document.name, file.format, file.document.encoding, extract)
        for file in parsed
        for extract in [file.offer[task or tasks[0]]()]
    ]
    _require_few_labels({name for file in files for name in file.extract.corpus.labels}, max_types)
    corpus = concatenate([file.extract.corpus for file in files])
    if corpus.task == "entities":
        _note_slips(likely_slips(corpus.label_counts()), parsed, files)
    problems = skipped + [problem for file in parsed for problem in file.document.problems()]
    if not len(corpus) or (require_spans and not len(corpus.spans)):
        cause = Message("Nothing in it is labelled: it has no spans, or every label is O.")
        if problems:
            cause = Message(
                "Nothing in it is labelled. Line %(line)s: %(problem)s",
                line=problems[0].line,
                problem=problems[0].message,
            )
        raise _refusal(files[0].name, cause)
    count = len(skipped) + sum(file.document.problem_count for file in parsed)
    return CorpusCheck(corpus, files, tasks, problems[:MAX_LISTED_PROBLEMS], count)


class _Parsed(NamedTuple):
    document: CorpusText
    format: str
    offer: Offer


def _note_slips(slips: dict[str, str], parsed: list[_Parsed], files: list[CheckedFile]) -> None:
    for (document, *_), (*_, (corpus, lines, _)) in zip(parsed, files, strict=True):
        for label in slips.keys() & corpus.labels:
            message = Message(
                "The label “%(label)s” is rare, and may be a slip for “%(usual)s”.",
                label=label,
                usual=slips[label],
            )
            for start in corpus.spans[corpus.spans[:, 2] == corpus.labels.index(label), 0]:
                document.note(lines[start], message, Message("It was kept as a label of its own."))


def _parse_all(
    sources: Sequence[SourceFile], format: str | None, encoding: str | None, **options: Any
) -> tuple[list[_Parsed], list[Problem]]:
    """Returns the files that are corpora, and a problem for each other file of an archive."""
    parsed, skipped = [], []
    for source in sources:
        try:
            document = CorpusText.decode(source.name, source.data, encoding, **options)
            name = format or _recognise(document)
            parsed.append(_Parsed(document, name, FORMATS[name].parse(document)))
        except LimitError:
            raise
        except InputError as error:
            if not source.packed:
                raise _refusal(source.name, error) from None
            skipped.append(Problem(source.name, 1, "", error, Message("The file was left out.")))
    if not parsed and skipped:
        raise _refusal(skipped[0].file, skipped[0].message)
    if not parsed:
        raise InputError("There is no file to read. %(example)s", example=_EXAMPLE)
    return parsed, skipped


def _recognise(document: CorpusText) -> str:
    holds_json = is_json(document)
    samples = first_objects(document) if holds_json else [document]
    for name, format in FORMATS.items():
        if format.is_json == holds_json and any(map(format.recognise, samples)):
            return name
    if holds_json:
        raise InputError("It is JSON, but not that of doccano, Label Studio, CLUENER or Trellis.")
    raise InputError(
        "It looks like raw text, with no word boundaries or labels. It starts with “%(row)s”.",
        row=document.head[0][:40] if document.head else "",
    )


def _refusal(name: str, cause: Message) -> InputError:
    return InputError("%(file)s: %(cause)s %(example)s", file=name, cause=cause, example=_EXAMPLE)


def _shared_tasks(parsed: Sequence[_Parsed], wanted: Task | None) -> tuple[Task, ...]:
    tasks = tuple(parsed[0].offer)
    for file in parsed:
        needed = (wanted,) if wanted else tasks
        if not any(task in file.offer for task in needed):
            raise InputError(
                "%(file)s marks no %(task)s. All the files and the model must share a task.",
                file=file.document.name,
                task=_TASK_NAMES[needed[0] if needed else "tags"],
            )
        tasks = tuple(task for task in tasks if task in file.offer)
    return tasks


def _require_few_labels(labels: Collection[str], max_types: int) -> None:
    if len(labels) > max_types:
        raise LimitError(
            "The corpus has %(count)s types of label, and the limit is %(limit)s.",
            count=len(labels),
            limit=max_types,
        )
    if any(len(label) > _MAX_LABEL_LENGTH for label in labels):
        raise LimitError("A label is longer than %(limit)s characters.", limit=_MAX_LABEL_LENGTH)
