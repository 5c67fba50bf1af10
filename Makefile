# Every target makes the virtual environment that it needs.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-install lint

demo: .venv/installed
	cd .venv/lib/python*/site-packages/matplotlib/mpl-data/sample_data && "$(CURDIR)/$(BIN)/vitrail" predict grace_hopper.jpg

test: .venv/installed-dev
	$(BIN)/pytest

# The wheel with its declared dependencies alone, in a fresh environment outside the checkout.
test-install:
	set -e; folder=$$(mktemp -d); trap 'rm -rf "$$folder"' EXIT; \
	$(PYTHON) -m venv "$$folder/venv"; \
	"$$folder/venv/bin/pip" wheel --quiet --no-deps --wheel-dir "$$folder" .; \
	"$$folder/venv/bin/pip" install --quiet --no-compile "$$folder"/vitrail-*.whl; \
	"$$folder/venv/bin/python" -I tests/installed/every_verb.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
