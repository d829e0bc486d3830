"""The lab's fields as they were typed, so that a slip is shown back and nothing is lost."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from werkzeug.datastructures import MultiDict

from hmmcore.errors import InputError, LimitError, Message
from hmmcore.hmm import HMM, check_rows
from hmmweb.settings import current_settings

ITEM = re.compile(r"[^\s,，、;；]+")
LONGEST_NAME = 24
LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True)
class LabForm:
    states: list[str]
    symbols: list[str]
    start: list[str]
    transition: list[list[str]]
    emission: list[list[str]]
    observations: str = ""
    labelled: str = ""
    unlabelled: str = ""
    sequences: str = "10"
    length: str = "30"
    sample_seed: str = "1"
    begin_with: str = "random"
    seed: str = "1"
    iterations: str = "20"

    @classmethod
    def read(cls, posted: "MultiDict[str, str]") -> "LabForm":
        # A name is repeated all over the page, so keep only enough to tell that it is too long.
        states, symbols = (
            [name.strip()[: LONGEST_NAME + 1] for name in posted.getlist(field)]
            for field in ("states", "symbols")
        )
        _check_size(len(states), len(symbols))

        def rows(name: str, height: int, width: int) -> list[list[str]]:
            cells = posted.getlist(name)
            if not cells or len(cells) != height * width:
                raise InputError("The form is incomplete. Reload the lab.")
            return [cells[first : first + width] for first in range(0, len(cells), width)]

        form = cls(
            states,
            symbols,
            rows("start", 1, len(states))[0],
            rows("transition", len(states), len(states)),
            rows("emission", len(states), len(symbols)),
            **{name: posted[name] for name in list(cls.__annotations__)[5:] if name in posted},
        )
        return form._renamed(posted.getlist("earlier_states"), posted.getlist("earlier_symbols"))

    @property
    def has_valid_names(self) -> bool:
        try:
            _check_names(self.states)
            _check_names(self.symbols)
        except InputError:
            return False
        return True

    def _renamed(self, earlier_states: list[str], earlier_symbols: list[str]) -> "LabForm":
        """The sequences, which were written with the earlier names, follow a change of name."""
        states = _renaming(earlier_states, self.states)
        symbols = _renaming(earlier_symbols, self.symbols)
        if not (states or symbols) or not self.has_valid_names:
            return self

        def rename(item: re.Match[str]) -> str:
            symbol, slash, state = item[0].partition("/")
            return symbols.get(symbol, symbol) + slash + states.get(state, state)

        return replace(
            self,
            observations=ITEM.sub(rename, self.observations),
            labelled=ITEM.sub(rename, self.labelled),
            unlabelled=ITEM.sub(rename, self.unlabelled),
        )

    def model(self) -> HMM:
        _check_names(self.states)
        _check_names(self.symbols)
        start, transition, emission = self.numbers()
        check_rows(start[None], lambda _: Message("π"))
        check_rows(transition, lambda i: Message("Row “%(state)s” of A", state=self.states[i]))
        check_rows(emission, lambda i: Message("Row “%(state)s” of B", state=self.states[i]))
        return HMM(start, transition, emission)

    def numbers(self) -> list[np.ndarray]:
        tables = self.start, self.transition, self.emission
        return [np.vectorize(_probability, otypes=[float])(np.array(t, object)) for t in tables]

    def observed(self) -> list[int]:
        return _look_up(ITEM.findall(_within_limit(self.observations)), self.symbols)

    def unlabelled_sequences(self) -> list[list[int]]:
        return [_look_up(items, self.symbols) for items in _lines(self.unlabelled)]

    def labelled_sequences(self) -> list[tuple[list[int], list[int]]]:
        sequences = []
        for items in _lines(self.labelled):
            for item in items:
                if "/" not in item:
                    example = f"{self.symbols[0]}/{self.states[0]}"
                    raise InputError(
                        "“%(item)s” has no state. Write symbol/state, as in %(example)s.",
                        item=item[: 2 * LONGEST_NAME],
                        example=example,
                    )
            symbols, states = zip(*(item.split("/", 1) for item in items), strict=True)
            sequences.append((_look_up(states, self.states), _look_up(symbols, self.symbols)))
        return sequences

    def with_probabilities(self, *tables: np.ndarray) -> "LabForm":
        start, transition, emission = (np.char.mod("%.6g", table).tolist() for table in tables)
        return replace(self, start=start, transition=transition, emission=emission)

    def rescaled(self) -> "LabForm":
        """Every row divided by its sum. A row of zeros becomes uniform."""
        tables = [np.where(t.any(axis=-1, keepdims=True), t, 1.0) for t in self.numbers()]
        return self.with_probabilities(*(t / t.sum(axis=-1, keepdims=True) for t in tables))

    def sampled(self) -> "LabForm":
        """The same sequences for both ways of learning, with their states and without."""
        limit = current_settings().max_lab_observations
        sequences, length = (whole_number(text, 1, limit) for text in (self.sequences, self.length))
        _check_observations(sequences * length)
        model = self.model()
        random = np.random.default_rng(whole_number(self.sample_seed, 0, LARGEST_SEED))
        labelled, unlabelled = [], []
        for _ in range(sequences):
            states, observations = model.sample(length, random)
            pairs = zip(observations, states, strict=True)
            labelled.append(" ".join(f"{self.symbols[k]}/{self.states[i]}" for k, i in pairs))
            unlabelled.append(" ".join(self.symbols[k] for k in observations))
        return replace(self, labelled="\n".join(labelled), unlabelled="\n".join(unlabelled))

    def with_new_state(self) -> "LabForm":
        """Nothing leads to it yet, so the results stay as they are."""
        states, symbols = len(self.states) + 1, len(self.symbols)
        _check_size(states, symbols)
        return replace(
            self,
            states=[*self.states, _unused_name("S", self.states)],
            start=[*self.start, "0"],
            transition=[*([*row, "0"] for row in self.transition), [f"1/{states}"] * states],
            emission=[*self.emission, [f"1/{symbols}"] * symbols],
        )

    def with_new_symbol(self) -> "LabForm":
        _check_size(len(self.states), len(self.symbols) + 1)
        return replace(
            self,
            symbols=[*self.symbols, _unused_name("O", self.symbols)],
            emission=[[*row, "0"] for row in self.emission],
        )

    def without_state(self, index: int) -> "LabForm":
        return replace(
            self,
            states=_without(self.states, index),
            start=_without(self.start, index),
            transition=[_without(row, index) for row in _without(self.transition, index)],
            emission=_without(self.emission, index),
        ).rescaled()

    def without_symbol(self, index: int) -> "LabForm":
        emission = [_without(row, index) for row in self.emission]
        return replace(self, symbols=_without(self.symbols, index), emission=emission).rescaled()


def whole_number(text: str, lowest: int, highest: int) -> int:
    text = text.strip()
    if text.isdecimal() and len(text) < 20 and lowest <= int(text) <= highest:
        return int(text)
    raise InputError(
        "“%(text)s” is not a whole number from %(lowest)s to the limit of %(highest)s.",
        text=text[:LONGEST_NAME],
        lowest=lowest,
        highest=f"{highest:,}",
    )


def _probability(text: str) -> float:
    """A decimal or a fraction, as any keyboard types it. An empty cell is 0."""
    plain = unicodedata.normalize("NFKC", text).strip().replace(",", ".").replace("。", ".")
    numerator, _, denominator = plain.replace("%", "/100").partition("/")
    try:
        value = float(numerator or 0) / float(denominator or 1)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not 0 <= value < 1e100:  # Above 1 is left to the sum, so that counts can be rescaled.
        raise InputError(
            "“%(text)s” is not a probability. Write it like 0.25 or 1/4.", text=text[:LONGEST_NAME]
        )
    return value


def _check_size(states: int, symbols: int) -> None:
    settings = current_settings()
    if states > settings.max_lab_states:
        raise LimitError("The lab’s limit is %(limit)s states.", limit=settings.max_lab_states)
    if symbols > settings.max_lab_symbols:
        raise LimitError("The lab’s limit is %(limit)s symbols.", limit=settings.max_lab_symbols)


def _check_observations(number: int) -> None:
    if number > (limit := current_settings().max_lab_observations):
        raise LimitError("The lab’s limit is %(limit)s observations.", limit=f"{limit:,}")


def _within_limit(text: str) -> str:
    limit = current_settings().max_lab_observations
    _check_observations(len(ITEM.split(text, maxsplit=limit + 1)) - 1)
    return text


def _check_names(names: Sequence[str]) -> None:
    for index, name in enumerate(names):
        if not ITEM.fullmatch(name) or "/" in name or len(name) > LONGEST_NAME:
            raise InputError(
                "“%(name)s” cannot be a name. Use 1 to %(limit)s characters, with no space, "
                "comma or slash.",
                name=name[:LONGEST_NAME],
                limit=LONGEST_NAME,
            )
        if name in names[:index]:
            raise InputError("The name “%(name)s” is used twice.", name=name)


def _renaming(earlier: list[str], names: list[str]) -> dict[str, str]:
    """From each name that has gone, in its usual spellings, to the one in its place."""
    return {
        spelling: name
        for old, name in zip(earlier, names, strict=False)
        if old and old not in names
        for spelling in (old, old.lower(), old.upper(), old.capitalize())
        if spelling == old or spelling not in (*names, *earlier)
    }


def _lines(text: str) -> list[list[str]]:
    return [items for items in map(ITEM.findall, _within_limit(text).strip().splitlines()) if items]


def _look_up(items: Sequence[str], names: Sequence[str]) -> list[int]:
    """Case matters only between names that differ in nothing else."""
    numbered = list(enumerate(names))
    indices = {name.casefold(): i for i, name in numbered} | {name: i for i, name in numbered}
    try:
        return [indices[item if item in indices else item.casefold()] for item in items]
    except KeyError:
        unknown = next(i for i in items if i not in indices and i.casefold() not in indices)
        raise InputError(
            "“%(name)s” is not one of %(names)s.",
            name=unknown[:LONGEST_NAME],
            names=", ".join(names),
        ) from None


def _unused_name(prefix: str, names: Sequence[str]) -> str:
    return next(name for n in count(len(names) + 1) if (name := f"{prefix}{n}") not in names)


def _without(items: list, index: int) -> list:
    """All but one, unless it is the last."""
    return items[:index] + items[index + 1 :] or items
