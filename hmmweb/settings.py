"""`Settings` has all that a host may set. `max_readings` is read from `TRELLIS_MAX_READINGS`."""

import os
from collections.abc import Callable, Mapping
from configparser import ConfigParser
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from flask import current_app
from platformdirs import user_data_path

from hmmcore.errors import InputError
from hmmcore.files import data_folder

MEGABYTE = 2**20
STATIC, TEMPLATES = data_folder("hmmweb", "static"), data_folder("hmmweb", "templates")


@dataclass(frozen=True)
class Settings:
    data: Path = field(default_factory=lambda: user_data_path("trellis", appauthor=False))
    hosts: tuple[str, ...] = ()
    """The server answers to these names, beside localhost and numeric addresses."""
    proxies: int = 0
    """This many proxies stand in front, and their X-Forwarded headers are believed."""
    uploads: bool = True
    """Visitors may train and import models only if this is set."""

    max_text_characters: int = 5_000_000
    max_link_characters: int = 100_000
    max_compared_characters: int = 20_000
    max_batch_texts: int = 10_000
    max_batch_characters: int = 100_000
    """This limits a batch whose records include their tokens."""
    max_readings: int = 100
    max_pins: int = 1_000
    max_lab_states: int = 12
    max_lab_symbols: int = 30
    max_lab_observations: int = 2_000
    max_lab_iterations: int = 200
    max_corpus_bytes: int = 64 * MEGABYTE
    max_model_trigrams: int = 5_000_000
    """A trigram is a run of three tokens. A model's memory grows with its different ones."""
    max_model_bytes: int = 256 * MEGABYTE
    max_table_bytes: int = 256 * MEGABYTE
    """This limits what an xlsx unpacks to."""
    max_table_cells: int = 5_000_000
    max_table_characters: int = 50_000_000
    max_reading_seconds: int = 10
    """Reading files may take this much of the processor's time for each megabyte begun."""
    max_reading_memory_bytes: int = 2048 * MEGABYTE
    max_entity_types: int = 100
    max_dictionary_entries: int = 1_000_000
    max_corrections: int = 1_000
    max_project_sentences: int = 50_000
    max_project_characters: int = 2_000_000
    max_project_terms: int = 100_000
    max_request_bytes: int = 64 * MEGABYTE
    """This limits any request but an upload of a corpus or a model."""
    max_json_depth: int = 32
    max_running_analyses: int = 2
    """This many documents and tables are analysed at once, in all the workers together."""
    max_running_jobs: int = 1
    max_waiting_jobs: int = 8
    max_data_bytes: int = 10 * 1024 * MEGABYTE

    trainings_per_minute: int = 20
    shares_per_minute: int = 60
    corrections_per_minute: int = 120
    clients_per_address: int = 10
    """An address may do this many times what one client may, since a class shares one."""

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
        values = {}
        for setting in fields(cls):
            variable = f"TRELLIS_{setting.name.upper()}"
            if text := environment.get(variable, "").strip():
                try:
                    values[setting.name] = PARSERS[setting.type](text)
                except (KeyError, ValueError):
                    raise InputError(
                        "The setting %(name)s cannot be “%(value)s”.", name=variable, value=text
                    ) from None
        return cls(**values)

    def to_environment(self) -> dict[str, str]:
        """Return these settings as the variables that a child process will read."""
        return {
            f"TRELLIS_{name.upper()}": ",".join(value) if isinstance(value, tuple) else str(value)
            for name, value in vars(self).items()
        }


def _count(text: str) -> int:
    if (number := int(text)) < 0:
        raise ValueError(text)
    return number


PARSERS: dict[Any, Callable[[str], Any]] = {
    int: _count,
    bool: lambda text: ConfigParser.BOOLEAN_STATES[text.lower()],
    Path: lambda text: Path(text).expanduser().resolve(),
    tuple[str, ...]: lambda text: tuple(text.lower().replace(",", " ").split()),
}


def current_settings() -> Settings:
    return current_app.config["SETTINGS"]
