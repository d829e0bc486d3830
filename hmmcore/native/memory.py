"""Lets compiled loops read and write words of memory by their address."""

from typing import Any

from numba import intp, void
from numba.core.cgutils import intp_t
from numba.extending import intrinsic


def _word_at(builder: Any, values: Any) -> Any:
    return builder.gep(builder.inttoptr(values[0], intp_t.as_pointer()), [values[1]])


def _read_word(_: Any, address: Any, index: Any) -> Any:
    return intp(intp, intp), lambda _, builder, __, values: builder.load(_word_at(builder, values))


def _write_word(_: Any, address: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _word_at(builder, values))

    return void(intp, intp, intp), generate


read_word: Any = intrinsic(_read_word)
write_word: Any = intrinsic(_write_word)
