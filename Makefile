# Each target sets up all that it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: cluster demo docs test quick lint bench bench-all

demo: .venv/has-local
	$(BIN)/python examples/demo.py

# The tests start hundreds of processes, and where PYTHONDONTWRITEBYTECODE is set each would compile Stoic anew.
# Reordering would leave the files with a few long tests for last, and all workers but one idle.
test: .venv/has-dev
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

# The logic of each layer, without the tests that need a model or a database server, or that are long.
QUICK := tests/test_structure.py tests/promises/test_public_api.py tests/kernel tests/skills \
	tests/agent/test_agent.py tests/agent/test_sub_agents.py tests/storage/test_contract.py \
	$(filter-out %/test_shell_rules.py, $(wildcard tests/governance/test_*.py)) \
	$(filter-out %/test_context.py %/test_snapshots.py, $(wildcard tests/runtime/test_*.py)) \
	$(addprefix tests/providers/test_, requests.py replies.py recovery.py router.py) \
	$(addprefix tests/tools/test_, tools.py arguments.py results.py) \
	$(addprefix tests/workflows/test_, steps.py waits.py children.py) tests/server/test_api.py

quick: .venv/has-dev
	$(BIN)/python -m pytest -n auto --dist loadfile -q -m "not model and not cluster" $(QUICK)

# Where docs/cluster.md installs PostgreSQL and Temporal.
cluster bench-all: export PATH := $(CURDIR)/.programs/cluster/bin:$(PATH)

cluster: .venv/has-dev
	$(BIN)/python examples/cluster/up.py $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# This fails on a broken link. To read the site: python -m http.server -d site
docs: .venv/has-dev
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build

bench: .venv/has-dev
	$(BIN)/python benchmarks/loop.py $(ARGS)

BENCHMARKS = loop service sandbox long_run long_session workflows gate isolation after backtest signin partial \
	tenants session_search dashboard takeover sizing search knowledge

# One that misses a bound does not keep the others from running.
bench-all: .venv/has-dev
	@failed=; for each in $(BENCHMARKS); do \
	  PYTHONPATH=. $(BIN)/python benchmarks/$$each.py || failed="$$failed $$each"; \
	done; \
	[ -z "$$failed" ] || { echo "Failed:$$failed"; exit 1; }

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Stoic needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-local: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[local]'
	touch $@

.venv/has-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[all,dev]'
	touch $@
