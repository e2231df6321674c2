# Each target sets up all that it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: cluster demo test lint bench bench-all

demo: .venv/has-local
	$(BIN)/python examples/demo.py

test: .venv/has-dev
	$(BIN)/python -m pytest -n auto --dist loadfile $(ARGS)

# Where docs/cluster.md installs PostgreSQL and Temporal.
cluster bench-all: export PATH := $(CURDIR)/.programs/cluster/bin:$(PATH)

cluster: .venv/has-dev
	$(BIN)/python examples/cluster/up.py $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-dev
	$(BIN)/python benchmarks/loop.py $(ARGS)

bench-all: bench
	$(BIN)/python benchmarks/service.py
	$(BIN)/python benchmarks/sandbox.py
	$(BIN)/python benchmarks/long_run.py
	$(BIN)/python benchmarks/long_session.py
	$(BIN)/python benchmarks/gate.py
	$(BIN)/python benchmarks/takeover.py
	$(BIN)/python benchmarks/sizing.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Stoic needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-local: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[local]'
	touch $@

.venv/has-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[all,dev]'
	touch $@
