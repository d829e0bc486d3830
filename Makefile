PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
BIN := .venv/bin

# The newest Python that numba supports.
NEWEST ?= python3.15
KERNEL_TESTS := $(patsubst %,tests/core/test_%.py,decoding dictionary fuzz hmm inference packing quick_calls sentences)

.PHONY: run test lint check-examples check-wheel check-limits check-bounds check-newest

run: .venv/installed
	$(BIN)/trellis serve --host $(HOST) --port $(PORT)

test: .venv/installed-test
	$(BIN)/python -m tests.drills.warm
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

check-examples: .venv/installed-test .venv/installed-examples
	$(BIN)/python -m pytest -p no:cacheprovider -m examples

check-wheel: .venv/installed-test
	$(BIN)/python -m tests.drills.install wheel

check-bounds: .venv/installed-test
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest -p no:cacheprovider $(KERNEL_TESTS)

check-newest:
	$(NEWEST) -m venv .venv/newest
	.venv/newest/bin/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e ".[test]"
	XDG_CACHE_HOME=$(CURDIR)/.venv/newest/cache .venv/newest/bin/python -m pytest -p no:cacheprovider tests/core

check-limits: .venv/installed-test
	$(BIN)/python -m tests.drills.limits

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

# One extra of pyproject.toml, on top of the pinned versions.
.venv/installed-%: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e ".[$*]"
	touch $@
