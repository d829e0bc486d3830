import io

import numpy as np
import pytest

from benchmarks.fuzz import attempt, models
from hmmcore.errors import InputError
from hmmcore.model.loading import model_from_bytes


@pytest.mark.parametrize(
    ("target", "count"), [("corpus", 1000), ("training", 40), ("dictionary", 100), ("model", 200)]
)
def test_damaged_input_is_read_or_refused(target, count):
    assert {attempt(target, seed)[1] for seed in range(count)} == {"read", "refused"}


@pytest.mark.parametrize(
    ("member", "alter"),
    [
        ("items", np.zeros_like),
        ("header", lambda a: np.frombuffer(a.tobytes().replace(b"custom", rb"\ud800"), np.uint8)),
    ],
    ids=["every token is the padding", "a lone surrogate in the name"],
)
def test_model_files_that_fuzzing_found_are_refused(member, alter):
    arrays = dict(np.load(io.BytesIO(models()[-1].to_bytes())))
    np.savez(buffer := io.BytesIO(), **arrays | {member: alter(arrays[member])})
    with pytest.raises(InputError, match="damaged"):
        model_from_bytes(buffer.getvalue())
