"""Changes to a file that are made all together, or not at all."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from types import TracebackType
from typing import Any


class Transaction:
    """Each step says how it is undone. What cannot be undone, such as deleting, waits until all have succeeded."""

    def __init__(self) -> None:
        self._undo = ExitStack()
        self._last_steps: list[Callable[[], object]] = []

    def __enter__(self) -> "Transaction":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if kind:
            self._undo.__exit__(kind, error, traceback)
            return
        for step in self._last_steps:
            step()

    def on_failure(self, undo: Callable[..., object], *arguments: Any) -> None:
        """These run in reverse order. Give them data-blocks and names, since a pointer to a track can be freed."""
        self._undo.callback(undo, *arguments)

    def on_success(self, step: Callable[..., object], *arguments: Any) -> None:
        self._last_steps.append(partial(step, *arguments))
