"""The core's binaries for each platform's zip, made on this one by Zig's compiler, and kept until the core changes."""

import hashlib
import os
import re
import shutil
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..basics import compiled
from ..basics.errors import AvaError
from .programs import run_python

# Zig's name for each of Blender's platforms, with the oldest system that Blender 4.2 runs on.
_TARGETS = {
    "linux-x64": "x86_64-linux-gnu.2.28",
    "windows-x64": "x86_64-windows-gnu",
    "macos-arm64": "aarch64-macos.11.0",
    "macos-x64": "x86_64-macos.11.0",
}
_TOOLS = ("cython==3.3.2", "setuptools==84.2.1", "ziglang==0.17.1")
_HERE = Path(__file__).parent
_RECIPE = ("binaries.py", "pyconfig.h", "relocation.h", "translation.py")
_EXPORTS = re.compile(r"^\s*(?:_Py\w+ )*PyAPI_(FUNC|DATA)\([^)]*\)\s*(?:_Py_NO_RETURN\s+)?\(?\*?(\w+)", re.MULTILINE)


def add_binaries(stage: Path, platform: str) -> None:
    """To a copy of the package."""
    recipe = b"".join((_HERE / name).read_bytes() for name in _RECIPE)
    kept = _cache() / f"{platform}-{hashlib.sha256(recipe + compiled.digest().encode()).hexdigest()[:16]}"
    if not kept.exists():
        for outdated in _cache().glob(f"{platform}-*"):
            shutil.rmtree(outdated)
        with tempfile.TemporaryDirectory(dir=_cache()) as work:
            _keep(_compile(platform, Path(work)), kept)
    shutil.copytree(kept, stage, dirs_exist_ok=True)


def _cache() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", compiled.PACKAGE)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _keep(made: Path, kept: Path) -> None:
    """Whole or not at all. Another run may have been quicker."""
    if not kept.exists():
        made.rename(kept)


def _tools() -> Path:
    """Apart from the user's packages, since their versions are fixed."""
    kept = _cache() / "-".join(_TOOLS).replace("==", "-")
    if not kept.exists():
        with tempfile.TemporaryDirectory(dir=_cache()) as work:
            failure = "pip could not fetch the compiler. Check the network, and pip's settings"
            run_python(failure, "-m", "pip", "install", "--no-compile", "--target", Path(work, "tools"), *_TOOLS)
            _keep(Path(work, "tools"), kept)
    return kept


def _compile(platform: str, work: Path) -> Path:
    headers, made = _headers(work), work / "made"
    variables = {"PYTHONPATH": str(_tools()), "ZIG_LOCAL_CACHE_DIR": str(work / "zig")}

    def zig(*words: str | Path) -> None:
        run_python(f"The core would not compile for {platform}", "-m", "ziglang", *words, variables=variables)

    options = run_python("Cython could not translate the core", _HERE / "translation.py", work, variables=variables)
    target, linking = ["-target", _TARGETS[platform]], ["-shared", "-s"]
    includes = [f"-I{headers}", f"-I{compiled.ROOT / 'basics'}", "-include", str(_HERE / "relocation.h")]
    if platform.startswith("macos"):
        linking += ["-undefined", "dynamic_lookup"]
    if platform.startswith("windows"):
        (work / "python3.def").write_text(_stable_abi(headers), encoding="ascii")
        zig("dlltool", "-m", "i386:x86-64", "-d", work / "python3.def", "-l", work / "python3.lib")
        linking.append(str(work / "python3.lib"))

    def compile_module(source: Path) -> None:
        relative = source.relative_to(compiled.ROOT)
        translated = (work / compiled.PACKAGE / relative).with_suffix(".cpp")
        code, binary = translated.with_suffix(".o"), compiled.binary_of(translated, platform)
        zig("c++", *target, *options.split(), *includes, "-fPIC", "-c", translated, "-o", code)
        # As C, so that it needs no C++ library.
        zig("cc", *target, code, *linking, "-o", binary)
        (made / relative).parent.mkdir(parents=True, exist_ok=True)
        binary.rename(made / relative.with_name(binary.name))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_module, compiled.sources()))
    (made / compiled.STAMP).write_text(compiled.digest(), encoding="ascii")
    return made


def _headers(work: Path) -> Path:
    own = Path(sysconfig.get_path("include"))
    if not (own / "Python.h").exists():
        raise AvaError("Python's headers are missing. Install them, as in: sudo apt-get install python3-dev")
    shutil.copytree(own, work / "include")
    shutil.copy(_HERE / "pyconfig.h", work / "include")
    return work / "include"


def _stable_abi(headers: Path) -> str:
    """What Windows' linker is told of python3.dll. It takes only the names that are used."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in sorted(headers.glob("*.h")))
    names = {name: " DATA" * (kind == "DATA") for kind, name in _EXPORTS.findall(text)}
    return "\n".join(["LIBRARY python3.dll", "EXPORTS", *(name + kind for name, kind in names.items())])
