"""What all of our operators share: a reason when greyed out, errors as reports, and progress with Esc."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Context, Event

from ..basics.errors import AvaError
from ..basics.progress import Work, finish
from ..blender.data import notices

# Seconds of work between redraws.
_SLICE = 0.15


class Action(bpy.types.Operator):
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll_reason(cls, context: Context) -> str | None:
        """Why the operator cannot run now, and what to do about it."""
        return None

    def run(self, context: Context) -> str | None:
        """Do the work, and return what to tell the user."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Any) -> bool:
        if reason := cls.poll_reason(context):
            cls.poll_message_set(reason)
        return not reason

    def execute(self, context: Any) -> set[Any]:
        try:
            with self._warnings():
                return self._succeed(context, self.run(context))
        except AvaError as error:
            return self._refuse(error)

    @contextmanager
    def _warnings(self) -> Iterator[None]:
        """They come last, since the status bar shows only the last report."""
        with notices.collected() as told:
            yield
        for message in told:
            self.report({"WARNING"}, message)

    def _succeed(self, context: Context, message: str | None) -> set[Any]:
        if message:
            self.report({"INFO"}, message)
        for area in context.screen.areas if context.screen else ():
            area.tag_redraw()
        return {"FINISHED"}

    def _refuse(self, error: AvaError) -> set[Any]:
        self.report({"ERROR"}, str(error))
        return {"CANCELLED"}


class LongAction(Action):
    """Modal when invoked in a window, where it takes every event so that the scene cannot change under it."""

    def work(self, context: Context) -> Work[str]:
        raise NotImplementedError

    def run(self, context: Context) -> str | None:
        return finish(self.work(context))

    def invoke(self, context: Any, event: Event) -> set[Any]:
        return self.start(context)

    def start(self, context: Any) -> set[Any]:
        """Begin the work: in steps where there is a window, and otherwise at once."""
        if bpy.app.background or context.window is None:
            return self.execute(context)
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        try:
            # The context that an operator is given does not outlive the call.
            self._work = self.work(bpy.context)
        except AvaError as error:
            return self._refuse(error)
        self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
        context.window_manager.progress_begin(0, 100)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Event) -> set[Any]:
        if event.type == "ESC":
            self.cancel(context)
            self.report({"WARNING"}, f"{self.bl_label} was cancelled, and nothing was changed")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"RUNNING_MODAL"}
        with self._warnings():
            return self._step(context)

    def _step(self, context: Any) -> set[Any]:
        try:
            self._advance(context)
        except StopIteration as end:
            self.cancel(context)
            return self._succeed(context, end.value)
        except AvaError as error:
            self.cancel(context)
            return self._refuse(error)
        except BaseException:
            self.cancel(context)
            raise
        return {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        # Blender also calls this when a file browser is closed, before any work has begun.
        if not hasattr(self, "_work"):
            return
        self._work.close()
        context.window_manager.event_timer_remove(self._timer)
        context.window_manager.progress_end()
        if context.workspace:
            context.workspace.status_text_set(None)

    def _advance(self, context: Any) -> None:
        until = time.monotonic() + _SLICE
        done = next(self._work)
        while time.monotonic() < until:
            done = next(self._work)
        context.window_manager.progress_update(100 * done)
        context.workspace.status_text_set(f"{self.bl_label}: {done:.0%}. Esc cancels.")
