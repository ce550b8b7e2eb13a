"""The quick tests of all that runs native code, on a build with ASan and UBSan."""

import sys

import pytest

FLAGS = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
# These test files and processes, not native code.
IGNORED = ["batch", "builds", "cli", "io"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="preloads GCC's sanitizer runtime")
def test_native_code_is_clean(run, checkout):
    build = [sys.executable, "setup.py", "build_ext", "--inplace"]
    run(*build, cwd=checkout, CC="gcc", CFLAGS=FLAGS, LDFLAGS=FLAGS)
    # The C++ library too, or ASan can't pass on the exceptions of other packages.
    runtimes = [run("gcc", f"-print-file-name=lib{lib}.so").strip() for lib in ("asan", "stdc++")]
    sanitized = {
        "LD_PRELOAD": " ".join(runtimes),
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1",  # Python itself leaks.
        "UBSAN_OPTIONS": "print_stacktrace=1",
        "PYTHONMALLOC": "malloc",
        "PYTHONPATH": str(checkout),
    }
    code = "from pyvt._native import core; print(b'__asan' in open(core.__file__, 'rb').read())"
    assert run(sys.executable, "-c", code, cwd=checkout, **sanitized).strip() == "True"
    # Capturing at the level of file descriptors would lose a sanitizer's report.
    tests = [sys.executable, "-m", "pytest", "-q", "-m", "not slow", "--capture=sys"]
    tests += ["--numprocesses=2"]
    run(*tests, *(f"--ignore=tests/{name}" for name in IGNORED), cwd=checkout, **sanitized)
