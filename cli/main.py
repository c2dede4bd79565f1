"""Parses the command line and runs one command. Each has a module with `SUMMARY`, `add_arguments` and `run`."""

import argparse
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from ..basics import compiled
from ..basics.errors import AvaError
from ..basics.progress import STOP_SIGNALS

COMMANDS = ("demo", "bake", "clips", "render", "explain", "predict", "penalties", "train", "package")
_INTERRUPTED = 130


def make_parser(commands: Sequence[str] = COMMANDS) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ava", description="AVA Perception: characters that see, hear and predict.")
    choices = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)
    for name in commands:
        module = import_module(f".{name}", __package__)
        command = choices.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def run(words: Sequence[str]) -> int:
    """The exit status."""
    # Importing only the command that was asked for starts it sooner.
    arguments = make_parser(words[:1] if words and words[0] in COMMANDS else COMMANDS).parse_args(words)
    if compiled.notice and arguments.command != "package":
        print(f"ava: {compiled.notice}", file=sys.stderr)
    try:
        arguments.run(arguments)
    except AvaError as error:
        print(f"ava {arguments.command}: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print(f"ava {arguments.command}: Out of memory. Use a smaller input, or free some.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"ava {arguments.command}: Cancelled.", file=sys.stderr)
        return _INTERRUPTED
    return 0


def main() -> NoReturn:
    # Being asked to stop then unwinds like Ctrl+C, which removes partial files. What `nohup` ignores stays ignored.
    for stop in STOP_SIGNALS:
        if signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, signal.default_int_handler)
    # A pipe on Windows has a code page, which lacks most of the letters that a name may hold.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        status = run(sys.argv[1:])
    except Exception:  # noqa: BLE001 - printed in full; it must not reach the shutdown below.
        traceback.print_exc()
        status = 1
    if "bpy" not in sys.modules:
        sys.exit(status)
    # Blender 4.2 and 4.5 can crash or hang while the interpreter shuts down, which would hide the status.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
