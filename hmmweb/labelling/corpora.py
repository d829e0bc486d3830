"""A project's sentences are written here as corpora that a model can be trained on."""

from collections.abc import Sequence

from hmmcore import exports
from hmmcore.errors import InputError
from hmmcore.labelling.marks import Marked, marked_by
from hmmweb.labelling import sentences
from hmmweb.labelling.projects import Project
from hmmweb.store.catalog import find_model


def doccano_corpus(project: Project) -> str:
    return "".join(
        exports.json_line({"text": text, "label": exports.doccano_rows(text, marks)})
        for text, marks in _labelled(project)
    )


def text_corpus(project: Project) -> str:
    return _as_text(project, _labelled(project))


def model_labelled_corpus(project: Project) -> str:
    """Follows the labelled sentences with all the others, as the latest model marks them.

    That carries over what the model learned from the terms and from the unlabelled text.
    """
    if not project.model:
        raise InputError("Train a model first: it labels the sentences that you have not.")
    others = sentences.select(project, "status = 'open' ORDER BY number")
    marked = marked_by(find_model(project.model), [sentence.text for sentence in others])
    return _as_text(project, _labelled(project, marked))


def _labelled(project: Project, followed_by: Sequence[Marked] = ()) -> list[Marked]:
    accepted = sentences.select(project, "status = 'accepted' ORDER BY number")
    if not accepted and not followed_by:
        raise InputError("You have labelled no sentence yet, so this corpus would be empty.")
    return [*(Marked(s.text, project.labels.named(s.marks)) for s in accepted), *followed_by]


def _as_text(project: Project, marked: Sequence[Marked]) -> str:
    """Writes words with spaces between them, or a token and its label on each row."""
    records = (each.record() | {"model": project.name, "task": project.task} for each in marked)
    if project.task == "words":
        return "".join(exports.segmented_text(record) + "\n" for record in records)
    return "".join(map(exports.conll, records))
