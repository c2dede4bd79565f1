"""From a drill to a game's clip: on whole frames, from the set pose to the set pose, with its travel set apart."""

from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Floats, repeated, select
from ..basics.clock import TICK
from ..basics.geometry import FORWARD, UP, clamp, length, rotate, slerp, smoothstep, unit
from ..motion.body.limbs import Limbs
from ..motion.body.skeleton import FEET, HANDS, JOINTS, SHINS, THIGHS, Body, Pose, blend
from ..simulation.scene.source import OwnRoots, SceneSample
from ..simulation.take.root_motion import RootMotion
from .drills import Drill

MARKERS = ("take_off", "touch", "landing", "release")

# Lengths and speeds are an adult's, and grow with the body.
_SETTLING_SPEED = 0.8  # Of the joint that has the furthest to go to the set pose.
_SHORTEST_SETTLING_SECONDS = 0.15
_LONGEST_SETTLING_SECONDS = 0.6
_STEPPING_SECONDS = 0.5  # For a step of each foot.
_STEP_FROM_METRES = 0.015  # A foot that is further than this from its place is given the time to step there.
_STEP_HEIGHT_METRES = 0.04
_HELD_METRES = 0.3  # From between the wrists to the middle of a ball.
# Of a step: the foot is lifted for this share before it moves over the ground, and as long after.
_LIFTING_SHARE = 0.2
# The legs were solved once already, and must not be softened again.
_SOFT_FROM = 0.999
_KNEE_BIAS_METRES = 1e-3  # Tells the way of a knee that is straight.
# A root that goes no further than this share of the stature has no way to spread a correction over.
_STILL_SHARE = 1e-3


@dataclass(frozen=True)
class Clip:
    """In metres, with a row for each frame. The keeper starts at the origin and faces +y."""

    name: str
    move: str
    loops: bool
    poses: Pose  # In place: without the travel.
    travel: Floats  # (F, 3) Of the ground under him.
    markers: dict[str, int]  # Frames from the first, for those of MARKERS that it has.
    ball: Floats | None  # (F, 3) In place, like the poses.
    ball_radius: float

    @property
    def frames(self) -> int:
        return len(self.travel)


def clip_of(drill: Drill, body: Body, set_pose: Pose, fps: float) -> Clip:
    """`body` and `set_pose` have one row."""
    if drill.move == "set":
        return _looped(drill, fps)
    size, last = float(body.size[0]), select(drill.poses, slice(-1, None))
    end = (last.position - set_pose.position)[0, FEET].mean(axis=0) * (1, 1, 0)
    if drill.loops:
        # A loop that crept would, played for long, carry him off his line.
        end *= (1, 0, 0)
    end_pose = _moved(set_pose, end[None])
    events = {name: time for name in MARKERS if (time := getattr(drill, name)) is not None}
    seconds = (len(drill.poses.position) - 1) * TICK
    lead = _settling_seconds(select(drill.poses, slice(1)), set_pose, size)
    tail = _settling_seconds(last, end_pose, size)

    # The drill gathers speed while the set pose fades, and slows while that comes back. No event is in either.
    first_free = clamp(np.array(min(events.values(), default=np.inf)), TICK, min(lead, seconds) / 2).item()
    last_free = clamp(np.array(seconds - max(events.values(), default=0.0)), TICK, min(tail, seconds) / 2).item()
    # A fast hand is at the ball for less than a frame, so a frame falls on that moment.
    anchor = events.get("touch", events.get("release", 0.0))
    before = int(np.ceil((anchor - first_free + lead) * fps))
    after = int(np.ceil((seconds - last_free + tail - anchor) * fps))
    clock = anchor + np.arange(-before, after + 1) / fps
    times = _eased(clock, first_free) - clock + seconds - _eased(seconds - clock, last_free)

    played = _sampled(drill.poses, times)
    poses = _settled(played, set_pose, (first_free - clock) / lead, body)
    poses = _settled(poses, end_pose, (clock - seconds + last_free) / tail, body)
    travel = _ending_at(_between(_root_path(drill, body), times), end, float(body.stature[0]))
    markers = {name: before + round((time - anchor) * fps) for name, time in events.items()}
    ball = None if drill.ball is None else _carried(_between(drill.ball, times), played, poses, size) - travel
    return Clip(drill.name, drill.move, drill.loops, _moved(poses, -travel), travel, markers, ball, drill.ball_radius)


def _looped(drill: Drill, fps: float) -> Clip:
    """It moves through the set pose, and easing into that would be a hitch at each round."""
    seconds = (len(drill.poses.position) - 1) * TICK
    times = np.linspace(0.0, seconds, max(round(seconds * fps), 1) + 1)
    poses, travel = _sampled(drill.poses, times), np.zeros((len(times), 3))
    return Clip(drill.name, drill.move, True, poses, travel, {}, None, drill.ball_radius)


def _carried(ball: Floats, played: Pose, settled: Pose, size: float) -> Floats:
    """A ball that is held stays with the hands, wherever the set pose takes those."""
    before, after = (one.position[:, HANDS].mean(axis=1) for one in (played, settled))
    return ball + (after - before) * (length(ball - before) < _HELD_METRES * size)[:, None]


def _moved(poses: Pose, shift: Floats) -> Pose:
    return poses.with_joints(poses.position + shift[:, None], poses.rotation)


def _settling_seconds(pose: Pose, goal: Pose, size: float) -> float:
    gaps = length(pose.position - goal.position)[0] / size
    least = _STEPPING_SECONDS if gaps[FEET].max() > _STEP_FROM_METRES else _SHORTEST_SETTLING_SECONDS
    return float(np.clip(gaps.max() / _SETTLING_SPEED, least, _LONGEST_SETTLING_SECONDS) * np.sqrt(size))


def _eased(clock: Floats, until: float) -> Floats:
    """A time that stands at 0, gathers speed evenly, and from `until` on is the clock's."""
    return np.where(clock < until, np.maximum(clock + until, 0.0) ** 2 / (4 * until), clock)


def _between(values: Floats, times: Floats) -> Floats:
    """Of (ticks, k)."""
    return np.column_stack([np.interp(times / TICK, np.arange(len(values)), column) for column in values.T])


def _sampled(poses: Pose, times: Floats) -> Pose:
    ticks = clamp(times / TICK, 0, len(poses.position) - 1)
    return _mixed(select(poses, np.floor(ticks).astype(int)), select(poses, np.ceil(ticks).astype(int)), ticks % 1)


def _mixed(first: Pose, second: Pose, share: Floats) -> Pose:
    """`blend` takes fingers, toes and face as additions, and here both poses have them."""
    mixed = blend(first, second, np.repeat(share[:, None], JOINTS, axis=1))
    left = 1 - share
    return replace(
        mixed,
        grip=mixed.grip + first.grip * left[:, None],
        toes=mixed.toes + first.toes * left[:, None],
        face=mixed.face + first.face * left[:, None],
    )


def _settled(poses: Pose, goal: Pose, phase: Floats, body: Body) -> Pose:
    """`poses`, which become `goal` as `phase` (F,) goes from 0 to 1. The feet step there, one and then the other."""
    goals, rows = repeated(goal, len(phase)), np.flatnonzero(phase > 0)
    mixed = _mixed(poses, goals, smoothstep(phase))
    start, end = poses.position[rows][:, FEET], goal.position[:, FEET]
    gaps = length(start[phase[rows].argmax()] - end[0])
    # The foot that has further to go steps first.
    stride = clamp(2 * phase[rows, None] - (np.arange(2) != gaps.argmax()), 0.0, 1.0)
    across = smoothstep((stride - _LIFTING_SHARE) / (1 - 2 * _LIFTING_SHARE))
    lift = np.minimum(gaps, _STEP_HEIGHT_METRES * body.size[0]) * np.sin(np.pi * stride) ** 2
    stepping = select(mixed, rows)
    knees = stepping.position[:, SHINS] - (stepping.position[:, THIGHS] + stepping.position[:, FEET]) / 2
    pole = unit(knees + rotate(stepping.rotation[:, THIGHS], FORWARD * _KNEE_BIAS_METRES))
    ankles = start + (end - start) * across[..., None] + UP * lift[..., None]
    Limbs.legs(repeated(body, len(rows))).solve(stepping, ankles, pole, _SOFT_FROM)
    stepping.rotation[:, FEET] = slerp(poses.rotation[rows][:, FEET], goals.rotation[rows][:, FEET], across)
    mixed.position[rows], mixed.rotation[rows] = stepping.position, stepping.rotation
    return mixed


def _root_path(drill: Drill, body: Body) -> Floats:
    """(ticks, 3) The root of a bake, on level ground. A keeper faces the play throughout, so it does not turn."""
    row = np.zeros(1, int)
    motion, own = RootMotion(body, row), OwnRoots(row, np.zeros((1, 3)), np.array([[1.0, 0.0, 0.0, 0.0]]))
    sample = SceneSample.plain(select(drill.poses, slice(1)), np.zeros((1, 1, 3)), drill.ball_radius)
    ticks = range(len(drill.poses.position))
    shifts = [motion.step(tick, select(drill.poses, slice(tick, tick + 1)), sample, own)[0, :3] for tick in ticks]
    return np.array(shifts) * (1, 1, 0)


def _ending_at(path: Floats, end: Floats, stature: float) -> Floats:
    """From the origin to `end`. A root trails its body, and makes that up while it is on its way."""
    steps = length(np.diff(path, axis=0))
    gone = np.cumsum([0.0, *(steps + _STILL_SHARE * stature / len(steps))])
    return path - path[0] + (end - path[-1] + path[0]) * (gone / gone[-1])[:, None]
