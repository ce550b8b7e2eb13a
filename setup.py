"""Builds each csrc/NAME.pyx as the module pyvt._native.NAME, for the stable ABI."""

import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGE = "pyvt._native"
SOURCES = Path("csrc")
GENERATED = Path("build/cython")
# Neither -march=native nor -ffast-math: leaf loops pick their instructions at import, and fast
# math changes the whole process's arithmetic.
FLAGS = ["-O3", "-g0", "-fopenmp-simd", "-fno-math-errno", "-fno-trapping-math", "-Wno-psabi"]


def extension(name: str, source: Path) -> Extension:
    return Extension(
        f"{PACKAGE}.{name}",
        [str(source)],
        include_dirs=[str(SOURCES), "pyvt/include"],
        depends=[str(header) for header in SOURCES.rglob("*.h")],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        extra_compile_args=FLAGS,
    )


# Cython looks for a module's declarations under its package's path.
declarations = GENERATED.joinpath(*PACKAGE.split("."))
declarations.mkdir(parents=True, exist_ok=True)
for path in SOURCES.glob("*.pxd"):
    shutil.copy2(path, declarations)

setup(
    ext_modules=cythonize(
        [extension(path.stem, path) for path in sorted(SOURCES.glob("*.pyx"))]
        + [extension("_shared", GENERATED / "_shared.c")],
        build_dir=str(GENERATED),
        include_path=[str(GENERATED)],
        shared_utility_qualified_name=f"{PACKAGE}._shared",
        compiler_directives={
            "language_level": 3,
            "auto_pickle": False,
            "boundscheck": False,
            "wraparound": False,
            "initializedcheck": False,
            "cdivision": True,
        },
    ),
    options={"bdist_wheel": {"py_limited_api": "cp311"}, "build_ext": {"parallel": os.cpu_count()}},
)
