PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo figures lint test test-full

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/costsim demo

figures: install
	$(BIN)/costsim bench docs/figures/friendliness.yaml -o build/figures
	$(BIN)/costsim report build/figures/results.json --figure friendliness -o docs/figures/friendliness.svg

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test: lint
	$(BIN)/pytest -n auto -m "not full"

test-full: lint
	$(BIN)/pytest -n auto
