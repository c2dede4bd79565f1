"""Chooses between the compiled core and its source. All of it runs compiled, or none: its parts call each other in C.

A module is compiled if it has a .pxd file beside it, and no header that stands in for it.
"""

import ctypes
import hashlib
import os
import sys
from collections.abc import Sequence
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path

ROOT = Path(__file__).parent
STAMP = "compiled.txt"  # The digest of the sources from which the binaries beside them were made.
_SUFFIX = ".pyd" if sys.platform == "win32" else ".abi3.so"
_FOLDERS = ("basics", "perception", "motion", "behaviours", "simulation", "football", "blender")

why_not: str | None = None  # Why the source runs, if it does.


def _files(pattern: str) -> list[Path]:
    return sorted((path for folder in _FOLDERS for path in (ROOT / folder).rglob(pattern)), key=Path.as_posix)


def sources() -> list[Path]:
    return [path.with_suffix(".py") for path in _files("*.pxd") if not path.with_suffix(".h").exists()]


def declarations() -> list[Path]:
    return _files("*.pxd") + _files("*.h")


def digest() -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources() + declarations())).hexdigest()


def choose() -> None:
    """Before anything else of the package is imported."""
    global why_not
    why_not = hindrance()
    if why_not:
        sys.meta_path.insert(0, _SourceFinder())


def hindrance() -> str | None:
    if os.environ.get("AVA_UNCOMPILED"):
        return "AVA_UNCOMPILED is set"
    if not (ROOT / STAMP).exists():
        return "this copy has no binaries"
    if (ROOT / STAMP).read_text(encoding="ascii") != digest():
        return "its source has changed since it was compiled"
    try:
        for source in sources():
            ctypes.CDLL(str(source.with_suffix(_SUFFIX)))
    except OSError as error:
        return f"a binary will not load ({error})"
    return None


class _SourceFinder:
    """Python itself would take a binary before the source beside it."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not (path and name.startswith(f"{__package__}.")):
            return None
        return FileFinder(next(iter(path)), (SourceFileLoader, SOURCE_SUFFIXES)).find_spec(name)
