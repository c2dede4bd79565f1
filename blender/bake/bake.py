"""The bake: live playback, written down as plain keys."""

from collections.abc import Iterable
from typing import Any

from bpy.types import Scene

from ...basics.clock import TICKS_PER_SECOND
from ...basics.errors import AvaError
from ...basics.progress import Work, portion
from ...simulation import limits
from .. import overlays, props, rig
from ..capture.timeline import frame_kept
from ..data import edits, nla, notices, stamps, strips
from ..data.games import game
from ..data.members import agents_in, stimuli_in
from ..data.migration import upgrade
from ..data.spans import Span, played_frames, span_of
from ..data.transaction import Transaction
from ..data.units import frames_per_second
from ..direction.misses import misses_in
from ..rig.lifecycle import baked_data
from ..session import states, takes
from ..session.renamed import hand_over_renamed
from ..session.session import Session
from . import check, direct, recolouring
from .extent import frames_with_bakes
from .keying import keying_of
from .recorder import BakeRecorder

# The share of a bake that is done after each stage.
_PROGRESS_COMPARED = 0.1
_PROGRESS_CAPTURED = 0.2
_PROGRESS_SIMULATED = 0.65
_PROGRESS_SAMPLED = 0.88
_PROGRESS_DRAWN = 0.97


def poll_reason(scene: Scene) -> str | None:
    """Why the scene cannot be baked."""
    agents: list[Any] = agents_in(scene)
    if not agents:
        return "The scene has no agent. Select an armature and click Make Agent."
    if scene.frame_end <= scene.frame_start:
        return f"The frame range, {scene.frame_start} to {scene.frame_end}, is empty. Set the end after the start."
    return None


def bake(scene: Scene, frames: Iterable[int] | None = None) -> Work[str]:
    """Bake every agent, from the first of `frames` to the last or over all that plays, and return a summary.

    Any failure or cancellation leaves the file as it was.
    """
    if reason := poll_reason(scene):
        raise AvaError(reason)
    agents = agents_in(scene)
    span = span_of(scene, frames, played_frames(scene) if frames is None else frames_with_bakes(scene, agents))
    if not span.is_whole:
        takes.check_undamaged(agents)
    ticks = round(len(span.whole) / frames_per_second(scene) * TICKS_PER_SECOND)
    limits.check_take(len(agents), len(stimuli_in(scene)), len(span.whole), ticks)
    for agent in agents:
        _check_keys_show(agent)
    with frame_kept(scene), Transaction() as changes:
        changes.on_failure(_show_live_again, scene, scene.frame_float)
        for owner in baked_data(scene, agents):
            strips.leave_tweak_mode(owner, changes)
        # Some edits, to a sound file or a driver's namespace, cannot be noticed, so a bake reads every frame again.
        session = states.reopened(scene)
        if session.problems:
            raise AvaError(session.problems[0])
        noted = direct.note_own_channels(session)
        # Held for all the captures, these spare Blender from skinning and from waking the rigs between them.
        with session.rigs.suspended(), session.focused(len(span.whole)):
            yield from portion(session.catch_up(), 0, _PROGRESS_COMPARED)
            yield from portion(session.capture(span.whole[-1]), _PROGRESS_COMPARED, _PROGRESS_CAPTURED)
        yield from portion(session.extend(span.whole[-1]), _PROGRESS_CAPTURED, _PROGRESS_SIMULATED)
        yield from _write(session, span, noted, changes)
        changes.on_success(states.forget_liveness)
        changes.on_success(states.clear_error, scene)
    # Our helpers have gone, and the keys have come.
    edits.outdate(scene)
    for miss in misses_in(scene, session.agents, session.take):
        notices.tell(f"'{miss.agent.name}': {miss}.")
    for obj, trouble in game().troubles_of(scene, session.take).items():
        notices.tell(f"'{obj.name}': {trouble}")
    return f"Baked {len(agents)} agent{'s' * (len(agents) > 1)} over frames {span.first} to {span.last}"


def go_live(scene: Scene) -> None:
    """Remove the bakes, so that the agents answer to the scene again."""
    agents = agents_in(scene)
    upgrade([scene, *agents])
    with edits.ignored():
        hand_over_renamed(scene)
        rig.go_live(scene, agents)
        props.go_live(scene)
        overlays.go_live(scene)
    edits.outdate()


def _check_keys_show(agent: Any) -> None:
    """Raise AvaError if new keys on the agent would have no effect."""
    nla.check_tracks_play(agent)
    if agent.type == "ARMATURE" and agent.data.pose_position == "REST":
        raise AvaError(f"'{agent.name}' is in Rest Position, so no bone moves. Switch its armature to Pose Position.")


def _write(session: Session, span: Span, noted: list[direct.OwnChannels], changes: Transaction) -> Work[None]:
    scene, mark = session.scene, stamps.new_bake()
    kept = overlays.pieces_kept(session.agents, span, changes)
    recorder = BakeRecorder(session.rigs, span, changes)
    session.balls.set_aside(changes)
    with session.focused(len(span.whole)):
        if not recorder.reads_earlier_bakes and direct.can_work_out(recorder.recordings, noted):
            sampling = direct.work_out(session, recorder.recordings, noted, span.whole)
        else:
            sampling = _sample(session, recorder, span.whole)
        yield from portion(sampling, _PROGRESS_SIMULATED, _PROGRESS_SAMPLED)
        drawings = yield from portion(
            overlays.prepare_bake(session, span, kept, changes), _PROGRESS_SAMPLED, _PROGRESS_DRAWN
        )
        session.balls.hide_cuts(session.take, session.layer)
        keying = keying_of(scene)
        recorder.write(keying, mark)
        session.balls.write(span, session.agents, mark, changes)
        yield from portion(_check(session, recorder, span, keying.tolerance), _PROGRESS_DRAWN, 1)
    recolouring.write(session, mark, changes)
    overlays.write_bake(scene, drawings, changes)
    recorder.finish()


def _sample(session: Session, recorder: BakeRecorder, frames: range) -> Work[None]:
    for done, frame in enumerate(frames):
        session.show(frame)
        session.scene.frame_set(frame)
        recorder.sample(_depsgraph(session))
        session.on_show = None
        yield done / len(frames)


def _depsgraph(session: Session) -> Any:
    return session.layer.depsgraph


def _check(session: Session, recorder: BakeRecorder, span: Span, tolerance: float) -> Work[None]:
    rows = check.rows_to_check(recorder.recordings, span.weights(span.whole) == 1)
    checking = check.Check(recorder.recordings, rows, tolerance, session.unit)
    for done, row in enumerate(rows):
        session.scene.frame_set(span.whole[row])
        checking.compare(_depsgraph(session), row)
        yield done / len(rows)


def _show_live_again(scene: Scene, frame: float) -> None:
    """After a failure, pose the live agents for the present frame, if that needs no more simulating."""
    states.forget_liveness()
    if session := states.peek(scene):
        session.rigs.bind()
        if session.covers(frame):
            session.show(frame)
