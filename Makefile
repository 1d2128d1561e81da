# Each target sets up what it needs in .venv. Only Python 3.11 or later, git and make must be there.
# `test-agents` also needs Linux, Node.js 20 or later, tmux and iproute2. `test-peers` needs Node.js 20.19 or later.
PYTHON ?= python3
VENV ?= .venv
ifeq ($(OS),Windows_NT)
BIN := $(VENV)/Scripts
# The tests read the docs, which are UTF-8.
export PYTHONUTF8 := 1
else
BIN := $(VENV)/bin
export PATH := $(abspath $(BIN)):$(PATH)
endif

.PHONY: demo test test-spawned test-agents test-peers lint bench docs

demo: $(VENV)/.demo
	@examples/demo.sh

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --dist loadfile $(ARGS)

# macOS and Windows start each worker as a new interpreter, which gets only what can be pickled.
# test_workers.py starts its own workers, and test_properties.py would start hundreds.
test-spawned: $(VENV)/.dev
	PLAN_GATES_TEST_SPAWNED=1 $(BIN)/pytest -n auto --dist loadfile tests/engine \
		--ignore tests/engine/test_workers.py --ignore tests/engine/test_properties.py $(ARGS)

# The real coding agents run where there is only loopback. All that they start ends with the namespace.
test-agents: $(VENV)/.dev $(VENV)/.agents
	PLAN_GATES_TEST_AGENTS=$(abspath $(VENV))/agents unshare --map-root-user --net --pid --fork --kill-child --mount-proc \
		sh -c 'ip link set lo up && "$$@"' - $(BIN)/pytest tests/agents/real_agents.py tests/agents/real_reviewers.py $(ARGS)

test-peers: $(VENV)/.dev $(VENV)/.peers
	PLAN_GATES_TEST_PEERS=$(abspath $(VENV))/peers $(BIN)/pytest -rfx tests/peers/real_tools.py $(ARGS)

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

$(VENV)/.agents: tests/agents/package.json | $(BIN)/python
	mkdir -p $(VENV)/agents
	cp $< $(VENV)/agents
	npm install --prefix $(VENV)/agents --no-package-lock --no-audit --no-fund
	@touch $@

# GSD's optional packages are a coding agent's binaries, which its scripts do not need.
$(VENV)/.peers: tests/peers/package.json | $(BIN)/python
	mkdir -p $(VENV)/peers
	cp $< $(VENV)/peers
	npm install --prefix $(VENV)/peers --ignore-scripts --omit=optional --no-package-lock --no-audit --no-fund
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[review,lsp,test,lint]'
	@touch $@
