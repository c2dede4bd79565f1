"""Renders a scene with its overlays."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene

from ...basics.errors import AvaError
from ...basics.progress import Work, portion
from ..data.clock import SceneClock
from ..data.members import agents_in, is_agent, stimuli_in
from ..data.visibility import rendered_objects
from ..overlays import baking, channels, holder, live
from ..overlays.artist import Artist
from ..overlays.properties import look_of
from ..overlays.update import pieces_on_show
from ..props.sharing import carrier_of
from ..session import states, takes
from . import cameras, compositor, engines, footage
from .changes import Changes
from .delivery import Delivery, size_of
from .layers import Layers
from .options import VideoOptions
from .renderer import render_to

# The fraction done when the take is ready.
_SIMULATED = 0.05
_GHOST_OPACITY = 0.45


def render_video(scene: Scene, path: Path, options: VideoOptions) -> Work[str]:
    """Write an MP4 or a numbered PNG sequence, and return a summary. The scene is left as it was, come what may."""
    options.check()
    frames = _frames(scene, options)
    delivery = Delivery(Path(path).absolute(), frames, options.overlays_only)
    _check_cast(scene, options)
    with Changes() as changes:
        changes.keep_frame(scene)
        use_style(changes, scene, options)
        clip = _clip_of(changes, scene, options)
        artist = None
        if _needs_take(scene, options):
            pieces = yield from portion(pieces_on_show(scene, max(frames.values())), 0, _SIMULATED)
            artist = Artist(scene, agents_in(scene), pieces)
        delivery.tell(engines.set_engine(changes, scene, options))
        delivery.set_format(changes, scene, options.size)
        changes.set(
            scene.render, use_sequencer=False, motion_blur_shutter=scene.render.motion_blur_shutter / options.slow
        )
        changes.set(scene.ava_overlays, in_renders=True)  # type: ignore[attr-defined]
        compositor.spare_files(changes, scene)
        steps = _direct(changes, scene, artist, options, frames, delivery) if artist else []
        filmed, logo = _filmed(changes, scene, options), look_of(scene).channel.logo
        is_transparent = clip is None and filmed[0][0].render.film_transparent
        layers = Layers(changes, scene, clip, logo, is_transparent) if clip or logo else None

        def shoot(number: int, picture: Path) -> None:
            writers = [(partial(_render_picture, scene, one, frames[number], steps), share) for one, share in filmed]
            if layers:
                layers.lay(writers, math.floor(frames[number]), picture)
            else:
                writers[0][0](picture)

        return (yield from portion(delivery.film(scene, shoot, has_sound=options.slow == 1), _SIMULATED, 1))


def use_style(changes: Changes, scene: Any, options: VideoOptions) -> None:
    """That of the options for as long as the changes last, or else the scene's own. Raises AvaError if it is broken."""
    if options.style_file:
        changes.set(scene.ava_overlays, **channels.settings_in(scene, options.style_file))
    channels.check(look_of(scene).channel)


def _clip_of(changes: Changes, scene: Scene, options: VideoOptions) -> Any:
    if (clip := options.footage) is None:
        return None
    if isinstance(clip, str | Path):
        clip = footage.open_clip(Path(bpy.path.abspath(str(clip))).absolute())
        changes.callback(bpy.data.movieclips.remove, clip)
    footage.check_clip(scene, clip, options.frames_in(scene), options.size or size_of(scene))
    return clip


def _frames(scene: Scene, options: VideoOptions) -> dict[int, float]:
    """The scene's frame for each picture's number. In slow motion, frame f is picture f times the slowing."""
    first, last = options.frames_in(scene)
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
    """A bake that does not hold its take can still be rendered as it is."""
    obj = holder.find(scene)
    if obj is None or not baking.is_baked(obj.data) or baking.is_outdated(scene) or states.is_live(scene):
        return True
    is_plain = options.slow == 1 and options.view_of is None and cameras.has_camera(scene)
    return not is_plain or all(map(takes.pieces_of, agents_in(scene)))


def _direct(
    changes: Changes, scene: Scene, artist: Artist, options: VideoOptions, frames: dict[int, float], delivery: Delivery
) -> list[Callable[[float], None]]:
    """Set up the camera and the overlays, and return what must be called with each key frame before it renders."""
    steps, clock = [], SceneClock.of(scene)
    if options.view_of is not None:
        agent = [obj.name for obj in agents_in(scene)].index(options.view_of)
        steps.append(cameras.use_own_view(changes, scene, artist, agent))
    elif not cameras.has_camera(scene):
        first, last = clock.key_of(min(frames.values())), clock.key_of(max(frames.values()))
        cameras.use_overview(changes, scene, artist.pieces[0][-1].footage, first, last)
        delivery.tell("The scene has no active camera, so a temporary one frames the agents.")
    if holder.find(scene) is None:
        changes.callback(holder.delete, scene)
    return [*steps, changes.enter_context(live.directed(scene, artist))]


def _filmed(changes: Changes, scene: Scene, options: VideoOptions) -> list[tuple[Scene, float]]:
    """The scenes that make a picture, the lowest first, each with its opacity."""
    overlays = [holder.find(scene)]
    if options.overlays_only or options.players == "hidden":
        return [(_alone(changes, scene, overlays), 1.0)]
    if options.footage is None:
        return [(scene, 1.0)]
    if options.players == "shown":
        return [(_alone(changes, scene, [*_players_in(scene), *overlays]), 1.0)]
    return [(_alone(changes, scene, _players_in(scene)), _GHOST_OPACITY), (_alone(changes, scene, overlays), 1.0)]


def _players_in(scene: Scene) -> list[Any]:
    """What agents and stimuli show, what carries them, and the lights. With an agent, a copy would simulate."""
    cast = {*agents_in(scene), *stimuli_in(scene)}
    parts = cast.union(*(obj.children_recursive for obj in cast))
    shown = (
        obj for obj in rendered_objects(scene) if obj in parts or obj.find_armature() in cast or obj.type == "LIGHT"
    )
    carriers = filter(None, (carrier_of(scene, obj) for obj in cast))
    return list({*carriers, *(obj for obj in shown if not is_agent(obj) and obj.type != "ARMATURE")})


def _alone(changes: Changes, scene: Scene, objects: Iterable[Any]) -> Scene:
    """A copy of the scene with nothing else in it. Hiding the rest would not do, since that switch can be keyed."""
    alone: Any = scene.copy()
    changes.callback(bpy.data.scenes.remove, alone)
    for members in (alone.collection.children, alone.collection.objects):
        for member in list(members):
            members.unlink(member)
    if world := alone.rigidbody_world:
        # Two scenes that simulate one body crash Blender.
        world.enabled, world.collection, world.constraints = False, None, None
    alone.background_set = None
    for obj in objects:
        alone.collection.objects.link(obj)
    alone.render.film_transparent, alone.render.use_compositing, alone.render.use_freestyle = True, False, False
    alone.render.image_settings.color_mode = "RGBA"
    return alone


def _render_picture(
    scene: Scene, filmed: Scene, frame: float, steps: list[Callable[[float], None]], picture: Path
) -> None:
    for each in dict.fromkeys((scene, filmed)):
        each.frame_set(int(frame // 1), subframe=frame % 1)
    for step in steps:
        step(SceneClock.of(scene).key_of(frame))
    render_to(filmed, picture)
    if error := states.error_in(scene):
        picture.unlink()
        raise AvaError(f"Frame {frame:g} could not be simulated: {error}")
