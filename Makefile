# Every target does its own set-up: Python 3.11 or later and make are all that it needs.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
UV := $(BIN)/uv
# The product alone, and the product with every extra and the tools for working on it.
INSTALLED := $(VENV)/.installed
READY := $(VENV)/.ready

.PHONY: demo install test lint lock wheels bench

demo: $(INSTALLED)
	@$(BIN)/python examples/demo.py

install: $(INSTALLED)

test: $(READY)
	$(BIN)/pytest -n 2 --dist loadgroup

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Every dependency has a wheel where clerks work, so that installing needs no compiler.
# The `ocr` extra has none yet for Python 3.15.
wheels: | $(UV)
	@for version in 3.11 3.12 3.13 3.14 3.15; do for platform in x86_64-pc-windows-msvc aarch64-apple-darwin; do \
		extras=$$([ $$version = 3.15 ] || echo --all-extras); echo "Python $$version $$platform $$extras"; \
		MACOSX_DEPLOYMENT_TARGET=15.0 $(UV) pip compile --quiet --only-binary :all: $$extras -c requirements.lock \
			--python-version $$version --python-platform $$platform pyproject.toml >/dev/null || exit 1; \
	done; done

# After a change to the dependencies in pyproject.toml.
lock: $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml -o requirements.lock

$(UV):
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet uv

$(INSTALLED): pyproject.toml requirements.lock | $(UV)
	$(UV) pip install --quiet --compile-bytecode --python $(VENV) -c requirements.lock -e .
	@touch $@

$(READY): $(INSTALLED)
	$(UV) pip install --quiet --compile-bytecode --python $(VENV) -c requirements.lock -e '.[services,ocr]' --group dev
	@touch $@

-include deploy/*.mk
