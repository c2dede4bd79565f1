"""Sets up the environments that `make` uses, under .venvs/. It runs on any Python 3.8 or later, with nothing installed.

environment.py choose 4.5 5.3    Print the first of these Blender versions for which there is a Python
environment.py create 4.5        Set up .venvs/4.5, and compile the core; `lint` is one with Ruff and mypy
"""

from __future__ import annotations

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The release of each Blender, and the Python that it is built for.
BLENDERS = {
    "4.2": ("4.2.23", "3.11"),
    "4.5": ("4.5.18", "3.11"),
    "5.0": ("5.0.1", "3.11"),
    "5.2": ("5.2.6", "3.13"),
    "5.3": ("5.3.1", "3.13"),
}
# Each library that Blender loads, and its Debian package.
NEEDED = {
    "X11": "libx11-6",
    "Xrender": "libxrender1",
    "Xfixes": "libxfixes3",
    "Xi": "libxi6",
    "xkbcommon": "libxkbcommon0",
    "SM": "libsm6",
    "GL": "libgl1",
    "gomp": "libgomp1",
}
# Without these only Cycles renders.
WANTED = {"EGL": "libegl1", "EGL_mesa": "libegl-mesa0 libgl1-mesa-dri"}


def candidates(version: str) -> Iterator[Path]:
    yield Path(sys.executable)
    if on_path := shutil.which(f"python{version}"):
        yield Path(on_path)
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    yield from sorted(pyenv.glob(f"versions/{version}.*/bin/python"), reverse=True)
    yield from Path.home().glob(f".local/share/uv/python/cpython-{version}.*/bin/python")
    yield ROOT / ".venvs" / f"python{version}" / "bin" / "python"


def find_python(version: str) -> Path | None:
    for path in filter(Path.exists, candidates(version)):
        # A pyenv shim exists even when it cannot run.
        answer = subprocess.run([path, "--version"], capture_output=True, text=True)
        if answer.stdout.startswith(f"Python {version}."):
            return path
    return None


def conda_create(folder: Path, version: str, *options: str) -> None:
    """Fetch that Python from conda-forge, if there is a program to do it with."""
    if conda := shutil.which("micromamba") or shutil.which("conda"):
        channel = ["--override-channels", "-c", "conda-forge"]
        command = [conda, "create", "-qy", "-p", str(folder), *channel, *options, f"python={version}"]
        subprocess.run(command, stdout=sys.stderr)


def get_python(version: str) -> Path | None:
    if find_python(version) is None:
        conda_create(ROOT / ".venvs" / f"python{version}", version)
    return find_python(version)


def missing(libraries: dict[str, str]) -> list[str]:
    absent = (package for name, package in libraries.items() if not ctypes.util.find_library(name))
    return " ".join(absent).split() if sys.platform == "linux" else []


def apt_install(packages: list[str]) -> None:
    """Install Debian's packages, if that can be done without asking for a password."""
    if not shutil.which("apt-get"):
        return
    prefix = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if not prefix or shutil.which("sudo"):
        subprocess.run([*prefix, "apt-get", "update", "-qq"])
        subprocess.run([*prefix, "apt-get", "install", "-qy", "--no-install-recommends", *packages])


def install_libraries() -> None:
    if packages := missing({**NEEDED, **WANTED}):
        apt_install(packages)
    if packages := missing(NEEDED):
        sys.exit(f"Blender needs system libraries that are missing. Run: sudo apt-get install {' '.join(packages)}")
    if packages := missing(WANTED):
        print(f"Without EGL, videos render slowly in Cycles. For speed, run: sudo apt-get install {' '.join(packages)}")


def choose(names: list[str]) -> None:
    for find in (find_python, get_python):
        if usable := next((name for name in names if find(BLENDERS[name][1])), None):
            print(usable)
            return
    sys.exit(
        "Blender's module needs Python 3.11 or 3.13, and neither was found. Install one, as in: pyenv install 3.11"
    )


def create(name: str) -> None:
    if name == "lint":
        python = get_python("3.11") or Path(sys.executable)
        requirements = ["ruff", "mypy", "fake-bpy-module-4.5", "numpy>=2.2,<2.3", "matplotlib"]
        requirements += ["cython", "tomli-w", "types-tqdm"]
    else:
        install_libraries()
        release, version = BLENDERS[name]
        python = get_python(version) or sys.exit(f"Blender {name} needs Python {version}. Run: pyenv install {version}")
        requirements = [f"bpy=={release}", "--editable", ".[test]"]
    folder = ROOT / ".venvs" / name
    inputs = [str(ROOT), *requirements, *((ROOT / file).read_text() for file in ("pyproject.toml", "constraints.txt"))]
    stamp, digest = folder / "ready", hashlib.sha256("".join(inputs).encode()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Setting up {folder.relative_to(ROOT)}", flush=True)
    if subprocess.run([python, "-m", "venv", folder]).returncode:
        sys.exit(f"{python} cannot make a virtual environment. On Debian, run: sudo apt-get install python3-venv")
    pip = [str(folder / "bin" / "python"), "-m", "pip", "install", "--quiet", "--no-compile"]
    if subprocess.run([*pip, "--constraint", "constraints.txt", *requirements], cwd=ROOT).returncode:
        sys.exit("Installing the packages failed; pip's message is above. Mend that, and run make again.")
    stamp.write_text(digest)


def compile_core(name: str) -> None:
    """Whatever has changed since the last time."""
    python = ROOT / ".venvs" / name / "bin" / "python"
    if subprocess.run([python, "setup.py", "--quiet", "build_ext", "--inplace"], cwd=ROOT).returncode:
        sys.exit("Compiling the core failed; the message is above.")


if __name__ == "__main__":
    if sys.argv[1:2] == ["choose"]:
        choose(sys.argv[2:])
    elif sys.argv[1:2] == ["create"]:
        for environment in sys.argv[2:]:
            create(environment)
            if environment != "lint":
                compile_core(environment)
    else:
        sys.exit(__doc__)
