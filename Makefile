PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
PIP := $(BIN)/pip install --constraint constraints.txt

.PHONY: install run demo test lint faults bench reference

install: .venv/installed

run: install
	$(BIN)/support-memory serve

demo: install
	$(BIN)/support-memory demo

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

faults: .venv/installed-dev
	FAULT_TICKETS=2000 FAULT_COUNT=50 $(BIN)/pytest tests/operations/test_faults.py

bench: .venv/installed-dev
	$(if $(DATA),,$(error Name the evaluation data: make bench DATA=folder [HINDSIGHT=url]))
	$(BIN)/python -m benchmarks --data $(DATA) $(if $(HINDSIGHT),--hindsight $(HINDSIGHT))

reference: .venv/installed-dev
	$(BIN)/python -m docs.generate
	$(BIN)/python -m clients.typescript.generate

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(PIP) --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(PIP) --editable '.[dev]' --editable clients/python
	touch $@ .venv/installed
