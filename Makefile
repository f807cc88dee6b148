PYTHON ?= python3
BIN := .venv/bin

.PHONY: run setup test pictures

run: .venv/app-installed
	$(BIN)/sasshi

setup: .venv/tests-installed

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

pictures: setup
	$(BIN)/pytest --quiet --snapshot-update tests/tui -k "test_view or test_snapshots"
	$(BIN)/python docs/screenshot.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app-installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/tests-installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@ .venv/app-installed
