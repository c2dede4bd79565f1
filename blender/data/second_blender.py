"""Runs a line of Python in another Blender, with no window and factory settings."""

import subprocess
import sys

import bpy


def run_apart(line: str, most_seconds: float) -> bool:
    """Whether it ran to its end. `bpy` is imported for it."""
    program = bpy.app.binary_path
    command = [program, "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr"]
    # Blender's module can hang as the interpreter shuts down.
    words = [*(command if program else [sys.executable, "-c"]), f"import os, bpy; {line}; os._exit(0)"]
    try:
        return subprocess.run(words, input=b"", capture_output=True, timeout=most_seconds).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False
