"""From the core's Python to C++, by Cython. It is run by its path, where the package may not be installed.

python translation.py FOLDER    Writes the C++ there, and prints the compiler's options
"""

import os
import sys
from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from Cython.Build import cythonize
from Cython.Compiler.ExprNodes import BinopNode
from setuptools import Extension

compiled = SimpleNamespace(**run_path(str(Path(__file__).resolve().parents[1] / "basics/compiled.py")))

_STABLE_ABI = ("Py_LIMITED_API", "0x030B0000")  # One binary serves Python 3.11 and all that follow.
# A fused multiply and add would round otherwise than the source does.
GCC_OPTIONS = ["-std=c++17", "-O1", "-g0", "-ffp-contract=off", "-fno-exceptions", "-fvisibility=hidden"]
_DIRECTIVES = {"language_level": 3, "infer_types": True, "nonecheck": True}
_type_of_plain_operation: Any = BinopNode.result_type


def _type_of_operation(node: Any, left: Any, right: Any, scope: Any) -> Any:
    """Cython crashes on inferring the type of `a + b` for C++ values. For ours it is that of the last of them."""
    values = [kind for kind in (left, right) if kind.is_cpp_class]
    return values[-1] if values else _type_of_plain_operation(node, left, right, scope)


def translate(folder: Path) -> list[Any]:
    """An `Extension` for each module, whose C++ is in `folder`. Only what has changed is translated again."""
    # Cython finds a module by its folders' names, and a checkout may have any name.
    package = folder / compiled.PACKAGE
    for path in (*compiled.sources(), *compiled.declarations()):
        relative = path.relative_to(compiled.ROOT)
        for parent in relative.parents:
            _write_if_changed(package / parent / "__init__.py", b"")
        _write_if_changed(package / relative, path.read_bytes())
    extensions = [
        Extension(
            ".".join((compiled.PACKAGE, *relative.with_suffix("").parts)),
            [str(package / relative)],
            language="c++",
            include_dirs=[str(package / "basics")],
            define_macros=[_STABLE_ABI],
            py_limited_api=True,
        )
        for relative in (source.relative_to(compiled.ROOT) for source in compiled.sources())
    ]
    BinopNode.result_type = _type_of_operation  # type: ignore[method-assign]
    return cythonize(  # type: ignore[no-untyped-call]
        extensions,
        include_path=[str(folder)],
        compiler_directives=_DIRECTIVES,
        nthreads=os.cpu_count() if sys.platform == "linux" else 0,  # Only a fork has the mended inference.
        cache=os.environ.get("CYTHON_CACHE_DIR", False),
        quiet=True,
    )


def _write_if_changed(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.write_bytes(content)
            draft.replace(path)


if __name__ == "__main__":
    # A binary names its source in tracebacks, and so must not be given this machine's path to it.
    os.chdir(sys.argv[1])
    translate(Path())
    print(*GCC_OPTIONS, "-fno-threadsafe-statics", "-DNDEBUG", "-D{}={}".format(*_STABLE_ABI))
