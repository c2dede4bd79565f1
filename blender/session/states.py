"""Each scene's session, and what becomes of it at an edit, an undo or a load."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.types import Scene

from ...basics.errors import AvaError
from ...basics.progress import Work, finish
from .. import rig
from ..capture.inputs import watch_over
from ..capture.timeline import frame_kept
from ..data import edits
from ..data.members import agents_in
from ..direction.markers import follow_markers
from .session import Earlier, Session


@dataclass
class SceneState:
    """All that is remembered of a scene while Blender runs."""

    session: Session | None = None  # It may be out of date.
    earlier: Earlier | None = None  # What the last session left, until there is another.
    error: str | None = None  # What stopped the last frame.
    is_live: bool = False  # Some agent is unbaked.
    is_live_as_of: int | None = None  # The count of edits at which that was found.


_states: dict[int, SceneState] = {}


def state_of(scene: Scene) -> SceneState:
    if scene.session_uid not in _states:
        _states[scene.session_uid] = SceneState()
    return _states[scene.session_uid]


def error_in(scene: Scene) -> str | None:
    """What stopped the last frame. Blender would only print it."""
    return state_of(scene).error


def clear_error(scene: Scene) -> None:
    state_of(scene).error = None


def is_live(scene: Scene) -> bool:
    """Whether any agent is unbaked. Looking through the objects is left until something has been edited."""
    state = state_of(scene)
    if state.is_live_as_of != edits.revision().structure:
        state.is_live, state.is_live_as_of = not all(map(rig.is_baked, agents_in(scene))), edits.revision().structure
    return state.is_live


def forget_liveness() -> None:
    for scene in bpy.data.scenes:
        state_of(scene).is_live_as_of = None


@contextmanager
def reported(scene: Scene) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001 - shown in the panel, and printed.
        expected = isinstance(error, AvaError)
        message = str(error) if expected else f"{type(error).__name__}: {error}. The console has the details."
        if message != error_in(scene):
            print(f"AVA Perception: {message}" if expected else traceback.format_exc())
        state_of(scene).error = message


def peek(scene: Scene) -> Session | None:
    """The scene's session if it is up to date. This never computes."""
    edits.note_pending(scene)
    edits.note_unannounced(scene)
    return current(scene)


def current(scene: Scene) -> Session | None:
    """As `peek`, without looking for new edits."""
    session = state_of(scene).session
    return session if session and session.is_current else None


def session_of(scene: Scene) -> Session:
    """The scene's session, brought up to date. Its take may hold only the first frame."""
    return finish(caught_up(scene))


def caught_up(scene: Scene) -> Work[Session]:
    follow_markers(scene)
    if session := peek(scene):
        return session
    state = state_of(scene)
    with frame_kept(scene, evaluate=not edits.is_ignoring()):
        if (session := state.session) is None or not session.is_captured:
            session = reopened(scene, trusting=True)
            yield 0.0
        yield from session.catch_up()
    return session


def reopened(scene: Scene, trusting: bool = False) -> Session:
    """A session that has yet to catch up. Unless it is `trusting`, it reads every frame again.

    The caller sets the scene's frame back.
    """
    state = state_of(scene)
    earlier = state.session.handed_on() if state.session else state.earlier
    state.session, state.earlier = None, earlier and Earlier(earlier.take, earlier.shapes)
    is_unchanged = trusting and edits.watch_of(scene) is not None
    state.session, state.earlier = Session(scene, earlier if is_unchanged else state.earlier), None
    return state.session


def unpose_others(session: Session) -> None:
    """Scenes can share an agent, whose rig holds the pose of the one that was shown last."""
    for other in (state.session for state in _states.values()):
        if other and other is not session and not other.agent_uids.isdisjoint(session.agent_uids):
            other.on_show = None


def drop(scene: Scene) -> None:
    """The next take starts from nothing."""
    state = state_of(scene)
    state.session = state.earlier = None


def forget_all() -> None:
    _states.clear()


def follow_undo() -> None:
    """An undo replaces the data that a session holds, but the takes may still be of use."""
    scene: Any = bpy.context.scene
    before = dict(_states)
    _states.clear()
    is_unchanged = edits.undo_ends(scene, watch_over)
    for one in bpy.data.scenes:
        if old := before.get(one.session_uid):
            state_of(one).earlier = old.session.handed_on(is_unchanged and one == scene) if old.session else old.earlier
