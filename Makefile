# Every target makes the virtual environment that it needs.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-install test-serving lint

demo: .venv/installed
	cd .venv/lib/python*/site-packages/matplotlib/mpl-data/sample_data && "$(CURDIR)/$(BIN)/vitrail" predict grace_hopper.jpg

# One process a core, each with one thread: the models in the tests are too small to use more.
test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# The wheel with its declared dependencies alone, in a fresh environment outside the checkout.
test-install:
	set -e; folder=$$(mktemp -d); trap 'rm -rf "$$folder"' EXIT; \
	$(PYTHON) -m venv "$$folder/venv"; \
	"$$folder/venv/bin/pip" wheel --quiet --no-deps --wheel-dir "$$folder" .; \
	"$$folder/venv/bin/pip" install --quiet --no-compile "$$folder"/vitrail-*.whl; \
	"$$folder/venv/bin/python" -I tests/installed/every_verb.py

# The serving install in a fresh environment: its size, and a prediction with each kind of export.
test-serving:
	set -e; folder=$$(mktemp -d); trap 'rm -rf "$$folder"' EXIT; \
	$(PYTHON) -m venv "$$folder/venv"; \
	"$$folder/venv/bin/pip" install --quiet ./serving; \
	test "$$(du -sk "$$folder/venv" | cut -f1)" -lt $$((500000000 / 1024)); \
	for model in vit.onnx optimised.xml; do \
		VITRAIL_CACHE="$$folder" "$$folder/venv/bin/vitrail" predict docs/pictures/answers.png --model tests/export/released/$$model; \
	done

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
