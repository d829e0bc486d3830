"""A child process that reads a stranger's corpus or model file, and says what it found."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import hmmcore
from hmmcore.corpus import CorpusCheck, check_corpus
from hmmcore.errors import InputError, LimitError
from hmmweb.jobs.processes import data_folder_app, failures_explained
from hmmweb.settings import current_settings
from hmmweb.store import messages, user_models
from hmmweb.store.catalog import find_model
from hmmweb.store.training_recipe import Recipe, Role
from hmmweb.store.user_models import UserModel

if TYPE_CHECKING:
    from hmmcore import Model


class Ingredients(NamedTuple):
    corpus: CorpusCheck
    test: CorpusCheck | None
    base: "Model | None"


def read_ingredients(model: UserModel) -> Ingredients:
    assert model.recipe
    options, settings = model.recipe.options, current_settings()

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

    base = find_model(options.base) if options.base else None
    if base and options.task not in (None, base.task):
        raise InputError(
            "The model to start from, “%(name)s”, is for another task.", name=base.name
        )
    corpus = read("corpus", base.task if base else options.task)
    test = read("test", corpus.corpus.task) if model.recipe.names["test"] else None
    return Ingredients(corpus, test, base)


def describe_model(path: str) -> dict[str, Any]:
    settings = current_settings()
    model = hmmcore.load(path, max_bytes=settings.max_model_bytes)
    if len(model.labels) > settings.max_entity_types:
        raise LimitError(
            "A model can have at most %(limit)s labels.", limit=settings.max_entity_types
        )
    model.analyze(
        "一 a"
    )  # If building its tables takes too much, that shows here, not in a worker.
    return {"task": model.task, "kind": model.kind, "language": model.language}


def answer(question: dict[str, str]) -> dict[str, Any]:
    if "path" in question:
        return describe_model(question["path"])
    if (model := user_models.get(question["id"])) is None:
        return {}
    if (recipe := Recipe.from_json(question["recipe"])).options.lesson:
        return {}  # Trellis wrote it.
    corpus, test, _ = read_ingredients(replace(model, recipe=recipe))
    checks = {"corpus": corpus, "test": test}
    untranslated: Any = lambda message: message  # noqa: E731
    return {role: check.to_dict(untranslated) for role, check in checks.items() if check}


def main() -> None:
    question = messages.loads(sys.stdin.read())
    with data_folder_app().app_context():
        try:
            with failures_explained():
                found = answer(question)
        except InputError as error:
            found = {"error": error}
    print(messages.dumps(found))


if __name__ == "__main__":
    main()
