"""In a checkout, `python -m models.open_wheel FOLDER` builds a wheel with no research model."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

CHECKOUT = Path(__file__).parents[1]
_PACKAGED = "hmmcore", "hmmweb", "models", "static", "templates"
_RESEARCH_FILES = "*.npz", "*.json", "word-classes/*.json.xz"


def copy_open_edition(target: Path) -> None:
    """Copies what a wheel is built from, without the research edition's models and classes."""
    for folder in _PACKAGED:
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree(CHECKOUT / folder, target / folder, ignore=skipped)
    for file in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(CHECKOUT / file, target)
    # A local version lets a lockfile tell the two wheels apart.
    project = target / "pyproject.toml"
    marked = re.sub(r'(?m)^(version = ".*)"', r'\1+open"', project.read_text("utf-8"))
    project.write_text(marked, "utf-8")
    for pattern in _RESEARCH_FILES:
        for path in (target / "models").glob(pattern):
            path.unlink()


if __name__ == "__main__":
    with TemporaryDirectory() as copy:
        copy_open_edition(Path(copy))
        pip = [sys.executable, "-m", "pip", "wheel", "--no-deps"]
        subprocess.run([*pip, "--wheel-dir", sys.argv[1], copy], check=True)
