# Needs only Python 3.11+ and make. Everything is installed in .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--custom-compile-command "make lock"
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
BROWSERS := .ci/browsers
STATIC := {games,tongist,tournaments}/**/static/**/*

# Some images set this, and every process of the tests would then compile its code anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-full coverage faults bench lint lint-browsers lock messages screenshots released-set

# make demo ARGS="--port 8080"
demo: .venv/installed
	@exec $(BIN)/tongist demo $(ARGS)

# The quick tier, which needs only Python: make test ARGS="tests/core -x"
test: .venv/installed-dev
	$(PYTEST) -m "not slow" $(ARGS)

# Every test. One that needs a program which is not installed is skipped.
test-full: .venv/installed-dev
	$(PYTEST) $(ARGS)

# Every test, then the lines and branches that none reached. htmlcov/ shows them in the source.
coverage: .venv/installed-dev
	$(PYTEST) --cov --cov-report term-missing:skip-covered --cov-report html $(ARGS)

# Plays a tournament through every kind of fault, once for each seed: make faults ARGS="--seeds 1-20 --jobs 2"
faults: .venv/installed-dev
	$(BIN)/python -m tests.faults $(ARGS)

# Measures speed beside its peers, which takes an idle machine: make bench ARGS="http playouts"
bench: .venv/installed-bench
	$(BIN)/python -m tests.benchmarks $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# Holds every script and style sheet to the oldest browsers. Needs Node 18 or newer, and npm.
lint-browsers: export BROWSERSLIST_CONFIG := $(BROWSERS)/.browserslistrc
lint-browsers: $(BROWSERS)/node_modules/installed
	node --test $(BROWSERS)/checks.test.js
	$(BROWSERS)/node_modules/.bin/eslint --config $(BROWSERS)/eslint.config.js '$(STATIC).js'
	$(BROWSERS)/node_modules/.bin/stylelint --config $(BROWSERS)/stylelint.config.js '$(STATIC).css'

# Adds new text to the catalogues in tongist/locale/, and compiles them. Needs GNU gettext.
messages: .venv/installed-dev
	$(BIN)/python -m tests.languages

# Remakes docs/images/ from real servers. Needs Chromium. One set of pictures: make screenshots ARGS=guide
screenshots: .venv/installed-dev
	$(BIN)/python -m tests.screenshots $(ARGS)

# Keeps what a release stores and answers, for the tests: make released-set COMMIT=v0.2.0. Needs PostgreSQL.
released-set: .venv/installed-dev
	$(BIN)/python -m tests.released $(COMMIT)

# Keeps the pins that still fit pyproject.toml. make lock ARGS=--upgrade moves them on.
lock: | $(BIN)/pip
	$(INSTALL) uv
	$(COMPILE) $(ARGS) --output-file requirements.txt
	$(COMPILE) $(ARGS) --extra dev --constraint requirements.txt --no-annotate --output-file requirements-dev.txt
	$(COMPILE) $(ARGS) --extra bench --constraint requirements-dev.txt --no-annotate --output-file requirements-bench.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Tongist needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/pip
	$(INSTALL) --requirement requirements.txt --editable .
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(INSTALL) --requirement requirements-dev.txt
	@touch $@

.venv/installed-bench: requirements-bench.txt .venv/installed-dev
	$(INSTALL) --requirement requirements-bench.txt
	@touch $@

$(BROWSERS)/node_modules/installed: $(BROWSERS)/package-lock.json
	cd $(BROWSERS) && npm ci --no-audit --no-fund --loglevel error
	@touch $@
