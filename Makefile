PYTHON ?= python3
BIN := .venv/bin
# These two variables would slow the peers.
BENCH := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/pytest benchmarks
NATIVE := setup.py $(shell find csrc pyvt/include -type f)
SANITIZE := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
FUZZ_SECONDS ?= 300

.PHONY: build lib demo test test-full fuzz lint bench bench-wide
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

.venv/networks: pyproject.toml | .venv/tools
	$(BIN)/pip install --quiet --editable ".[networks]"
	touch $@

.venv/built: $(NATIVE) | .venv/installed
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

build: .venv/built

lib: | $(BIN)/cython
	$(BIN)/python setup.py --quiet build_library

demo: build
	$(BIN)/pyvt demo

test: .venv/tools build
	$(BIN)/pytest -m "not slow" --numprocesses=2

test-full: .venv/tools .venv/networks build
	$(BIN)/pytest -m slow

# The loader under Clang's sanitisers. This adds what it finds to build/fuzz/corpus.
fuzz: build/fuzz/fuzz
	tar -xf tests/library/corpus.tar.xz -C build/fuzz
	cd build/fuzz && ./fuzz -max_total_time=$(FUZZ_SECONDS) -timeout=20 corpus

build/fuzz/libpyvt.a: $(NATIVE) | $(BIN)/cython
	CC=clang CFLAGS="$(SANITIZE) -fsanitize=fuzzer-no-link -w" LDFLAGS=-Wl,-z,undefs \
		$(BIN)/python setup.py --quiet build_library --build-temp $(@D) --build-lib $(@D)

build/fuzz/fuzz: LINK := -fsanitize=fuzzer
build/fuzz/starve: LINK := -Wl,--wrap=malloc,--wrap=calloc,--wrap=posix_memalign
build/fuzz/fuzz build/fuzz/starve: build/fuzz/%: tests/library/%.c build/fuzz/libpyvt.a
	clang -O2 $(SANITIZE) $(LINK) -I pyvt/include $^ -lm -o $@

lint: .venv/tools build
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" $(BIN)/cython-lint csrc
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml --allowlist tools/stubtest.txt pyvt._native.core

bench: .venv/tools build
	$(BENCH)

bench-wide: .venv/tools build
	$(BENCH) -m wide
	PYVT_SIMD=avx2 $(BENCH)
