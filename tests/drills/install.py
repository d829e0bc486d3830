"""Install into a new environment outside the checkout, make it read-only, then serve and train.

python -m tests.drills.install wheel    # a wheel of the working tree, after `trellis prepare`
python -m tests.drills.install git      # pip install git+file://…, from the last commit
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from benchmarks.serving import Client, Server
from tests.drills.corpus import words_corpus

CHECKOUT = Path(__file__).resolve().parents[2]
PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
# Root may write anywhere, unless it gives up the right to.
AS_PLAIN_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
TEXT = "记者王小明在北京大学 www.example.org 采访。电话 138-0013-8000。\nAda flew to London.\n"
COMMANDS = (
    *("segment", "segment --search --discover", "segment --split-names --format jsonl"),
    *("entities", "entities --discover --format csv", "pos", "keywords", "frequencies", "redact"),
)


def build_wheel(folder):
    # From a copy, since setuptools leaves a build folder whose stale files get into later wheels.
    skipped = shutil.ignore_patterns(".*", "build", "__pycache__", "*.egg-info", "prepared")
    source = shutil.copytree(CHECKOUT, folder / "source", ignore=skipped)
    subprocess.run([sys.executable, *PIP, "wheel", "--no-deps", "-w", folder, source], check=True)
    shutil.rmtree(source)
    return next(folder.glob("*.whl"))


def use(client):
    for page in "/", "/train", "/models", "/models/zh-words", "/lab", "/static/trellis.css":
        assert client.get(page).status == 200, page
    chinese = Client(client.port, {"Accept-Language": "zh-CN"})
    assert "训练".encode() in chinese.get("/train").body
    model = client.wait_for(client.upload("/api/models", words_corpus()).json["url"])
    assert model["status"] == "ready", model
    spans = client.post("/api/analyze", text="我们学习语言", model=model["id"]).json["spans"]
    assert [span["text"] for span in spans] == ["我们", "学习", "语言"]


def as_another_user(python):
    """That takes root, and a Python that is not in root's own home."""
    can = os.geteuid() == 0 and not subprocess.run([*AS_NOBODY, "env", python, "-V"]).returncode
    return AS_NOBODY if can else AS_PLAIN_USER


def run_commands(trellis, environment):
    """Each would say on standard error that it cannot keep what it has to compile or derive."""
    for command in COMMANDS:
        done = subprocess.run(
            [*trellis, *command.split()],
            input=TEXT.encode(),
            env=environment,
            cwd="/",
            capture_output=True,
        )
        assert done.returncode == 0 and b"prepare" not in done.stderr, (command, done.stderr)


def main(source):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        package = build_wheel(folder) if source == "wheel" else f"git+{CHECKOUT.as_uri()}"
        installed = folder / "environment"
        venv.create(installed, symlinks=True, with_pip=True)
        python = str(installed / "bin" / "python")
        subprocess.run([python, *PIP, "install", package], check=True)
        if source == "wheel":
            subprocess.run([installed / "bin" / "trellis", "prepare"], check=True)
        subprocess.run(["chmod", "-R", "a-w", installed], check=True)
        folder.chmod(0o777)
        before = set(installed.rglob("*"))
        server = Server(folder, python=python)
        trellis = [*as_another_user(python), installed / "bin" / "trellis"]
        server.command = [*trellis, "serve"]
        server.environment["NUMBA_CPU_NAME"] = "generic"  # It stands for another processor.
        server.environment.pop("XDG_CACHE_HOME", None)
        server.environment["HOME"] = str(installed)  # A service account's home is read-only too.
        with server:
            use(Client(server.port))
        if source == "wheel":
            run_commands(trellis, server.environment)
            made = [path for path in (folder / "data" / "cache").rglob("*") if path.is_file()]
            assert not made, f"The server compiled or derived {made}"
        # Python started in the checkout finds the checkout's packages before the installed ones.
        example = (
            "import hmmcore, hmmweb.settings as s; hmmcore.load('zh-words').labels; s.STATIC.stat()"
        )
        subprocess.run([python, "-B", "-c", example], cwd=CHECKOUT, check=True)
        assert set(installed.rglob("*")) == before, "The install folder was written to"
    print(f"Installed from {source}, read-only: it serves the pages and trains a model.")


if __name__ == "__main__":
    main(*sys.argv[1:])
