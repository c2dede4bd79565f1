"""Open a video, mark landmarks of the pitch on it, and get the camera that filmed it."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty

from ..basics.errors import AvaError
from ..blender.football import landmarks
from ..blender.video.footage import open_clip
from ..football.landmarks import LANDMARKS
from .base import Action
from .files import Importer

_UNSEEN = {"HIDDEN", "SKIP_SAVE"}


def clip_in(context: Any) -> Any:
    """The one that this editor shows, or else the scene's."""
    return getattr(context.space_data, "clip", None) or context.scene.active_clip


class _WithFootage:
    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return None if clip_in(context) else "The scene has no footage. Use Open Footage first."


class AVA_OT_open_footage(Importer, Action):
    """Open your video of the shot, to mark landmarks of the pitch on it"""

    bl_idname = "ava.open_footage"
    bl_label = "Open Footage"

    filter_movie: BoolProperty(default=True, options=_UNSEEN)
    filter_image: BoolProperty(default=True, options=_UNSEEN)
    filter_folder: BoolProperty(default=True, options=_UNSEEN)

    def run(self, context: Any) -> str:
        if not self.filepath:
            raise AvaError("No file was given. Choose a video or a picture.")
        context.scene.active_clip = clip = open_clip(Path(bpy.path.abspath(self.filepath)).absolute())
        if (area := context.area) and area.type in ("VIEW_3D", "CLIP_EDITOR"):
            area.type = "CLIP_EDITOR"
            space = area.spaces.active
            space.clip, space.show_region_ui, space.show_names = clip, True, True
        return "Mark four or more landmarks, in the sidebar's AVA tab"


class AVA_OT_mark_landmark(_WithFootage, Action):
    """Choose a landmark, and click where it is in the footage. Left and right are the shooter's"""

    bl_idname = "ava.mark_landmark"
    bl_label = "Mark Landmark"

    landmark: EnumProperty(name="Landmark", items=[(name, name, "") for name in LANDMARKS])
    pixel: FloatVectorProperty(name="Pixel", description="From the top left", size=2, options={"SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if self.properties.is_property_set("pixel") or bpy.app.background:
            return self.execute(context)
        if not getattr(context.space_data, "clip", None):
            return self._refuse(AvaError("Landmarks are marked in the Movie Clip Editor. Open the footage there."))
        context.window.cursor_modal_set("CROSSHAIR")
        context.area.header_text_set(f"Click on: {self.landmark}. Esc cancels")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        if event.type not in ("LEFTMOUSE", "RIGHTMOUSE", "ESC") or event.value != "PRESS":
            # The user may zoom in first.
            return {"PASS_THROUGH"}
        self.cancel(context)
        if event.type != "LEFTMOUSE":
            return {"CANCELLED"}
        region = next(one for one in context.area.regions if one.type == "WINDOW")
        across, up = region.view2d.region_to_view(event.mouse_x - region.x, event.mouse_y - region.y)
        width, height = clip_in(context).size
        self.pixel = across * width, (1 - up) * height
        return self.execute(context)

    def cancel(self, context: Any) -> None:
        context.window.cursor_modal_restore()
        if context.area:
            context.area.header_text_set(None)

    def run(self, context: Any) -> None:
        if not self.properties.is_property_set("pixel"):
            raise AvaError("The landmark has no place. Click on it in the Movie Clip Editor, or give its pixel.")
        landmarks.mark(clip_in(context), self.landmark, self.pixel, context.scene.frame_current)


class AVA_OT_match_camera(_WithFootage, Action):
    """Add the camera that sees the pitch as it is marked on the footage, and make it the scene's"""

    bl_idname = "ava.match_camera"
    bl_label = "Match Camera"

    lens: FloatProperty(name="Lens", description="In millimetres, for a sensor of 36. 0 finds it", min=0, max=5000)
    asks: BoolProperty(options=_UNSEEN)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self) if self.asks else self.execute(context)

    def run(self, context: Any) -> str:
        clip = clip_in(context)
        camera, error = landmarks.match_to_marks(context.scene, clip, self.lens or None)
        context.scene.active_clip = clip
        return f"'{camera.name}' has a lens of {camera.data.lens:.0f} mm, and misses the marks by {error:.1f} pixels"


CLASSES = (AVA_OT_open_footage, AVA_OT_mark_landmark, AVA_OT_match_camera)
