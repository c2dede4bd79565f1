"""Long work as a generator, so that a window can show its progress and cancel it between steps."""

import signal
from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")

# Yields the fraction done, from 0 to 1. Closing it cancels the work, which must then undo itself.
Work: TypeAlias = Generator[float, None, Result]
Report: TypeAlias = Callable[[float], None]

# What asks a process to cancel its work: Ctrl+C, `kill`, and except on Windows the closing of its terminal.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def finish(work: Work[Result], report: Report | None = None) -> Result:
    """Run `work` to its end. An exception from `report` cancels it."""
    with closing(work):
        while True:
            try:
                done = next(work)
            except StopIteration as end:
                result: Result = end.value
                return result
            if report is not None:
                report(done)


def portion(work: Work[Result], start: float, end: float) -> Work[Result]:
    """`work` as the part of a larger job that runs from fraction `start` to `end`."""
    with closing(work):
        while True:
            try:
                done = next(work)
            except StopIteration as stop:
                result: Result = stop.value
                return result
            yield start + (end - start) * done
