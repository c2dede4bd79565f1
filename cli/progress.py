"""Progress on the terminal."""

import sys

from tqdm import tqdm

from ..basics.progress import Result, Work, finish

_SHOW_AFTER_SECONDS = 1.0
_TERMINAL_UPDATE_SECONDS = 0.2
_LOG_UPDATE_SECONDS = 5.0
_LAYOUT = "{desc}: {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"


def run_with_progress(label: str, work: Work[Result]) -> Result:
    """Run `work`, showing its progress on standard error once it has lasted long enough to notice."""
    pause = _TERMINAL_UPDATE_SECONDS if sys.stderr.isatty() else _LOG_UPDATE_SECONDS
    # With no smoothing, the time left follows the pace of the whole job and not of its last few steps.
    with tqdm(
        desc=label, total=1.0, delay=_SHOW_AFTER_SECONDS, mininterval=pause, miniters=0, smoothing=0, bar_format=_LAYOUT
    ) as bar:

        def report(done: float) -> None:
            bar.update(min(done, 1.0) - bar.n)

        result = finish(work, report)
        report(1.0)
    return result
