"""From the core's Python to C++, by Cython. setup.py runs this file by its path, so it imports nothing of ours."""

import os
import sys
from pathlib import Path
from typing import Any

from Cython.Build import cythonize
from Cython.Compiler.ExprNodes import BinopNode
from setuptools import Extension

PACKAGE = "ava_perception"
MACROS = [("Py_LIMITED_API", "0x030B0000")]  # One binary serves Python 3.11 and all that follow.
# A fused multiply and add would round otherwise than the source does.
GCC_OPTIONS = ["-std=c++17", "-O1", "-g0", "-ffp-contract=off", "-fno-exceptions", "-fvisibility=hidden"]
_DIRECTIVES = {"language_level": 3, "infer_types": True}
_type_of_plain_operation: Any = BinopNode.result_type


def _type_of_operation(node: Any, left: Any, right: Any, scope: Any) -> Any:
    """Cython crashes on inferring the type of `a + b` for C++ values. For ours it is that of the last of them."""
    values = [kind for kind in (left, right) if kind.is_cpp_class]
    return values[-1] if values else _type_of_plain_operation(node, left, right, scope)


def translate(root: Path, sources: list[Path], declarations: list[Path], folder: Path) -> list[Any]:
    """An `Extension` for each source, whose C++ is in `folder`. Only what has changed is translated again."""
    # Cython finds a module by its folders' names, and a checkout may have any name.
    package = folder / PACKAGE
    for path in (*sources, *declarations):
        relative = path.relative_to(root)
        for parent in relative.parents:
            _write_if_changed(package / parent / "__init__.py", b"")
        _write_if_changed(package / relative, path.read_bytes())
    extensions = [
        Extension(
            ".".join((PACKAGE, *source.relative_to(root).with_suffix("").parts)),
            [str(package / source.relative_to(root))],
            language="c++",
            include_dirs=[str(package / "basics")],
            define_macros=list(MACROS),
            py_limited_api=True,
        )
        for source in sources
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
        path.write_bytes(content)
