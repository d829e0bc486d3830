"""A list of words with their figures, as the commands print it."""

from collections.abc import Iterable, Sequence
from typing import Any

from hmmweb.commands.text_input import write


def write_list(fields: Sequence[str], rows: Iterable[Sequence[Any]], output_format: str) -> None:
    from hmmcore import exports

    if output_format == "csv":
        write(exports.csv_table(fields, rows).decode())
    elif output_format == "jsonl":
        write("".join(exports.json_line(dict(zip(fields, row, strict=True))) for row in rows))
    else:
        write("".join("\t".join(map(_shown, row)) + "\n" for row in rows))


def _shown(value: Any) -> str:
    return f"{value:.4f}" if isinstance(value, float) else " ".join(str(value).split())
