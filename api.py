"""What the operators do, for scripts: with explicit objects, and no need of a selection or a window.

Bad input raises `AvaError`, whose message gives the cause and the remedy, and changes nothing. Where a function takes
`objects`, one object will do too. `scene` defaults to the context's, or to the one that holds the objects.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import bpy
from bpy.types import Action, Object, Scene

from .basics.errors import AvaError
from .basics.progress import Report, finish
from .behaviours import registered as _registered
from .behaviours.agent import Agent, Belief
from .blender import agents as _agents
from .blender import choosing_clips as _clips
from .blender import directing as _direction
from .blender import explainer as _explainer
from .blender import handing_over as _handing_over
from .blender import routing as _routing
from .blender import track_import as _track_import
from .blender import video as _video
from .blender.bake import bake as _bake
from .blender.bake import flatten as _flatten
from .blender.bake import kept as _kept
from .blender.data import edits as _edits
from .blender.data import members as _members
from .blender.data import profiles as _profiles
from .blender.football import editing as _shot_editing
from .blender.football import goals as _goals
from .blender.football import moves as _moves
from .blender.football import outcomes as _outcomes
from .blender.football.pack import export as _pack
from .blender.football.results import ShotResult
from .blender.football.stock.shot_import import import_shot as _import_shot
from .blender.overlays import channels as _channels
from .blender.session import reports as _reports
from .blender.session import states as _states
from .blender.session.reports import SceneEvent
from .files.recordings.options import Options as _TrackOptions
from .football.shot_events import ListedShot
from .football.shot_events import list_shots as _list_shots
from .perception.senses import filters as _filters
from .perception.senses.filters import Candidates
from .simulation import presets as _presets

__all__ = [
    "Agent",
    "AvaError",
    "Belief",
    "Candidates",
    "ListedShot",
    "SceneEvent",
    "ShotResult",
    "add_beat",
    "add_goal",
    "add_markers",
    "add_move",
    "add_reaction",
    "add_shot",
    "add_stimulus",
    "bake",
    "bring_back",
    "events",
    "export_clips",
    "export_take",
    "find_outcome",
    "flatten",
    "go_live",
    "hand_over",
    "import_shot",
    "import_tracks",
    "kept_takes",
    "last_error",
    "list_shots",
    "load_style",
    "make_agent",
    "match_camera",
    "register_behaviour",
    "register_filter",
    "remove_agent",
    "remove_beat",
    "remove_shot",
    "remove_stimulus",
    "render_explainer",
    "render_video",
    "save_preset",
    "save_style",
    "set_clips",
    "set_route",
    "set_see_through",
    "shot_results",
    "take_back",
]

Objects: TypeAlias = Object | Iterable[Object]


def make_agent(objects: Objects, preset: str | Path = "observer", *, scene: Scene | None = None) -> None:
    """Make agents of armatures, or observers of other objects. `preset` is a shipped name or a TOML file's path."""
    _agents.make_agents(*_located(objects, scene), preset)


def remove_agent(objects: Objects, *, scene: Scene | None = None) -> None:
    """Take back all that was added for these agents, their bakes too."""
    _agents.remove_agents(*_located(objects, scene))


def hand_over(agent: Object) -> None:
    """Let the agent move all its parts. Your actions and pose on them are set aside, and stay in the file."""
    _handing_over.hand_over(_located([agent], None)[0], agent)


def take_back(agent: Object) -> None:
    """Undo `hand_over`."""
    _handing_over.take_back(_located([agent], None)[0], agent)


def add_stimulus(objects: Objects, *, scene: Scene | None = None) -> None:
    """Let agents perceive these objects."""
    _agents.add_stimuli(*_located(objects, scene))


def remove_stimulus(objects: Objects, *, scene: Scene | None = None) -> None:
    _agents.remove_stimuli(*_located(objects, scene))


def set_see_through(objects: Objects, see_through: bool = True, *, scene: Scene | None = None) -> None:
    """Choose whether these objects let sight and sound pass."""
    _agents.set_see_through(*_located(objects, scene), see_through)


def add_beat(
    agent: Object,
    kind: str,
    frame: int,
    target: Object | Sequence[float] | None = None,
    *,
    until: int | None = None,
    facing: Object | Sequence[float] | None = None,
    action: Action | None = None,
) -> Any:
    """Have the agent do something, such as `look`, `go_to` or `sit`, so that it lands on `frame`.

    A `play` beat starts its `action` on that frame, at the target if there is one. The target of a `give` is another
    agent, which has hold of the prop on that frame; both become stimuli.

    Returns its entry in `agent.ava_direction.beats`. Adding or removing a beat makes every such entry stale, so take it
    from that list again. What is to be picked up becomes a stimulus with Take Over on.
    """
    return _direction.add_beat(_located([agent], None)[0], agent, kind, frame, target, until, facing, action=action)


def remove_beat(agent: Object, index: int) -> None:
    """Remove that entry of `agent.ava_direction.beats`, and its marker. Later entries move up."""
    _direction.remove(_located([agent], None)[0], agent, "beats", index)


def set_route(
    agents: Objects,
    stops: Object | Iterable[Object | Sequence[float]],
    *,
    loop: bool = False,
    start: int | None = None,
) -> None:
    """Have agents walk through objects and places, or along a curve, in place of any earlier route. `[]` is no route.

    With no `start` frame they are already under way on the first. The stops are in `agent.ava_direction.stops`.
    """
    _routing.set_route(*_located(agents, None), stops, loop, start)


def set_clips(agents: Objects, actions: Action | Iterable[Action], *, source: Object | None = None) -> None:
    """Have agents stand, walk and run by these actions, in place of any earlier ones. `[]` gives back our own gait.

    `source` is the armature that they were made for. Left out, it is the one that plays each, or whose bones it moves.
    """
    finish(_clips.set_clips(*_located(agents, None), actions, source))


def add_reaction(agent: Object, event: str, action: Action | str, *, stimulus: Object | None = None) -> Any:
    """Play `action` from the agent's first such event. Or, at every one, "follow", "flee" or "face" its stimulus.

    Returns its entry in `agent.ava_direction.reactions`.
    """
    return _direction.add_reaction(_located([agent], None)[0], agent, event, action, stimulus)


def bake(scene: Scene | None = None, *, progress: Report | None = None, frames: Iterable[int] | None = None) -> None:
    """Bake every agent. `progress` gets the fraction done, and cancels by raising.

    With `frames`, only from the first of them to the last, and the rest of an earlier bake is kept.
    """
    finish(_bake.bake(_scene(scene), frames), progress)


def go_live(scene: Scene | None = None) -> None:
    """Remove the bakes, so that the agents answer to the scene again. One that was edited is kept as a take."""
    _bake.go_live(_scene(scene))


def kept_takes(scene: Scene | None = None) -> list[str]:
    """The names of the agents' bakes that were kept, muted, because they may hold edits."""
    return _kept.kept_takes(_scene(scene))


def bring_back(take: str, *, scene: Scene | None = None) -> None:
    """Make a copy of a kept take the bake again, with its blinks and its ball."""
    _kept.bring_back(_scene(scene), take)


def flatten(agents: Objects | None = None, *, scene: Scene | None = None) -> None:
    """Merge the own animation, bake and blinks of each of these baked agents, or of all, into one action."""
    finish(_flatten.flatten(*_agents_or_all(agents, scene)))


def last_error(scene: Scene | None = None) -> str | None:
    """What kept the live agents from acting on the last frame. Blender lets no error out of a frame change."""
    return _states.error_in(_scene(scene))


def register_behaviour(name: str, behaviour: Callable[[Agent], object]) -> None:
    """Let `behaviour(agent)` steer the agents whose `custom_behaviour` is `name`. It is called 30 times a second."""
    _registered.register_behaviour(name, behaviour)
    _edits.outdate_settings()


def register_filter(name: str, keep: Callable[[Candidates, Any], Any], description: str = "") -> None:
    """Offer a filter of your own to every pipeline, until Blender closes.

    `keep(candidates, value)` returns an (agents, stimuli) mask; `value` (agents, 1) is the number set beside it.
    """
    _filters.register_filter(name, keep, description)
    _edits.outdate_settings()


def save_preset(agent: Object, path: str | Path) -> None:
    """Write an agent's whole set-up as TOML."""
    if not _members.is_agent(_located(agent, None)[1][0]):
        raise AvaError(f"'{agent.name}' is not an agent, so it has no settings. Make it one first.")
    _presets.write(_path(path), _profiles.read_profile(agent))


def events(scene: Scene | None = None) -> list[SceneEvent]:
    """What every agent notices and does over the frame range, in order. Of a baked one, as it was baked."""
    return finish(_reports.events_in(*_agents_or_all(None, scene)))


def add_markers(agents: Objects | None = None, *, scene: Scene | None = None) -> None:
    """Put a timeline marker on each event of these agents, or of all, in place of their earlier markers."""
    finish(_reports.add_markers(*_agents_or_all(agents, scene)))


def export_take(path: str | Path, agents: Objects | None = None, *, scene: Scene | None = None) -> None:
    """Write a CSV row for each frame, agent and stimulus."""
    scene, listed = _agents_or_all(agents, scene)
    finish(_reports.export_take(scene, _path(path), listed))


def import_tracks(
    path: str | Path,
    *,
    radius: float = 0.11,
    scene: Scene | None = None,
    up: str | None = None,
    unit: float | None = None,
    fps: float | None = None,
    columns: Mapping[str, str | int] | str | None = None,
) -> list[Object]:
    """Add an animated stimulus for each track of a recording. The options settle what the file does not.

    `up` is "y" or "z", and `unit` is metres per unit. `columns` gives the heading or number for any of track, t, frame,
    x, y and z, as in {"t": "Clock"} or "t=Clock".
    """
    options = _TrackOptions.checked(up, unit, fps, columns)
    return _track_import.import_tracks(_scene(scene), _path(path), radius, options)


def add_goal(location: Sequence[float] = (0, 0, 0), turn: float = 0.0, *, scene: Scene | None = None) -> Object:
    """A regulation goal. Its mouth faces -Y when `turn`, in radians about Z, is 0."""
    return _goals.add_goal(_scene(scene), location, turn)


def add_shot(
    start: Sequence[float] | None = None,
    aim: Sequence[float] | None = None,
    *,
    speed: float | None = None,
    frame: int | None = None,
    curl: float = 0.0,
    topspin: float = 0.0,
    ball: Object | None = None,
    kicker: Object | None = None,
    loft: float | None = None,
    kind: str | None = None,
    scene: Scene | None = None,
) -> Object:
    """A shot, by default a penalty after the last one. Returns its start, whose `ava_shot` holds its settings.

    One that starts at the aim of the shot before plays that ball on, by default as it arrives.
    """
    return _shot_editing.add_shot(_scene(scene), start, aim, speed, frame, curl, topspin, ball, kicker, loft, kind)


def import_shot(
    path: str | Path, index: int = 0, *, character: Object | None = None, scene: Scene | None = None
) -> Object:
    """Stage that shot, counted from 0, of a StatsBomb events file, and return it. `character` keeps goal."""
    return finish(_import_shot(_scene(scene), _path(path), index, character)).shot


def list_shots(path: str | Path) -> list[ListedShot]:
    """Each shot of a StatsBomb events file, with its `index`, `minute`, `player`, `team` and `outcome`."""
    return _list_shots(_path(path))


def remove_shot(shot: Object, *, scene: Scene | None = None) -> None:
    _shot_editing.remove_shot(_located(shot, scene)[0], shot)


def shot_results(scene: Scene | None = None) -> list[ShotResult]:
    """How each shot ends, in the order of the kicks. In a baked scene, as it was baked."""
    return finish(_outcomes.shot_results(_scene(scene)))


def add_move(keeper: Object, move: str, frame: int, *, scene: Scene | None = None) -> Object:
    """Add the shot that brings out a move, such as dive_high_left, with the touch on `frame`. Returns the shot."""
    return finish(_moves.add_move(_located(keeper, scene)[0], keeper, move, frame))


def find_outcome(shot: Object, outcome: str, *, another: bool = False, scene: Scene | None = None) -> None:
    """Search for a take in which the shot honestly ends as `outcome`.

    That is catch, parry, save, goal, near_miss or wrong_way. `shot` may also be a ball of your own that is taken over.
    """
    finish(_outcomes.find_outcome(_located(shot, scene)[0], shot, outcome, another))


def export_clips(
    keeper: Object,
    path: str | Path,
    *,
    moves: Sequence[str] | None = None,
    variations: int = 1,
    in_place: bool = False,
    scene: Scene | None = None,
    progress: Report | None = None,
) -> None:
    """Write a goalkeeper's moves, by default all, on a copy of an armature to a .glb, .fbx or .blend file.

    Beside `keeper.glb` go the markers, `keeper.json`, and a contact sheet, `keeper_sheet.png`. It need not be an agent.
    """
    options = _pack.PackOptions(moves, variations, in_place)
    finish(_pack.export_clips(_located([keeper], scene)[0], keeper, _path(path), options), progress)


def match_camera(
    marks: Iterable[tuple[Sequence[float], Sequence[float]]],
    size: Sequence[int],
    *,
    lens: float | None = None,
    scene: Scene | None = None,
) -> Object:
    """Add the camera that sees each world point of `marks`, four or more pairs of (point, pixel), at its pixel.

    Pixels count from the top left of a picture of `size`. The scene takes that size and this camera. `lens`, in
    millimetres for a sensor of 36, is found unless it is given.
    """
    return _video.match_camera(_scene(scene), marks, size, lens)[0]


def save_style(path: str | Path, *, scene: Scene | None = None) -> None:
    """Write the channel's colours, font and logo, which are in `scene.ava_overlays`, as TOML."""
    _channels.save_style(_scene(scene), _path(path))


def load_style(path: str | Path, *, scene: Scene | None = None) -> None:
    """Use that file's colours, font and logo for all of the scene's overlays and clips."""
    _channels.load_style(_scene(scene), _path(path))


def render_video(
    path: str | Path, *, scene: Scene | None = None, progress: Report | None = None, **options: Any
) -> None:
    """Render with overlays.

    The options are engine, size, samples, frames, slow, overlays_only, view_of, style, footage and players.
    """
    finish(_video.render_video(_scene(scene), _path(path), _options(_video.VideoOptions, options)), progress)


def render_explainer(
    path: str | Path, *, scene: Scene | None = None, progress: Report | None = None, **options: Any
) -> None:
    """Render a clip with replays, captions and sound.

    The options are engine, size, samples, frames, slow, overlays_only and style.
    """
    chosen = _options(_explainer.ExplainerOptions, options)
    finish(_explainer.render_explainer(_scene(scene), _path(path), chosen), progress)


def _options(kind: Any, given: Mapping[str, Any]) -> Any:
    if unknown := given.keys() - vars(kind()):
        raise AvaError(f"There is no option '{unknown.pop()}'. Use: {', '.join(vars(kind()))}.")
    return kind(**given)


def _scene(scene: Scene | None) -> Scene:
    if not hasattr(Object, "ava"):
        raise AvaError("The extension is not enabled. Call ava_perception.register() first.")
    scene = bpy.context.scene if scene is None else scene
    if not isinstance(scene, Scene):
        raise AvaError(f"{scene!r} is not a scene. Pass one of bpy.data.scenes, or nothing for the present one.")
    return scene


def _located(objects: Any, scene: Scene | None) -> tuple[Scene, list[Object]]:
    many = isinstance(objects, Iterable) and not isinstance(objects, Object | str)
    listed = list(dict.fromkeys(objects)) if many else [objects]
    for obj in listed:
        if not isinstance(obj, Object):
            raise AvaError(f"{obj!r} is not an object. Pass objects from bpy.data.objects.")
    if scene is None and listed and bpy.context.scene not in listed[0].users_scene:
        scene = next(iter(listed[0].users_scene), None)
    return _scene(scene), listed


def _agents_or_all(agents: Objects | None, scene: Scene | None) -> tuple[Scene, list[Object]]:
    return (_scene(scene), _members.agents_in(_scene(scene))) if agents is None else _located(agents, scene)


def _path(path: str | Path) -> Path:
    return Path(bpy.path.abspath(str(path)))
