"""`redact`, and the checking of its options, which the commands and the page share."""

from collections.abc import Iterable, Sequence

from hmmcore.collection.decisions import Decision
from hmmcore.collection.method import Method
from hmmcore.dictionary import Dictionary, require_dictionary
from hmmcore.dictionary.labels import is_person
from hmmcore.errors import InputError
from hmmcore.model import Model
from hmmcore.redaction.care import CARE
from hmmcore.redaction.deciding import TASK, Choices
from hmmcore.redaction.keys import Key
from hmmcore.redaction.labels import USUAL, checked_labels
from hmmcore.redaction.secret_texts import Redaction, SecretTexts


def methods_for(model: Model | str | None, dictionary: Dictionary | None) -> list[Method]:
    """Returns the ways to read a text. A user's model joins the built-in ones."""
    if dictionary is not None:
        require_dictionary(dictionary)
    methods = [Method("auto", dictionary)]
    if model is not None and (own := Method(model, dictionary)).model is not methods[0].model:
        methods.append(own)
    return methods


def labels_of(methods: Sequence[Method]) -> list[str]:
    """Returns every label that can be hidden, the usual ones first."""
    found = (label for method in methods for label in method.model.labels if not is_person(label))
    return list(dict.fromkeys([*USUAL, "URL", *found]))


def choices_for(
    methods: Sequence[Method],
    hide: str | Iterable[str] = (),
    show: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    care: str = "normal",
) -> Choices:
    """Checks a user's options, as `redact` describes them."""
    if care not in CARE:
        raise InputError("The care must be one of %(levels)s.", levels=", ".join(CARE))
    labels = frozenset(USUAL)
    if hide or show:
        asked, shown = (checked_labels(typed, labels_of(methods)) for typed in (hide, show))
        labels = (labels | asked) - shown
    names = [keep] if isinstance(keep, str) else keep
    return Choices(labels, care, tuple(Decision(TASK, name, "reject") for name in names))


def redact(
    text: str | Iterable[str],
    *,
    hide: str | Iterable[str] = (),
    show: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    dictionary: Dictionary | None = None,
    model: Model | str | None = None,
    care: str = "normal",
    black_out: bool = False,
    key: Key | None = None,
) -> Redaction:
    """Hides the people and identifiers of a text, or of a list of texts that are read as one.

    `hide` names more labels to hide, such as ORG, and `show` names usual ones to leave. `keep` are
    names to leave. The entries of `dictionary` are hidden. `model` reads the text beside the
    built-in models. `care` is low, normal or high. With `black_out` there is no key. Given the
    `key` of an earlier text, it goes on with the same stand-ins.
    """
    methods = methods_for(model, dictionary)
    choices = choices_for(methods, hide, show, keep, care)
    secrets = SecretTexts([text] if isinstance(text, str) else list(text))
    done = secrets.replace(secrets.decide(secrets.find(methods), choices), black_out, key)
    return (
        Redaction(done.text[0], done.spans[0], done.key, done.edits)
        if isinstance(text, str)
        else done
    )
