PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: setup demo test bench

setup: $(READY)

$(READY): requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

demo: $(READY)
	$(BIN)/python -m lexiscope run --starter --quiet rules

test: $(READY)
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/python -m pytest --numprocesses 2

bench: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)
