PYTHON ?= python3
BIN := .venv/bin
# These two variables would slow the peers.
BENCH := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/pytest benchmarks
NATIVE := setup.py $(shell find csrc pyvt/include -type f)

.PHONY: build lib demo test test-full lint bench bench-wide
.NOTPARALLEL:

$(BIN)/cython:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "setuptools>=77" "cython>=3.1"

# An editable install compiles in place too.
.venv/installed: pyproject.toml | $(BIN)/cython
	$(BIN)/pip install --quiet --editable .
	touch $@ .venv/built

.venv/tools: pyproject.toml | $(BIN)/cython
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed .venv/built

.venv/built: $(NATIVE) | .venv/installed
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

build: .venv/built

lib: | $(BIN)/cython
	$(BIN)/python setup.py --quiet build_library

demo: build
	$(BIN)/pyvt demo

test: .venv/tools build
	$(BIN)/pytest -m "not slow"

test-full: .venv/tools build
	$(BIN)/pytest -m slow

lint: .venv/tools build
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" $(BIN)/cython-lint csrc
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml --allowlist tools/stubtest.txt pyvt._native

bench: .venv/tools build
	$(BENCH)

bench-wide: .venv/tools build
	$(BENCH) -m wide
	PYVT_SIMD=avx2 $(BENCH)
