# Every target sets up what it needs in .venv. To choose the interpreter: make test PYTHON=python3.12
PYTHON ?= python3
VENV ?= .venv
JOBS ?= 3
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --editable

# Installing compiles these, so a change to one installs again. Until then Python would import the old binary.
TYPES := $(wildcard exactmines/*/*.pxd exactmines/*/*/*.pxd)
BUILD := pyproject.toml setup.py $(TYPES) $(TYPES:.pxd=.py) $(wildcard exactmines/kernel/*.pyx)

# Modules are compiled when first used, and kept: most never are, and the tests start Python hundreds of times.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-wine quick tools browser lint docs bench clean

demo: $(VENV)/has-core
	$(BIN)/exactmines solve boards/expert.txt

# A file's tests share a server and a browser, so they stay together. They often wait, so there are more jobs than cores.
test: $(VENV)/has-extra-test
	$(BIN)/python -m pytest -n $(JOBS) --dist loadfile $(ARGS)

# Without the tests marked slow, such as those that need a browser, Dask, nginx or Java.
quick: $(VENV)/has-extra-test
	$(BIN)/python -m pytest -n $(JOBS) --dist loadfile -m "not slow" $(ARGS)

# The engine, the readers, the commands, batch, grading and the players, with a Windows Python.
test-wine:
	.ci/wine $(ARGS)

# One install for all three, since each compiles the kernel.
tools: | $(BIN)/pip
	$(INSTALL) '.[test,lint,docs]'
	@touch $(VENV)/has-core $(VENV)/has-extra-test $(VENV)/has-extra-lint $(VENV)/has-extra-docs

# The page's tests use this browser or a Chromium on the PATH, and are skipped if there is neither.
browser: $(VENV)/has-extra-test
	$(BIN)/playwright install --with-deps chromium

# mypy reads the types of the optional dependencies, which the tests bring.
lint: $(VENV)/has-extra-test $(VENV)/has-extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A broken link or a page outside the navigation fails the build. To read the site: .venv/bin/mkdocs serve
docs: $(VENV)/has-extra-docs
	$(BIN)/mkdocs build --strict

bench: $(VENV)/has-extra-bench
	$(BIN)/python -m benchmarks $(ARGS)

clean:
	rm -rf .venv .wine build dist site *.egg-info .hypothesis .*_cache
	find exactmines -name '*.so' -delete

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: set PYTHON")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-core: $(BUILD) | $(BIN)/pip
	$(INSTALL) .
	@touch $@

$(VENV)/has-extra-%: $(BUILD) | $(BIN)/pip
	$(INSTALL) '.[$*]'
	@touch $@ $(VENV)/has-core
