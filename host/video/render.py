"""Renders picture by picture, so that there is progress to show and a moment to cancel."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene

from ...basics.errors import AvaError
from ...basics.progress import Work, portion
from ..data.members import agents_in
from ..overlays import baking, holder, live
from ..session import states
from ..session.session import Session
from . import cameras, engines, output
from .changes import Changes
from .encoding import encode
from .options import VideoOptions
from .pictures import check_room, picture_folder
from .renderer import interrupts_held, render_to
from .soundtrack import mix_soundtrack

# The fraction done when the take is ready, and when the pictures are.
_SIMULATED, _RENDERED = 0.05, 0.97
_MOST_BYTES_PER_PIXEL = 4


def render_video(scene: Scene, path: Path, options: VideoOptions) -> Work[str]:
    """Write an MP4 or a numbered PNG sequence, and return a summary. The scene is left as it was, come what may."""
    path, notes = Path(path).absolute(), []
    options.check()
    output.check_path(path, options.overlays_only)
    frames = _frames(scene, options)
    _check_cast(scene, options)
    as_video = path.suffix.lower() == output.VIDEO
    if not as_video:
        output.check_sequence(path, frames)

    def tell(note: str | None) -> None:
        if note:
            notes.append(note)
            print(note, file=sys.stderr, flush=True)

    with Changes() as changes:
        changes.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        changes.keep(scene, "camera")
        session = None
        if _needs_take(scene, options):
            session = states.session_of(scene)
            yield from portion(session.extend(max(frames.values())), 0, _SIMULATED)
        tell(engines.set_engine(changes, scene, options))
        tell(_set_size(changes, scene, options, even=as_video))
        _set_format(changes, scene, options)
        steps = _direct(changes, session, options, frames, tell) if session else []
        filmed = _overlays_alone(changes, scene) if options.overlays_only else scene
        folder = changes.enter_context(picture_folder(path))
        pictures = {number: folder / f"{number:04}.png" for number in frames}
        changes.keep(scene.render, "filepath")
        for done, (number, frame) in enumerate(frames.items()):
            yield _SIMULATED + (_RENDERED - _SIMULATED) * done / len(frames)
            for step in steps:
                step(frame)
            with interrupts_held():
                _render_picture(scene, filmed, frame, pictures[number])
            if done == 0 and len(frames) > 1:
                # The first picture tells whether the rest can be written.
                check_room(folder, pictures[number].stat().st_size * (len(frames) - 1))
                if as_video:
                    encode([pictures[number]], scene).unlink()
        yield _RENDERED
        if as_video:
            soundtrack = mix_soundtrack(scene, folder, min(frames)) if options.slow == 1 else None
            output.write_video(pictures, path, scene, soundtrack)
        else:
            output.write_sequence(pictures, path)
    written = path if as_video else f"{output.numbered(path, min(frames))} to {output.numbered(path, max(frames)).name}"
    return " ".join([f"Wrote {written}" + "." * bool(notes), *notes])


def _frames(scene: Scene, options: VideoOptions) -> dict[int, float]:
    """The scene's frame for each picture's number. In slow motion, frame f is picture f times the slowing."""
    first, last = options.frames or (scene.frame_start, scene.frame_end)
    if not scene.frame_start <= first <= last <= scene.frame_end:
        raise AvaError(
            f"Frames {first} to {last} are not a part of the scene. "
            f"Give a range within {scene.frame_start} to {scene.frame_end}."
        )
    # Ranges that adjoin leave no gap, but nothing lies past the scene's last frame.
    end = min((last + 1) * options.slow - 1, scene.frame_end * options.slow)
    return {number: number / options.slow for number in range(first * options.slow, end + 1)}


def _check_cast(scene: Scene, options: VideoOptions) -> None:
    names = [agent.name for agent in agents_in(scene)]
    if not names:
        raise AvaError("The scene has no agent, so there are no overlays to render. Make an agent first.")
    if options.view_of not in (None, *names):
        raise AvaError(f"There is no agent '{options.view_of}'. Use one of: {', '.join(names[:20])}.")


def _needs_take(scene: Scene, options: VideoOptions) -> bool:
    """A bake that is up to date renders as it is."""
    baking.refresh(scene)
    obj = holder.find(scene)
    if obj is None or not baking.is_baked(obj.data) or baking.is_outdated(scene) or states.is_live(scene):
        return True
    return options.slow > 1 or options.view_of is not None or not cameras.has_camera(scene)


def _direct(
    changes: Changes, session: Session, options: VideoOptions, frames: dict[int, float], tell: Callable[[str], None]
) -> list[Callable[[float], None]]:
    """Set up the overlays and the camera, and return what must be called with each frame before it renders."""
    if holder.find(session.scene) is None:
        changes.callback(holder.delete, session.scene)
    steps = [changes.enter_context(live.directed(session))]
    if options.view_of is not None:
        agent = [obj.name for obj in session.agents].index(options.view_of)
        camera = cameras.use_own_view(changes, session, agent)
        steps.append(lambda frame: cameras.follow_eye(camera, session, agent, frame))
    elif not cameras.has_camera(session.scene):
        cameras.use_overview(changes, session, min(frames.values()), max(frames.values()))
        tell("The scene has no active camera, so a temporary one frames the agents.")
    return steps


def _set_size(changes: Changes, scene: Scene, options: VideoOptions, even: bool) -> str | None:
    render = scene.render
    share = render.resolution_percentage
    asked = options.size or (render.resolution_x * share // 100, render.resolution_y * share // 100)
    width, height = (max(side + side % 2 * even, 4) for side in asked)
    changes.set(render, resolution_x=width, resolution_y=height, resolution_percentage=100, use_crop_to_border=False)
    return None if (width, height) == asked else f"MP4 needs even sides, so the size is {width}x{height}."


def _set_format(changes: Changes, scene: Any, options: VideoOptions) -> None:
    render, image = scene.render, scene.render.image_settings
    # A change of format resets these.
    changes.keep(image, "color_depth", "color_mode", "file_format")
    if hasattr(image, "media_type"):
        changes.set(image, media_type="IMAGE")
    changes.set(render, use_sequencer=False, use_multiview=False, use_file_extension=True)
    changes.set(render, motion_blur_shutter=render.motion_blur_shutter / options.slow)
    image.file_format, image.color_depth = "PNG", "8"
    image.color_mode = "RGBA" if render.film_transparent else "RGB"


def _overlays_alone(changes: Changes, scene: Scene) -> Scene:
    """A copy of the scene with nothing else in it. Hiding the rest would not do, since that switch can be keyed."""
    alone: Any = scene.copy()
    changes.callback(bpy.data.scenes.remove, alone)
    for members in (alone.collection.children, alone.collection.objects):
        for member in list(members):
            members.unlink(member)
    alone.collection.objects.link(holder.find(scene))
    alone.render.film_transparent, alone.render.use_compositing, alone.render.use_freestyle = True, False, False
    alone.render.image_settings.color_mode = "RGBA"
    return alone


def _render_picture(scene: Scene, filmed: Scene, frame: float, picture: Path) -> None:
    for each in dict.fromkeys((scene, filmed)):
        each.frame_set(int(frame // 1), subframe=frame % 1)
    # Blender can crash when the drive fills up under a picture.
    check_room(picture.parent, scene.render.resolution_x * scene.render.resolution_y * _MOST_BYTES_PER_PIXEL)
    render_to(filmed, picture)
    if error := states.error_in(scene):
        picture.unlink()
        raise AvaError(f"Frame {frame:g} could not be simulated: {error}")
