PYTHON ?= python3
BIN := .venv/bin
NATIVE := setup.py $(wildcard csrc/*.* csrc/simd/* pyvt/include/*)

.PHONY: build demo test test-full lint bench

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "setuptools>=77,<81" "cython>=3.1"
	$(BIN)/pip install --quiet --no-build-isolation --editable .
	touch $@

.venv/built: .venv/installed $(NATIVE)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

.venv/tools: .venv/installed
	$(BIN)/pip install --quiet --no-build-isolation --editable ".[dev]"
	touch $@

build: .venv/built

demo: build
	$(BIN)/pyvt demo

test: build .venv/tools
	$(BIN)/pytest -m "not slow"

test-full: build .venv/tools
	$(BIN)/pytest -m slow

lint: build .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint csrc
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml pyvt._native

bench: build .venv/tools
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/pytest benchmarks
