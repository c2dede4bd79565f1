"""Compiles the core. In a checkout: python setup.py build_ext --inplace. All else is in pyproject.toml."""

import os
import sys
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, PlatformError

translation = SimpleNamespace(**run_path("cli/translation.py"))
compiled = translation.compiled


class BuildCore(build_ext):
    def run(self) -> None:
        stamp = (compiled.ROOT if self.inplace else Path(self.build_lib, compiled.PACKAGE)) / compiled.STAMP
        digest = compiled.digest()
        if stamp.exists() and stamp.read_text(encoding="ascii") == digest:
            return
        stamp.unlink(missing_ok=True)
        self.parallel = os.cpu_count()
        try:
            super().run()
        except (CCompilerError, PlatformError) as error:
            print(
                f"The core was not compiled, and will run more slowly. Install a C++ compiler. {error}", file=sys.stderr
            )
        else:
            stamp.write_text(digest, encoding="ascii")

    def build_extensions(self) -> None:
        for extension in self.extensions:
            is_msvc = self.compiler.compiler_type == "msvc"
            extension.extra_compile_args = ["/std:c++17"] if is_msvc else translation.GCC_OPTIONS
        super().build_extensions()


setup(
    ext_modules=translation.translate(Path("build/core")),
    cmdclass={"build_ext": BuildCore},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
