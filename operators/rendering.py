"""What the operators that write a video share: the file browser, and the choice of an engine."""

from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..blender.video.output import PICTURES_SUFFIX, VIDEO_SUFFIX
from .files import LongExport, path_property

_SCENES = "scene"


class Rendering(LongExport):
    """To go before `LongAction` among an operator's bases."""

    stale_suffix = VIDEO_SUFFIX

    filepath: path_property("End it in .mp4 for a video, or in .png for an image sequence", remembered=True)
    filter_glob: StringProperty(default=f"*{VIDEO_SUFFIX};*{PICTURES_SUFFIX}", options={"HIDDEN"})
    overlays_only: BoolProperty(
        name="Overlays Only", description="Only overlays and any captions, on a transparent background, as PNG images"
    )
    engine: EnumProperty(
        name="Engine",
        description="What renders the pictures",
        items=[
            (_SCENES, "Scene's", "The engine that the scene is set to"),
            ("workbench", "Workbench", "By far the fastest, with flat materials"),
            ("eevee", "EEVEE", "Fast with a graphics card"),
            ("cycles", "Cycles", "The slowest, and the most true to life"),
        ],
    )

    def suffixes(self) -> tuple[str, ...]:
        return (PICTURES_SUFFIX,) if self.overlays_only else (VIDEO_SUFFIX, PICTURES_SUFFIX)

    def chosen_engine(self) -> str | None:
        return None if self.engine == _SCENES else self.engine
