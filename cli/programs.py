"""Runs the Python programs that build a zip."""

import os
import subprocess
import sys
from pathlib import Path

from ..basics.errors import AvaError

_LAST_LETTERS = 1500


def run_python(failure: str, *words: str | Path, variables: dict[str, str] | None = None) -> str:
    """What it prints."""
    command: list[str | Path] = [sys.executable, "-X", "utf8", *words]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | (variables or {}))
    if done.returncode:
        raise AvaError(f"{failure}:\n{(done.stderr or done.stdout).strip()[-_LAST_LETTERS:]}")
    return done.stdout
