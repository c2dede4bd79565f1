"""Changes to the user's scene that last only while a video renders."""

from contextlib import ExitStack
from typing import Any

from mathutils import Color


class Changes(ExitStack):
    def set(self, owner: Any, **values: Any) -> None:
        """Set properties, in order. They are put back in reverse, since one may limit the next."""
        for name, value in values.items():
            before = getattr(owner, name)
            # A colour is a view of the property, and would change with it.
            before = before.copy() if isinstance(before, Color) else before
            if before != value:
                setattr(owner, name, value)
                self.callback(setattr, owner, name, before)

    def keep(self, owner: Any, *names: str) -> None:
        """Put back properties that Blender will change by itself."""
        for name in names:
            self.callback(_put_back, owner, name, getattr(owner, name))

    def keep_frame(self, scene: Any) -> None:
        self.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        # Markers switch it as frames go by.
        self.keep(scene, "camera")


def _put_back(owner: Any, name: str, value: Any) -> None:
    if getattr(owner, name) != value:
        setattr(owner, name, value)
