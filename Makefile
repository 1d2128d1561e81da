# Each target sets up what it needs in .venv. Only Python 3.11 or later, git and make must be there.
PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)
BIN := $(VENV)/bin

.PHONY: demo test lint bench docs

demo: $(VENV)/.demo
	@examples/demo.sh

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --dist loadfile $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# Timed as users install it: from a wheel, in an environment of its own.
bench: | $(BIN)/python
	$(BIN)/python -m venv $(VENV)/bench
	$(VENV)/bench/bin/pip install -q '.[bench,lsp]'
	$(VENV)/bench/bin/python tests/bench/run.py $(ARGS)

docs: $(VENV)/.dev
	$(BIN)/python tests/generated.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.demo: | $(BIN)/python
	$(BIN)/pip install -q pre-commit
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[review,lsp,test,lint]'
	@touch $@
