"""These functions read a stranger's corpus or model file. They are called in a child process."""

from typing import Any

import hmmcore
from hmmcore import Model
from hmmcore.corpus import Corpus, CorpusCheck, check_corpus
from hmmcore.errors import InputError, LimitError, require_at_most
from hmmcore.model.loading import refuse_if_left_out
from hmmcore.training.ingredients import Ingredients, combine
from hmmcore.training.size import is_larger
from hmmcore.training.unseen import split_for_scoring
from hmmweb.settings import current_settings
from hmmweb.store import user_models
from hmmweb.store.catalog import find_model, is_built_in
from hmmweb.store.training_recipe import Role
from hmmweb.store.user_models import UserModel

Checks = dict[str, CorpusCheck]
"""These say how the "corpus" was read, and the "test" file if there is one."""


def base_of(model: UserModel) -> Model | None:
    if not (base := model.options.base):
        return None
    # A base that is deleted leaves its file with the models that started from it.
    if kept := [path for path in model.folder.glob("base-*") if path.stem == f"base-{base}"]:
        return hmmcore.load(kept[0], current_settings().max_data_bytes)
    refuse_if_left_out(base)
    if not is_built_in(base) and user_models.get(base) is None:
        raise InputError("The model to start from has been deleted, or there is no such model.")
    return find_model(base)


def read_files(model: UserModel, base: Model | None) -> Checks:
    options, settings = model.options, current_settings()

    def read(role: Role, task: Any) -> CorpusCheck:
        return check_corpus(
            model.sources(role),
            task,
            options.format,
            options.encoding,
            options.scheme,
            max_bytes=settings.max_corpus_bytes,
            max_types=settings.max_entity_types,
            max_json_depth=settings.max_json_depth,
            require_spans=not options.corrections,  # "No entity here" is a correction too.
        )

    if base and options.task not in (None, base.task):
        raise InputError(
            "The model to start from, “%(name)s”, is for another task.", name=base.name
        )
    checks = {"corpus": read("corpus", base.task if base else options.task)}
    if model.recipe and model.recipe.names["test"]:
        checks["test"] = read("test", checks["corpus"].corpus.task)
    return checks


def ingredients_of(model: UserModel, checks: Checks, base: Model | None) -> Ingredients:
    corpus, test = checks["corpus"].corpus, checks["test"].corpus if "test" in checks else None
    if model.options.corrections:
        return Ingredients(corpus, test, base)
    return combine(corpus, test, base, model.options.renamings)


def _require_affordable(corpus: Corpus | None, base: Model | None) -> None:
    """Memory grows with a model's trigrams, in training and then in each worker that serves it."""
    limit = current_settings().max_model_trigrams
    if is_larger(limit, corpus, base):
        raise LimitError(
            "The model would be too large for this server: the limit is %(limit)s different runs "
            "of three tokens, or fewer with many different words. Use a part of the corpus, or run "
            "`trellis train` on your own computer.",
            limit=f"{limit:,}",
        )


def describe_model(path: str) -> dict[str, Any]:
    settings = current_settings()
    model = hmmcore.load(path, max_bytes=settings.max_model_bytes)
    limit = settings.max_entity_types
    require_at_most(len(model.labels), limit, "A model can have at most %(limit)s labels.")
    _require_affordable(None, model)
    # If building its tables takes too much, that shows here and not in a worker.
    model.analyze("一 a")
    return columns_of(model)


def columns_of(model: Model) -> dict[str, Any]:
    return {key: getattr(model, key) for key in ("task", "kind", "language", "edition")}


def describe_upload(model: UserModel) -> dict[str, Any]:
    if model.options.lesson:
        return {}  # Trellis wrote it.
    base = base_of(model)
    checks = read_files(model, base)
    _require_affordable(checks["corpus"].corpus, base)
    corpus, test, _, base_labels, test_labels = ingredients_of(model, checks, base)
    untranslated: Any = lambda message: message  # noqa: E731
    found: dict[str, Any] = {role: check.to_dict(untranslated) for role, check in checks.items()}
    split = split_for_scoring(corpus, test, base)
    found["scoring"] = {"source": split.source, "left_out": split.left_out}
    found["test_labels"] = test_labels
    if base:
        found["base"] = {"name": base.name, "labels": list(base_labels.items())}
    return found
