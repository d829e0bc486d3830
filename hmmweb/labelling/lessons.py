"""A project is trained on here: by the learner after each change, and as a job at the end."""

import io
import random
from collections.abc import Sequence
from dataclasses import replace

from hmmcore.errors import InputError
from hmmcore.labelling import advice
from hmmcore.labelling.lesson import Lesson
from hmmcore.labelling.marks import Mark, Marked
from hmmcore.model import Model
from hmmweb.jobs import submissions
from hmmweb.labelling import projects, sentences
from hmmweb.labelling.advice import Advice
from hmmweb.labelling.projects import Project
from hmmweb.labelling.sentences import ProjectSentence
from hmmweb.store.catalog import find_model
from hmmweb.store.training_recipe import Options
from hmmweb.store.user_models import LONGEST_NAME, UserModel

SUGGESTIONS, DISAGREEMENTS = 100, 20
_ROWS_A_READ, _FEWEST_TO_HALVE = 100, 400
_FOLDS, _FEWEST_TO_CHECK = 4, 10


def lesson_of(
    project: Project, labelled: Sequence[ProjectSentence], unlabelled: Sequence[ProjectSentence]
) -> Lesson:
    terms = project.labels.named_terms(projects.terms_of(project))
    return Lesson(
        project.task,
        project.language,
        [Marked(sentence.text, project.labels.named(sentence.marks)) for sentence in labelled],
        [sentence.text for sentence in unlabelled] if terms or not project.usable_base else [],
        terms,
        project.labels.names,
        corrects=project.corrects is not None,
    )


def finish(project: Project) -> UserModel:
    """Queue a model like any other. If one was trained from just the same, it is that one."""
    unlabelled = sentences.select(project, "status = 'open' ORDER BY number")
    lesson = lesson_of(project, sentences.accepted(project), unlabelled)
    base = project.base_description
    if not lesson.teaches(base is not None):
        raise InputError(
            "There is nothing to train on yet. Mark something in a sentence, and accept it."
        )
    kind = base.kind if base else "context"
    options = Options(task=project.task, kind=kind, base=project.usable_base, lesson=True)
    # Numbered, so that no two of a project's models go by one name.
    suffix = f" ({project.trainings + 1})" if project.trainings else ""
    name = project.name[: LONGEST_NAME - len(suffix)] + suffix
    upload = "lesson.json", io.BytesIO(lesson.to_json().encode())
    model = submissions.submit({"corpus": [upload], "test": []}, options, name)
    trainings = project.trainings + (model.name == name)
    projects.update(project, model=model.id, finished=project.revision, trainings=trainings)
    return model


def advise(project: Project) -> Advice:
    labelled, sample = sentences.accepted(project), _sample(project)
    lesson = lesson_of(project, labelled, sample)
    if lesson.terms and len(sample) >= _FEWEST_TO_HALVE:
        # A model has no doubt about what it labelled itself, so it is asked about the other half.
        odd = {s.number for s in sample if (s.number + project.revision) % 2}
        asked = [s for s in sample if s.number in odd or s.number == project.wanted]
        half = replace(lesson, unlabelled=[s.text for s in sample if s.number not in odd])
        if asked and half.matches:
            lesson, sample = half, asked
    base = find_model(project.usable_base) if project.usable_base else None
    model = lesson.model(base, base.kind if base else "context", hurried=True)
    if model is None:
        return Advice({project.wanted: []} if project.wanted else {})
    suggestions: dict[int, list[Mark]] = {}
    if sample:
        found = advice.suggest(model, [sentence.text for sentence in sample])
        wanted = [index for index, s in enumerate(sample) if s.number == project.wanted]
        for index in found.most_instructive()[:SUGGESTIONS] + wanted:
            suggestions[sample[index].number] = project.labels.keyed(found.sentences[index].marks)
    doubted = _doubted(lesson, model if base else None)
    surest = sorted(doubted, key=lambda index: -doubted[index][0])[:DISAGREEMENTS]
    readings = {labelled[i].number: project.labels.keyed(doubted[i][1].marks) for i in surest}
    return Advice(suggestions, readings)


def _sample(project: Project) -> list[ProjectSentence]:
    """Returns the open sentences for this round, which differ each time, and the wanted one."""
    numbers = random.Random(project.revision).sample(
        range(1, project.numbered + 1), project.numbered
    )
    room = advice.sample_size(len(project.labels.keys))
    if projects.count_terms(project):
        room *= 3  # The model also learns from these.
    sample = {s.number: s for s in sentences.numbered(project, [project.wanted or 0])}
    # A few at a time, since nobody can store a sentence while this slow process is reading.
    for first in range(0, len(numbers), _ROWS_A_READ):
        for sentence in sentences.numbered(project, numbers[first : first + _ROWS_A_READ]):
            if sentence.status == "open" and room > 0:
                sample[sentence.number] = sentence
                room -= len(sentence.text)
        if room <= 0:
            break
    return sorted(sample.values())


def _doubted(lesson: Lesson, with_base: Model | None) -> dict[int, tuple[float, Marked]]:
    """A small model knows its sentences by heart, so each is read by one that has not seen it.

    One with a base takes too long to train again, and has much else to go by.
    """
    labelled = lesson.labelled
    if with_base:
        return advice.disagreements(with_base, labelled) if labelled else {}
    doubted = {}
    for fold in range(_FOLDS if len(labelled) >= _FEWEST_TO_CHECK else 0):
        others = [sentence for index, sentence in enumerate(labelled) if index % _FOLDS != fold]
        if model := replace(lesson, labelled=others, terms={}).model(hurried=True):
            for index, found in advice.disagreements(model, labelled[fold::_FOLDS]).items():
                doubted[fold + index * _FOLDS] = found
    return doubted
