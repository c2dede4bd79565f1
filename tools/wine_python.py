#!/usr/bin/env python3
"""Runs Windows' Python under Wine, with Windows' Blender 4.5 as its `bpy`. It takes Python's own arguments.

The first run sets up .venvs/windows, which takes 2 GB and needs micromamba or conda.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys

from environment import BLENDERS, ROOT, apt_install, conda_create  # type: ignore[import-not-found]

HOME = ROOT / ".venvs" / "windows"
PYTHON = HOME / "python"
RELEASE, VERSION = BLENDERS["4.5"]


def find_wine() -> str | None:
    # Debian's `wine` wants the 32-bit half too, and keeps the 64-bit program off the path.
    return shutil.which("wine64") or shutil.which("wine64", path="/usr/lib/wine") or shutil.which("wine")


def set_up() -> None:
    stamp = HOME / "ready"
    if stamp.exists() and stamp.read_text() == RELEASE:
        return
    print(f"Setting up {HOME.relative_to(ROOT)}", file=sys.stderr, flush=True)
    shutil.rmtree(HOME, ignore_errors=True)
    conda_create(PYTHON, VERSION, "--platform=win-64")
    if not (PYTHON / "python.exe").exists():
        sys.exit("Windows' Python could not be fetched. Install micromamba or conda, and run make again.")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--only-binary=:all:"]
    for_windows = ["--platform=win_amd64", f"--python-version={VERSION}", f"--target={PYTHON}/Lib/site-packages"]
    if subprocess.run([*pip, *for_windows, f"bpy=={RELEASE}", "numpy<2"], stdout=sys.stderr).returncode:
        sys.exit("Installing Windows' Blender failed; pip's message is above. Mend that, and run make again.")
    stamp.write_text(RELEASE)


def variables() -> dict[str, str]:
    # With no screen Wine has no OpenGL, like a server.
    inherited = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    # Python's own C runtime is more complete than Wine's. The rest would open dialogs or add menu entries.
    libraries = ["ucrtbase=native,builtin", "winedbg.exe,winemenubuilder.exe,mscoree,mshtml="]
    return {
        **inherited,
        "WINEPREFIX": str(HOME / "wine"),
        "WINEPATH": "Z:" + str(PYTHON / "Library" / "bin").replace("/", "\\"),
        "WINEDLLOVERRIDES": ";".join(libraries),
        "WINEDEBUG": "-all",
    }


if __name__ == "__main__":
    if not find_wine():
        apt_install(["wine", "wine64"])
    wine = find_wine() or sys.exit("Wine is missing. Run: sudo apt-get install wine wine64")
    set_up()
    os.execve(wine, [wine, str(PYTHON / "python.exe"), *sys.argv[1:]], variables())
