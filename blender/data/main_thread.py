"""A render or an export that was started from the window calls our handlers on a thread of its own."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

import bpy

from ...basics.errors import AvaError

Result = TypeVar("Result")
# In seconds. The main thread does not come while it waits for the job to end, as it does when Blender quits.
_PATIENCE = 20.0


def on_main_thread(work: Callable[[], Result]) -> Result:
    """For work that calls an operator, since the context belongs to the main thread. The caller waits for it."""
    if threading.current_thread() is threading.main_thread():
        return work()
    future: Future[Result] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:  # noqa: BLE001 - raised in the caller's thread.
                future.set_exception(error)

    bpy.app.timers.register(run)
    wait([future], _PATIENCE)
    if future.cancel():
        raise AvaError("Blender was too busy to prepare the take. Play one frame in the viewport, and start again.")
    return future.result()
