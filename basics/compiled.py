"""Chooses between the compiled core and its source. All of it runs compiled, or none: its parts call each other in C.

A module is compiled if it has a .pxd file beside it, and no header that stands in for it.
"""

import builtins
import ctypes
import hashlib
import os
import sys
from collections.abc import Sequence
from dataclasses import is_dataclass
from importlib.machinery import ExtensionFileLoader, ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

ROOT = Path(__file__).parents[1]
PACKAGE = "ava_perception"  # As the binaries know it. Blender puts an extension under a longer name.
_INSTALLED_AS = str(__package__).rpartition(".")[0]
STAMP = "compiled.txt"  # The digest of the sources from which the binaries beside them were made.
_FOLDERS = ("basics", "perception", "motion", "behaviours", "simulation", "football", "blender")
# All that the source uses of Cython, which some builds of Blender lack.
_PLAIN_CYTHON = SimpleNamespace(compiled=False, **dict.fromkeys(("ccall", "cclass", "cfunc", "final"), lambda it: it))

notice: str | None = None  # That the source runs, why, and the remedy.


def _files(pattern: str) -> list[Path]:
    return sorted((path for folder in _FOLDERS for path in (ROOT / folder).rglob(pattern)), key=Path.as_posix)


def sources() -> list[Path]:
    return [path.with_suffix(".py") for path in _files("*.pxd") if not path.with_suffix(".h").exists()]


def declarations() -> list[Path]:
    return _files("*.pxd") + _files("*.h")


def digest() -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources() + declarations())).hexdigest()


def binary_of(source: Path, platform: str = sys.platform) -> Path:
    return source.with_suffix(".pyd" if platform.startswith("win") else ".abi3.so")


def choose() -> None:
    """Before anything else of the package is imported."""
    global notice
    earlier: list[Any] = [finder for finder in sys.meta_path if getattr(finder, "ava_package", None) == _INSTALLED_AS]
    if any(isinstance(finder, _Finder) for finder in earlier):
        return
    # Installing anew drops our modules, but no library is ever unloaded.
    was_loaded = any(finder.has_libraries for finder in earlier)
    cause = "It was installed again. Restart Blender." if was_loaded else _hindrance()
    notice = cause and f"The core runs uncompiled, which is slower. {cause}"
    sys.meta_path[:] = [_Finder(not cause, was_loaded), *(one for one in sys.meta_path if one not in earlier)]


def _hindrance() -> str | None:
    if os.environ.get("AVA_UNCOMPILED"):
        return "Unset AVA_UNCOMPILED."
    if not (ROOT / STAMP).exists():
        if _INSTALLED_AS != PACKAGE:
            return "Install the zip for your platform."
        return "Install a C++ compiler and Python's headers, and then this package again."
    if (ROOT / STAMP).read_text(encoding="ascii") != digest():
        return "Its source has changed. Install it again, or run make in a checkout."
    for binary in map(binary_of, sources()):
        try:
            ctypes.CDLL(str(binary))
        except OSError as error:
            return f"This system will not load {binary.name}. Install it again, for your platform. ({error})"
    return None


class _Finder:
    def __init__(self, is_compiled: bool, was_loaded: bool) -> None:
        self.ava_package, self.has_libraries, self._is_compiled = _INSTALLED_AS, is_compiled or was_loaded, is_compiled
        self._sources = {
            ".".join((_INSTALLED_AS, *path.relative_to(ROOT).with_suffix("").parts)): path for path in sources()
        }

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if (source := self._sources.get(name)) is None:
            return None
        file = str(binary_of(source) if self._is_compiled else source)
        return spec_from_file_location(name, file, loader=(_Binary if self._is_compiled else _Source)(name, file))


class _Binary(ExtensionFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        # It also lists itself under the name by which it was compiled, which Blender forbids an extension.
        first_name = PACKAGE + self.name.removeprefix(_INSTALLED_AS)
        if first_name != self.name and sys.modules.get(first_name) is module:
            del sys.modules[first_name]
            # A dataclass's annotations are looked up in the module that it names.
            for part in vars(module).values():
                if is_dataclass(part) and isinstance(part, type) and part.__module__ == first_name:
                    part.__module__ = self.name


class _Source(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import_without_cython}
        super().exec_module(module)


def _import_without_cython(name: str, *details: Any) -> Any:
    return _PLAIN_CYTHON if name == "cython" else __import__(name, *details)
