"""The tables and the machine code that are kept on disk."""

import ast
import gc
import os
import pickle
import stat
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest

import hmmcore
from hmmcore.native import cache, digests
from tests.drills.corpus import words_corpus

LIBRARY = Path(hmmcore.__file__).parent
TABLE = np.arange(1, 5000)


@pytest.fixture
def derived(tmp_path):
    """Gives the table, and whether it had to be derived."""

    def get(source=b""):
        calls = []
        arrays = cache.cached_arrays(
            "test", source, lambda: calls.append(1) or {"table": TABLE}, "scoring", tmp_path
        )
        assert (arrays["table"] == TABLE).all()
        return bool(calls)

    return get


def test_a_table_is_derived_once_for_each_source(derived):
    assert [derived(), derived(), derived(b"another")] == [True, False, True]


def test_a_new_table_of_characters_makes_every_table_stale(derived, monkeypatch):
    derived()
    monkeypatch.setattr(cache, "version", lambda library: "99" if library == "opencc" else "1")
    monkeypatch.setattr(cache, "_libraries", cache._libraries.__wrapped__)
    assert derived()


@pytest.mark.parametrize("name", ["table.npy", "checksums.json"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(file.read_bytes()[:-9]),
        lambda file: file.write_bytes(file.read_bytes()[:-9] + bytes(9)),
        Path.unlink,
    ],
    ids=["empty", "cut short", "zeros", "missing"],
)
def test_a_damaged_table_is_made_again(derived, tmp_path, name, damage):
    derived()
    damage(next(tmp_path.rglob(name)))
    assert [derived(), derived()] == [True, False]


def test_stray_files_do_no_harm(derived, tmp_path):
    derived()
    for folder in [path for path in tmp_path.rglob("*") if path.is_dir()]:
        (folder / ".DS_Store").write_bytes(b"\0\1")
    assert [derived(), derived(b"2"), derived(b"3"), derived(b"3")] == [False, True, True, False]


def test_damaged_machine_code_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("TRELLIS_CACHE", str(tmp_path))
    (tmp_path / "loop.py").write_text(
        "from hmmcore.native.compiled import kernel\n"
        "@kernel\ndef twice(n):\n    return 2 * n\n"
        "print(twice(21))\n"
    )
    for _ in range(2):
        done = subprocess.run([sys.executable, tmp_path / "loop.py"], capture_output=True)
        assert done.stdout.split() == [b"42"], done.stderr
        files = list(tmp_path.rglob("twice-*.nbc"))
        assert files
        for file in files:
            file.write_bytes(b"")


@pytest.mark.parametrize("stage", digests.STAGES)
def test_a_stages_digest_covers_all_that_it_imports(stage):
    covered = set(digests.code_under(stage))
    assert LIBRARY / stage / "__init__.py" in covered
    for file in covered:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("hmmcore."):
                path = LIBRARY.parent.joinpath(*node.module.split("."))
                # These hold no number and no loop.
                if path.name not in ("errors", "tasks", "lists"):
                    assert {path.with_suffix(".py"), path / "__init__.py"} & covered, file


def test_a_free_threaded_python_is_refused():
    code = (
        "import sysconfig; sysconfig.get_config_vars()['Py_GIL_DISABLED'] = 1; import hmmcore.hmm"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "cannot run on a free-threaded Python" in done.stderr


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "words.txt").write_bytes(words_corpus())
    return lambda: hmmcore.train(hmmcore.read_corpus(tmp_path / "words.txt"))


def test_a_model_that_is_let_go_is_freed_without_the_collector(mine):
    model = mine()
    model.cut("我们学习"), model.analyze("我们学习"), model.tag("我们"), pickle.dumps(model)
    hmmcore.explain(model, "我们学习", 0, 2)
    model = mine()  # The first use compiled its loops, which leaves frames behind.
    gc.disable()
    try:
        model.cut("我们学习", whole_names=False), model.analyze("我们"), pickle.dumps(model)
        scorers = weakref.ref(model.scorers)
        del model
        assert scorers() is None
    finally:
        gc.enable()


def test_a_model_that_is_sent_again_is_not_derived_again(mine):
    model = mine()
    first, second = (pickle.loads(pickle.dumps(model.cut)).__self__ for _ in range(2))
    assert first is second is not model
    assert first.cut("我们学习语言") == ["我们", "学习", "语言"]


SMALL_LIBRARY = """
import numpy as np
from hmmcore.native import folders, machine_code
from hmmcore.native.cache import cached_arrays
from hmmcore.native.compiled import kernel, subroutine
from hmmcore.native.dispatchers import Loop

@subroutine
def total(numbers):
    result = 0
    for number in numbers:
        result += number
    return result

@kernel
def twice(numbers):
    return 2 * total(numbers)

def derive():
    print("derived")
    return {"table": np.arange(100)}

table = cached_arrays("small", b"", derive, "native")["table"]
print(twice(table), twice(table[::2]), "compiled" * bool(twice.stats.cache_misses))
for name in Loop.files_used:
    machine_code.make_portable(name)
"""


@pytest.fixture
def run_small_library(tmp_path):
    """Runs it with a cache of its own. Root may write anywhere, unless it gives up the right."""
    (tmp_path / "small.py").write_text(SMALL_LIBRARY)
    (tmp_path / "cache").mkdir()
    as_plain_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    def run(**environment):
        done = subprocess.run(
            [*as_plain_user, sys.executable, tmp_path / "small.py"],
            env=os.environ | {"TRELLIS_CACHE": str(tmp_path / "cache")} | environment,
            capture_output=True,
            text=True,
        )
        return done.stdout.split(), done.stderr

    yield run
    subprocess.run(["chmod", "-R", "u+w", tmp_path], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="It takes away the right to write.")
def test_a_read_only_cache_serves_another_user_on_another_processor(run_small_library, tmp_path):
    assert run_small_library() == (["derived", "9900", "4900", "compiled"], "")
    files = list((tmp_path / "cache").rglob("*"))
    assert all(file.stat().st_mode & stat.S_IROTH for file in files if file.suffix != ".lock")
    subprocess.run(["chmod", "-R", "a-w", tmp_path / "cache"], check=True)
    elsewhere = {"NUMBA_CPU_NAME": "generic", "HOME": str(tmp_path / "nobody")}
    assert run_small_library(**elsewhere) == (["9900", "4900"], "")


@pytest.mark.skipif(sys.platform != "linux", reason="It takes away the right to write.")
def test_it_says_once_that_nothing_can_be_kept(run_small_library, tmp_path):
    (tmp_path / "cache").chmod(0o555)
    printed, notice = run_small_library()
    assert printed == ["derived", "9900", "4900", "compiled"]
    assert notice.count("\n") == 1 and "`trellis prepare`" in notice
