PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
BIN := .venv/bin

.PHONY: run test lint check-wheel check-limits check-bounds

run: .venv/installed
	$(BIN)/trellis serve --host $(HOST) --port $(PORT)

test: .venv/installed-test
	$(BIN)/python -m pytest

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

check-wheel: .venv/installed-test
	$(BIN)/python -m tests.drills.install wheel

check-bounds: .venv/installed-test
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest -p no:cacheprovider tests/core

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
