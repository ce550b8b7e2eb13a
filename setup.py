"""Builds the core once, and links the same objects into libpyvt and into pyvt._native.

`python setup.py build_library` makes only the C libraries, in build/lib/.
"""

import os
import shlex
import struct
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.modified import newer_group

SOURCES = Path("csrc")
MODULE, BINDINGS = "pyvt._native.core", SOURCES / "bindings/python/core.pyx"
CORE = sorted(set(SOURCES.rglob("*.pyx")) - {BINDINGS})
WEIGHTS, EMBEDDED = list(SOURCES.rglob("*.f32")), Path("build/weights")
HEADERS = [*SOURCES.rglob("*.h"), *WEIGHTS, Path("pyvt/include/pyvt.h"), Path("setup.py")]
INCLUDE = [str(SOURCES / "base"), "pyvt/include", str(EMBEDDED)]
MACROS = [("Py_LIMITED_API", "0x030B0000")]
# Neither -march=native nor -ffast-math: leaf loops pick their instructions when they load, and fast
# math changes the whole process's arithmetic.
FLAGS = ["-O3", "-g0", "-fopenmp-simd", "-fno-math-errno", "-fno-trapping-math", "-Wno-psabi"]
FLAGS += ["-fvisibility=hidden", "-ffunction-sections", "-fdata-sections"]
if sys.platform == "darwin":
    LIBRARY, LINK = "libpyvt.dylib", "-Wl,-install_name,@rpath/libpyvt.dylib,-dead_strip"
else:
    LIBRARY, LINK = "libpyvt.so", "-Wl,-soname,libpyvt.so,--no-undefined,--gc-sections"
DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
}


def generated(modules: dict[str, Path]) -> list[str]:
    """The C file of each Cython module."""
    extensions = cythonize(
        [
            Extension(name, [str(path)], depends=list(map(str, HEADERS)))
            for name, path in modules.items()
        ],
        build_dir="build/cython",
        include_path=[str(SOURCES)],
        compiler_directives=DIRECTIVES,
        quiet=True,
    )
    return [extension.sources[0] for extension in extensions]


def embed(weights: Path) -> None:
    """Write a header that holds a file's floats."""
    values = [value.hex() for (value,) in struct.iter_unpack("<f", weights.read_bytes())]
    EMBEDDED.mkdir(parents=True, exist_ok=True)
    (EMBEDDED / f"{weights.name}.h").write_text(
        f"enum {{ {weights.stem}_count = {len(values)} }};\n"
        f"static const _Alignas(64) float {weights.stem}_f32[] = {{{','.join(values)}}};\n"
    )


class BuildExt(build_ext):
    @cached_property
    def objects(self) -> list[str]:
        """The bindings' object if they are wanted, then the core's."""
        modules = {".".join(p.relative_to(SOURCES).with_suffix("").parts): p for p in CORE}
        if any(extension.name == MODULE for extension in self.extensions):
            modules = {MODULE: BINDINGS} | modules
        for weights in WEIGHTS:
            embed(weights)
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            return list(threads.map(self.compiled, generated(modules)))

    def compiled(self, source: str) -> str:
        [path] = self.compiler.object_filenames([source], output_dir=self.build_temp)
        if self.force or newer_group([source, *HEADERS], path):
            in_core = Path(source).stem != BINDINGS.stem
            flags = ["-include", "without_python.h"] if in_core else ["-DON_LOAD(name)="]
            self.compiler.compile(
                [source], self.build_temp, MACROS, INCLUDE, extra_postargs=FLAGS + flags
            )
        return path

    def get_ext_filename(self, name: str) -> str:
        path = Path(super().get_ext_filename(name))
        return str(path.with_name(LIBRARY) if name.endswith("libpyvt") else path)

    def build_extension(self, extension: Extension) -> None:
        path = Path(self.get_ext_fullpath(extension.name))
        path.parent.mkdir(parents=True, exist_ok=True)
        if extension.name == MODULE:
            self.compiler.link_shared_object(self.objects, str(path), libraries=["m"])
            return
        core = self.objects[-len(CORE) :]
        flags = [LINK, "-lm", *shlex.split(os.environ.get("LDFLAGS", ""))]
        self.spawn([*self.compiler.linker_exe, "-shared", *core, *flags, "-o", str(path)])

    def copy_extensions_to_source(self) -> None:
        Path("pyvt/lib").mkdir(exist_ok=True)
        super().copy_extensions_to_source()


class BuildLibrary(BuildExt):
    description = "build the shared and the static C library, without the Python module"

    def finalize_options(self) -> None:
        self.build_lib = self.build_lib or "build/lib"
        self.distribution.ext_modules = [Extension("libpyvt", [])]
        super().finalize_options()

    def run(self) -> None:
        super().run()
        self.compiler.create_static_lib(self.objects, "pyvt", self.build_lib)


setup(
    ext_modules=[
        Extension(MODULE, [], py_limited_api=True),
        Extension("pyvt.lib.libpyvt", []),
    ],
    cmdclass={"build_ext": BuildExt, "build_library": BuildLibrary},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
