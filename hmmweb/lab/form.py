"""A `LabForm` has the lab's fields as typed, so that a slip is shown back and nothing is lost."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from werkzeug.datastructures import MultiDict

from hmmcore.errors import InputError, LimitError, Message, require_at_most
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
    earlier_states: Sequence[str] = ()
    earlier_symbols: Sequence[str] = ()
    """The sequences are written in these names, which lag while a new name is not yet valid."""

    def __post_init__(self) -> None:
        for kind in "states", "symbols":
            if len(getattr(self, f"earlier_{kind}")) != len(names := getattr(self, kind)):
                object.__setattr__(self, f"earlier_{kind}", names)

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
            **{name: posted[name] for name in list(cls.__annotations__)[5:-2] if name in posted},
            earlier_states=posted.getlist("earlier_states"),
            earlier_symbols=posted.getlist("earlier_symbols"),
        )
        return form._renamed()

    def _renamed(self) -> "LabForm":
        """Returns the form with its sequences in the present names, where those are valid."""
        states = self.earlier_states if _fault_in(self.states) else self.states
        symbols = self.earlier_symbols if _fault_in(self.symbols) else self.symbols
        if (states, symbols) == (self.earlier_states, self.earlier_symbols):
            return self
        new_state = _renaming(self.earlier_states, states)
        new_symbol = _renaming(self.earlier_symbols, symbols)

        def rename(item: re.Match[str]) -> str:
            symbol, slash, state = item[0].partition("/")
            return new_symbol(symbol) + slash + new_state(state)

        return replace(
            self,
            observations=ITEM.sub(rename, self.observations),
            labelled=ITEM.sub(rename, self.labelled),
            unlabelled=ITEM.sub(rename, self.unlabelled),
            earlier_states=states,
            earlier_symbols=symbols,
        )

    def model(self) -> HMM:
        if fault := _fault_in(self.states) or _fault_in(self.symbols):
            raise fault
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
        """Divides every row by its sum. A row of zeros becomes uniform."""
        tables = [np.where(t.any(axis=-1, keepdims=True), t, 1.0) for t in self.numbers()]
        return self.with_probabilities(*(t / t.sum(axis=-1, keepdims=True) for t in tables))

    def sampled(self) -> "LabForm":
        """Fills in the same sequences for both ways of learning, with their states and without."""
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
        """Adds a state that nothing leads to yet, so that the results stay as they are."""
        states, symbols = len(self.states) + 1, len(self.symbols)
        _check_size(states, symbols)
        name = _unused_name("S", [*self.states, *self.earlier_states], states)
        return replace(
            self,
            states=[*self.states, name],
            earlier_states=[*self.earlier_states, name],
            start=[*self.start, "0"],
            transition=[*([*row, "0"] for row in self.transition), [f"1/{states}"] * states],
            emission=[*self.emission, [f"1/{symbols}"] * symbols],
        )

    def with_new_symbol(self) -> "LabForm":
        _check_size(len(self.states), symbols := len(self.symbols) + 1)
        name = _unused_name("O", [*self.symbols, *self.earlier_symbols], symbols)
        return replace(
            self,
            symbols=[*self.symbols, name],
            earlier_symbols=[*self.earlier_symbols, name],
            emission=[[*row, "0"] for row in self.emission],
        )

    def without_state(self, index: int) -> "LabForm":
        smaller = replace(
            self,
            states=_without(self.states, index),
            earlier_states=_without(self.earlier_states, index),
            start=_without(self.start, index),
            transition=[_without(row, index) for row in _without(self.transition, index)],
            emission=_without(self.emission, index),
        )
        return smaller._renamed().rescaled()

    def without_symbol(self, index: int) -> "LabForm":
        smaller = replace(
            self,
            symbols=_without(self.symbols, index),
            earlier_symbols=_without(self.earlier_symbols, index),
            emission=[_without(row, index) for row in self.emission],
        )
        return smaller._renamed().rescaled()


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
    """Reads a decimal or a fraction, as any keyboard types it. An empty cell is 0."""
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
    require_at_most(states, settings.max_lab_states, "The lab’s limit is %(limit)s states.")
    require_at_most(symbols, settings.max_lab_symbols, "The lab’s limit is %(limit)s symbols.")


def _check_observations(number: int) -> None:
    if number > (limit := current_settings().max_lab_observations):
        raise LimitError("The lab’s limit is %(limit)s observations.", limit=f"{limit:,}")


def _within_limit(text: str) -> str:
    limit = current_settings().max_lab_observations
    _check_observations(len(ITEM.split(text, maxsplit=limit + 1)) - 1)
    return text


def _fault_in(names: Sequence[str]) -> InputError | None:
    for index, name in enumerate(names):
        if not ITEM.fullmatch(name) or "/" in name or len(name) > LONGEST_NAME:
            return InputError(
                "“%(name)s” cannot be a name. Use 1 to %(limit)s characters, with no space, "
                "comma or slash.",
                name=name[:LONGEST_NAME],
                limit=LONGEST_NAME,
            )
        if name in names[:index]:
            return InputError("The name “%(name)s” is used twice.", name=name)
    return None


def _renaming(earlier: Sequence[str], names: Sequence[str]) -> Callable[[str], str]:
    """Returns a function from an item in the earlier names to the name now in the same position."""
    position_before, position_now = _finder(earlier), _finder(names)

    def renamed(item: str) -> str:
        position = position_before(item)
        if position is None or (item != earlier[position] and position_now(item) == position):
            return item
        return names[position]

    return renamed


def _finder(names: Sequence[str]) -> Callable[[str], int | None]:
    """Returns a look-up of positions. Case matters only where it alone tells names apart."""
    numbered = list(enumerate(names))
    positions = {name.casefold(): i for i, name in numbered} | {name: i for i, name in numbered}
    return lambda item: positions.get(item, positions.get(item.casefold()))


def _lines(text: str) -> list[list[str]]:
    return [items for items in map(ITEM.findall, _within_limit(text).strip().splitlines()) if items]


def _look_up(items: Sequence[str], names: Sequence[str]) -> list[int]:
    position_of, positions = _finder(names), []
    for item in items:
        if (position := position_of(item)) is None:
            raise InputError(
                "“%(name)s” is not one of %(names)s.",
                name=item[:LONGEST_NAME],
                names=", ".join(names),
            )
        positions.append(position)
    return positions


def _unused_name(prefix: str, names: Sequence[str], number: int) -> str:
    return next(name for n in count(number) if (name := f"{prefix}{n}") not in names)


def _without(items: Sequence, index: int) -> list:
    """Returns all the items but one. An only item stays."""
    return [*items[:index], *items[index + 1 :]] or list(items)
