"""Progress on the terminal."""

import sys
import time

from ..basics.progress import Result, Work, finish

# Seconds between updates: of one line on a terminal, and between whole lines in a log.
_TERMINAL_PAUSE, _LOG_PAUSE = 0.2, 5.0


def run_with_progress(label: str, work: Work[Result]) -> Result:
    """Run `work`, showing its progress on standard error once it has lasted long enough to notice."""
    terminal = sys.stderr.isatty()
    due, shown = time.monotonic() + 1.0, False

    def show(done: float) -> None:
        print(f"{label}: {done:4.0%}", end="\r" if terminal else "\n", file=sys.stderr, flush=True)

    def report(done: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            show(done)
            due, shown = time.monotonic() + (_TERMINAL_PAUSE if terminal else _LOG_PAUSE), True

    try:
        result = finish(work, report)
        if shown:
            show(1.0)
        return result
    finally:
        if shown and terminal:
            print(file=sys.stderr)
