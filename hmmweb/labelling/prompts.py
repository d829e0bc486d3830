"""This module chooses the next sentence and its marks. Nothing here trains or waits."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import hmmcore
from hmmcore.labelling.marks import Mark, Marked, occurrences, pieces, with_mark
from hmmcore.text.english import tokenize
from hmmweb.labelling import projects, sentences
from hmmweb.labelling.advice import Advice
from hmmweb.labelling.projects import Project
from hmmweb.labelling.sentences import ProjectSentence
from hmmweb.settings import current_settings

_RECENT = 30


@dataclass(frozen=True)
class Prompt:
    sentence: ProjectSentence
    marks: Sequence[Mark]
    suggested: Sequence[Mark]
    is_provisional: bool = False
    """The marks are provisional if the learner is about to have a suggestion for the sentence."""


def next_sentence(project: Project, advice: Advice) -> ProjectSentence | None:
    """Returns the open sentence that would teach the most, or without advice the first one."""
    for sentence in sentences.numbered(project, list(advice.suggestions)):
        if sentence.status == "open":
            return sentence
    first = sentences.select(project, "status = 'open' AND turn = 0 ORDER BY number LIMIT 1")
    return next(iter(first), None)


def prompt_for(project: Project, sentence: ProjectSentence, advice: Advice) -> Prompt:
    if sentence.status == "accepted":
        return Prompt(sentence, project.labels.current(sentence.marks), [])
    recent, is_provisional = sentences.accepted(project, _RECENT), False
    marks = advice.suggestions.get(sentence.number)
    if marks is None:
        marks, recent_since = _first_guess(project, sentence.text), 0
        can_learn = recent or project.usable_base or projects.count_terms(project)
        if can_learn and current_settings().uploads and not advice.error:
            is_provisional = project.base not in hmmcore.BUILT_IN
            if is_provisional and project.wanted != sentence.number:
                with suppress(sqlite3.OperationalError):  # A full disk must not hide the sentence.
                    projects.update(project, wanted=sentence.number)
    else:
        recent_since = project.learned
    marked = Marked(sentence.text, project.labels.current(marks))
    for earlier in recent:
        if earlier.version > recent_since:
            marked = _with_corrections_of(earlier, marked, project)
    return Prompt(sentence, marked.marks, marked.marks, is_provisional)


def _first_guess(project: Project, text: str) -> list[Mark]:
    """Returns the marks of a built-in model, which every worker has ready."""
    if project.base in hmmcore.BUILT_IN:
        return [span.place for span in hmmcore.load(project.base).spans(text)]
    if project.task == "entities":
        return []
    key = next(iter(project.labels.keys.values()), None)
    if project.language == "en":
        return [(start, end, key) for start, end in tokenize(text)]
    return [(span.start, span.end, key) for span in hmmcore.load("zh-words").spans(text)]


def _with_corrections_of(earlier: ProjectSentence, sentence: Marked, project: Project) -> Marked:
    """What was just put right is marked so at once, before the learner has caught up."""
    offered = project.labels.current(earlier.suggested or ())
    for start, end, key in project.labels.current(earlier.marks):
        phrase = earlier.text[start:end]
        if (start, end, key) in offered or len(phrase) < 2 or phrase not in sentence.text:
            continue
        places = pieces(sentence, project.task, project.language)
        for first, last in occurrences(phrase, sentence.text, places):
            if not any(
                a <= first and last <= b and b - a > len(phrase) for a, b, _ in sentence.marks
            ):
                sentence = with_mark(sentence, (first, last, key), project.task)
    return sentence
