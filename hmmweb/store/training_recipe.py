"""A recipe names the files that a user's model is trained from, and how to read and use them."""

import hashlib
import io
import json
from dataclasses import asdict, dataclass, field
from typing import IO, Any, Literal

Upload = tuple[str, IO[bytes]]
"""A file's name, which is only ever shown, and its content."""
Role = Literal["corpus", "test"]
Uploads = dict[Role, list[Upload]]


@dataclass(frozen=True)
class Options:
    """An option that is None is left for the corpus reader to guess."""

    task: str | None = None
    format: str | None = None
    encoding: str | None = None
    scheme: str | None = None
    kind: str = "context"
    base: str | None = None
    """This is the name or id of a model to start from."""
    renamings: dict[str, str] = field(default_factory=dict)
    """These are the user's new names for labels of the base or the corpus. "O" drops one."""
    corrections: bool = False
    """If this is set, the corpus corrects `base`, and is weighted until it takes effect."""
    lesson: bool = False
    """If this is set, the one file is no corpus, but the `Lesson` of a labelling project."""


@dataclass(frozen=True)
class Recipe:
    names: dict[Role, list[str]]
    """The owner gave the files these names. On disk they are corpus-0, corpus-1, test-0…"""
    digest: str
    options: Options

    @classmethod
    def of(cls, files: Uploads, options: Options) -> "Recipe":
        names = {role: [name for name, _ in sources] for role, sources in files.items()}
        digests = {role: [_sha256(data) for _, data in sources] for role, sources in files.items()}
        return cls(names, _sha256(io.BytesIO(json.dumps(digests).encode())), options)

    @classmethod
    def from_json(cls, text: str) -> "Recipe":
        fields = json.loads(text)
        return cls(fields["names"], fields["digest"], Options(**fields["options"]))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @property
    def fingerprint(self) -> str:
        """Returns a digest of the contents and options, whatever the files are called."""
        return _sha256(io.BytesIO(json.dumps([self.digest, asdict(self.options)]).encode()))


def _sha256(stream: Any) -> str:
    return hashlib.file_digest(stream, "sha256").hexdigest()
