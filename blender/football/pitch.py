"""A scene's goals and shots, as the simulation takes them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...basics.arrays import Floats, Ints, concatenate, select
from ...basics.errors import AvaError
from ...basics.geometry import length
from ...files import formats
from ...football.goal_frame import GOAL_HEIGHT, GoalFrames
from ...football.keep_goal.briefing import LEFT, OPEN_PLAY, PENALTY, Cues
from ...football.launch import Kicks, Launch, solve_launch, why_impossible
from ...football.pitch import PENALTY_DISTANCE, Pitch
from ...football.shots import NOBODY, UNSIMULATED, Shots
from ..data.clock import SceneClock
from ..data.members import agents_in, is_agent, takes_over
from ..props.balls import ball_box
from .goals import goal_kept_by, keepers_among, measure_goals, nearest_goal
from .kickers import kicker_of
from .objects import metres_of
from .properties import goals_in, own_balls, played_shots
from .records import record_of

# A shot that starts within this many metres of the spot is a penalty, unless it is said to be something else.
_ON_THE_SPOT = 1.0


def pitch_of(scene: Scene, agents: Sequence[Object], stimuli: Sequence[Object]) -> Pitch | None:
    """In metres and take time. None if nobody keeps goal and no ball is flown."""
    keepers, handles = keepers_among(agents), played_shots(scene)
    if not (keepers or handles or any(map(takes_over, stimuli))):
        return None
    frames = measure_goals(scene, goals_in(scene))
    kept = np.full(len(agents), -1)
    for keeper in keepers:
        kept[agents.index(keeper)] = row = goal_kept_by(scene, frames, keeper)
        if row < 0:
            raise AvaError(f"'{keeper.name}' has no goal to keep. Use Add Goal, or move it in front of one.")
    shots = read_shots(scene, handles, frames, agents, stimuli)
    # Row -1, for those who keep no goal, is a stand-in.
    goals = select(concatenate([frames, GoalFrames.regulation()]), kept)
    records = tuple(record_of(scene, handle) for handle in handles)
    return Pitch(goals, _cues(handles, shots, frames, kept, stimuli), frames, shots, records)


def check_shots(scene: Scene, stimuli: Sequence[Object]) -> Shots:
    """Raise what a take would about the goals and the shots."""
    return read_shots(scene, played_shots(scene), measure_goals(scene, goals_in(scene)), agents_in(scene), stimuli)


def read_shots(
    scene: Scene, handles: Sequence[Any], frames: GoalFrames, agents: Sequence[Object], stimuli: Sequence[Object]
) -> Shots:
    """Raises AvaError for the first shot that is incomplete, impossible, or too soon after another."""
    if not handles:
        return Shots.none()
    clock, rows, last = SceneClock.of(scene), list[Shots](), dict[Object, Shots]()
    for handle in handles:
        shot = handle.ava_shot
        _check_parts(scene, handle, stimuli)
        start, aim, time = metres_of(scene, handle), metres_of(scene, shot.aim), clock.time_of_key(shot.frame)
        radius, goal = ball_box(scene, shot.ball)[1], nearest_goal(frames, aim)
        if goal >= 0:
            ground = frames.centre[goal, 2]
        else:
            ground = min(start[2] - radius, aim[2] - radius, *(metres_of(scene, agent)[2] for agent in agents))
        if chained := shot.chained and shot.ball in last:
            start = last[shot.ball].received_at(start, time)
        loft = shot.loft if shot.has_loft else None
        solved = _launch(tuple(start), tuple(aim), shot.speed, shot.curl, shot.topspin, round(radius, 5), ground, loft)
        if isinstance(solved, str):
            raise AvaError(f"'{handle.name}' is impossible: {solved}.")
        kicker = agents.index(shot.kicker) if shot.kicker in agents else NOBODY
        if kicker == NOBODY and kicker_of(scene, handle):
            kicker = UNSIMULATED
        row = Shots.of(*solved, time, 0, stimuli.index(shot.ball), goal, kicker, chained)
        row = replace(row, gets_through=np.array([shot.gets_through]), is_left=np.array([shot.kind == LEFT]))
        if shot.blocker in agents:
            row = row.blocked(agents.index(shot.blocker), shot.block_distance)
        if shot.rebound and scene in shot.rebound.users_scene:
            row = row.rebounding(metres_of(scene, shot.rebound), shot.rebound_speed)
        rows.append(row)
        last[shot.ball] = rows[-1]
    shots = concatenate(rows)
    for handle, time, earliest, previous in zip(
        handles, shots.time, shots.earliest_times(), shots.previous(), strict=True
    ):
        if time < earliest:
            raise AvaError(
                f"'{handle.name}' overlaps '{handles[previous].name}', which still has the ball. "
                f"Move it to frame {int(np.ceil(clock.key_at(earliest)))} or later, turn on its Follows On, "
                "or use another ball."
            )
    return shots


def _check_parts(scene: Scene, handle: Any, stimuli: Sequence[Object]) -> None:
    shot = handle.ava_shot
    formats.check("blend", shot.format, handle.name)
    for part, name in ((shot.aim, "aim"), (shot.ball, "ball")):
        if part is None or scene not in part.users_scene:
            raise AvaError(
                f"'{handle.name}' has lost its {name}. Choose another in the Shots panel, or remove the shot."
            )
    if is_agent(shot.ball):
        raise AvaError(f"The ball of '{handle.name}' is the agent '{shot.ball.name}'. Choose another ball.")
    if shot.ball not in stimuli:
        raise AvaError(f"Nobody can see '{shot.ball.name}', the ball of '{handle.name}'. Use Add Stimulus on it.")


# The panel asks at every redraw.
@lru_cache(maxsize=256)
def _launch(*kick: float | tuple[float, ...] | None) -> tuple[Kicks, Launch] | str:
    """The launch for the fields of one row of `Kicks`, or why there is none."""
    kicks = Kicks(*(np.array([value], float) for value in kick))
    launch = solve_launch(kicks)
    return (kicks, launch) if launch.possible[0] else why_impossible(kicks, 0)


def _restart(handle: Any, shots: Shots, row: int, frames: GoalFrames) -> str:
    if handle.ava_shot.kind != "auto":
        return str(handle.ava_shot.kind)
    if shots.chained[row] or (goal := shots.goal[row]) < 0:
        return OPEN_PLAY
    scale = frames.height[goal] / GOAL_HEIGHT
    spot = frames.centre[goal] + frames.facing[goal, :, 1] * PENALTY_DISTANCE * scale
    return PENALTY if length(shots.start[row] - spot) < _ON_THE_SPOT * scale else OPEN_PLAY


def _cues(handles: Sequence[Any], shots: Shots, frames: GoalFrames, kept: Ints, stimuli: Sequence[Object]) -> Cues:
    """Each keeper is told of the kicks at its own goal."""
    own = own_balls(stimuli)
    times = np.where((shots.goal == kept[:, None]) & (kept[:, None] >= 0), shots.time, np.inf)
    times = np.column_stack([times, np.full((len(kept), len(own)), -np.inf)])
    order = times.argsort(axis=1, kind="stable")

    def column(name: str, kind: type) -> Floats:
        return np.array([getattr(obj.ava_shot, name) for obj in (*handles, *own)], kind)[order]

    balls = np.array([*shots.stimulus, *map(stimuli.index, own)], int)
    restarts = [_restart(handle, shots, row, frames) for row, handle in enumerate(handles)] + [OPEN_PLAY] * len(own)
    attempts = column("guess", str), column("guess_timing", float), column("seed", int)
    return Cues(np.sort(times, axis=1), *attempts, balls[order], np.array(restarts, str)[order])
