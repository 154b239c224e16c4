"""Compiles the modules that have C types. Without a compiler they stay Python, and the install still succeeds."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # the annotations are for mypy, and the C types are in the .pxd files
    "infer_types": True,
    "cdivision": True,  # no compiled module divides a negative integer
    "auto_pickle": False,
}
# A fused multiply-add rounds once where Python rounds twice. It would spoil the exact errors in kernel/counter.py, and
# make look-ahead's scores differ from one processor to another.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off"]

package = Path("exactmines")
sources = {path.with_suffix(""): path.with_suffix(".py") for path in package.rglob("*.pxd")}
sources |= {path.with_suffix(""): path for path in package.rglob("*.pyx")}
extensions = [
    Extension(".".join(module.parts), [source.as_posix()], extra_compile_args=FLAGS)
    for module, source in sorted(sources.items())
]
extensions = cythonize(extensions, compiler_directives=DIRECTIVES, build_dir="build/c", quiet=True)
for extension in extensions:
    extension.optional = True
setup(ext_modules=extensions, options={"build_ext": {"parallel": os.cpu_count()}})
