PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
BIN := .venv/bin
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile \
	--no-loadscope-reorder
ESLINT := .ci/eslint

.PHONY: demo test quick coverage lint bench pins

demo: .venv/with-app
	$(BIN)/gossan demo

test: .venv/with-test
	$(BIN)/python -m compileall -q src
	$(PYTEST)

# The readers and the methods, without whole jobs, fitted models, servers, browsers or real data.
quick: .venv/with-test
	$(PYTEST) -k "not real" tests/columns tests/io tests/spatial tests/synthetic

# Compiled loops and child processes are not traced, so their lines count as missed.
coverage: .venv/with-test
	$(PYTEST) --cov=gossan --cov-report=term:skip-covered --cov-report=html

lint: .venv/with-lint $(ESLINT)/node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(ESLINT)/node_modules/.bin/eslint --config $(ESLINT)/eslint.config.js src

# Needs Node 26 or later.
$(ESLINT)/node_modules: $(ESLINT)/package-lock.json
	cd $(ESLINT) && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

bench: .venv/with-bench
	$(BIN)/python -m benchmarks

# Needs uv.
pins:
	uv pip compile --universal --upgrade --python-version $(PYTHON_VERSION) --all-extras --no-header --no-annotate \
		--quiet pyproject.toml --output-file constraints.txt

$(BIN)/pip: .python-version
	$(PYTHON) -m venv --clear .venv

.venv/with-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing pinned versions into .venv; this takes a few minutes the first time."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.$(if $(filter app,$*),,[$*])'
	touch $@
