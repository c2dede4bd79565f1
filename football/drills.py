"""Drills: for any body, a take of each move, found by playing many balls at once and judging what came of them.

We choose the ball, and tell the keeper nothing. A wide batch finds the balls, and a narrow one films the best again.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, columns, concatenate, select
from ..basics.clock import TICK, TICKS_PER_SECOND
from ..basics.errors import AvaError
from ..basics.geometry import IDENTITY, heading_of, length, spherical_frame
from ..basics.progress import Work, portion
from ..motion.body.build import STANDING_HEIGHT, Build
from ..motion.body.skeleton import FEET, Body, Joint, Pose, rest_pose
from ..motion.body.standard_body import standard_body
from ..simulation.physics.flight import FOOTBALL_RADIUS
from ..simulation.scene.source import SceneSample, still
from ..simulation.scene_setup import Profile, SceneSetup, Stimuli
from ..simulation.simulation import Simulation
from .goal_frame import HUMAN_SIZES, GoalFrames
from .keep_goal.briefing import OPEN_PLAY, Cues
from .keep_goal.positioning import place_for
from .launch import Kicks, solve_launch
from .moves import MOVES, check_moves, draw_balls, flaws
from .pitch import Pitch
from .referee import Outcome
from .rehearsal import RELEASE_SECONDS, SAVE_SECONDS, Rehearsal, Saves
from .shots import Shots
from .waiting import LOOPS, waiting

__all__ = ["MOVES", "Drill", "check_moves", "find_drills"]

# For each move that is still wanted. Each further variation adds half as many again.
_BALLS_BY_ROUND = (20, 60, 180)
_MOST_WORLDS = 1200
# Filmed besides those that are needed, since what follows a save may spoil it.
_SPARE_TAKES = 2
# A keeper has so many ways to throw, and as many to roll. Which it takes is only seen on film.
_STYLES = 3
_TAKES_FOR_A_STYLE = 10
_KICK_SECONDS = 1.5
_NEVER_SECONDS = 1000.0
# Lengths and times are for an adult.
_OFF_THE_LINE_METRES = 0.6
_FAR_BALL_METRES = 28.0
_STEPS_METRES = (0.9, 0.55, 1.25, 1.6)
_STEPPING_SECONDS = 2.0
_LONGEST_RECOVERY_SECONDS = 5.0
_LEAD_IN_SECONDS = 0.06
_LEAD_OUT_SECONDS = 0.35
# Variations differ by this much in the height of the touch, its reach, or the time from the kick.
_VISIBLE_HEIGHT_METRES = 0.15
_VISIBLE_REACH_METRES = 0.25
_VISIBLE_SECONDS = 0.12
_AIRBORNE_METRES = 0.03
# It has landed when its hips are this near to the lowest that they get.
_LANDED_METRES = 0.06
_PUSHED_SPEED_SHARE = 0.95
_READY = "ready"
# It is on its feet, with the save behind it.
_AFTER_A_SAVE = (_READY, "side step", "walking back", "reacting", "throw", "gathering", "coming for it")


@dataclass(frozen=True)
class Drill:
    """A row per tick, and times from the first. The keeper begins at the origin, facing +Y."""

    move: str
    variation: int  # From 0.
    poses: Pose
    ball: Floats | None  # (T, 3)
    ball_radius: float
    take_off: float | None = None
    touch: float | None = None
    landing: float | None = None
    release: float | None = None

    @property
    def name(self) -> str:
        return f"{self.move}_{self.variation + 1}" if self.variation else self.move

    @property
    def loops(self) -> bool:
        return MOVES[self.move].is_footwork


@dataclass(frozen=True)
class _Worlds:
    move: Floats  # Names.
    draw: Ints  # Which of that move's balls or steps. It also addresses the keeper's noise.


@dataclass(frozen=True)
class _Film:
    """Of one world, a row per tick."""

    poses: Pose
    ball: Floats
    activity: Floats


def find_drills(body: Body, profile: Profile, moves: Iterable[str] = MOVES, variations: int = 1) -> Work[list[Drill]]:
    """`body` has one row. A move has fewer variations than asked for if no more differ visibly."""
    names = list(dict.fromkeys(moves))
    check_moves(names)
    ground, found, first = _Ground(body, profile), dict[str, list[Drill]](), 0
    for round_, balls in enumerate(_BALLS_BY_ROUND):
        # Only a move that has not come out at all is worth the last round.
        enough = 1 if balls == _BALLS_BY_ROUND[-1] else variations
        wanted = [name for name in names if len(found.get(name, ())) < min(enough, _most_variations(name))]
        if not wanted:
            break
        # Most searches end in the first round, so each takes most of what is left of the progress bar.
        begin, middle, end = (1 - 0.2**round_ * share for share in (1.0, 0.5, 0.2))
        count = min(balls * (1 + variations) // 2, _MOST_WORLDS // len(wanted))
        chosen = yield from portion(_choose(ground, wanted, first + np.arange(count), variations), begin, middle)
        for name, drills in (yield from portion(_film(ground, chosen, variations), middle, end)).items():
            found[name] = max(found.get(name, []), drills, key=len)
        first += count
    if missing := [name for name in names if not found.get(name)]:
        raise AvaError(
            f"No ball brought out {', '.join(missing)}. Give the keeper the Goalkeeper preset's settings, "
            "or leave out what it cannot do."
        )
    return [drill for name in names for drill in found[name]]


def _most_variations(name: str) -> float:
    move = MOVES[name]
    if move.is_footwork:
        return len(_STEPS_METRES) if move.side else LOOPS
    return _STYLES if move.gives_back else np.inf


class _Ground:
    """A keeper, with a goal and a ball to its size."""

    def __init__(self, body: Body, profile: Profile) -> None:
        build, adult, size = Build.of(body), Build.of(standard_body(1)), float(body.size[0])
        self.body, self.scale, self.tempo = body, float(build.scale[0]), float(build.tempo[0])
        self.kick_time = _KICK_SECONDS * max(self.tempo, 1.0)
        self.radius = FOOTBALL_RADIUS * (1.0 if HUMAN_SIZES[0] < size < HUMAN_SIZES[1] else size)
        # The bar is as far above its reach as an adult's, or it could tip nothing over.
        own, usual = (float(((STANDING_HEIGHT + one.reach) * one.scale)[0]) for one in (build, adult))
        share = own / usual
        goal = GoalFrames.regulation()
        self.goal = replace(goal, width=goal.width * self.scale, height=goal.height * share, depth=goal.depth * share)
        self._place = np.array([0.0, _OFF_THE_LINE_METRES * self.scale])
        self._profiles = [
            replace(profile, values={**profile.values, "guess": "none", "holds_place": holds})
            for holds in (False, True)
        ]

    def kicks(self, name: str, draws: Ints) -> Kicks:
        if not MOVES[name].is_footwork:
            return draw_balls(name, draws, self.body, self.goal, self._place, self.radius)
        # It only lies there, to be faced.
        start = np.tile([0.0, _FAR_BALL_METRES * self.scale, self.radius], (len(draws), 1))
        kicks = Kicks.plain(start, start * (1, 0.9, 1), np.full(len(draws), 10 * self.tempo))
        return replace(kicks, radius=np.full(len(draws), self.radius))

    def rehearse(self, worlds: _Worlds) -> tuple[Rehearsal, Floats]:
        """Also when each ball arrives, or would if it were kicked."""
        rows, moves = np.arange(len(worlds.move)), [MOVES[name] for name in worlds.move]
        kicks = concatenate([self.kicks(name, worlds.draw[worlds.move == name]) for name in dict.fromkeys(worlds.move)])
        is_kicked = np.array([not move.is_footwork for move in moves])
        side = np.array([move.side for move in moves]) * ~is_kicked
        shots = Shots.of(kicks, solve_launch(kicks), 0.0, rows)
        shots = replace(shots, time=np.where(is_kicked, self.kick_time, _NEVER_SECONDS))
        kept = select(self.goal, 0 * rows)
        # One that is to step is stood beside the place that it will want.
        beside = place_for(kicks.start, kept.width, np.full(len(rows), OPEN_PLAY))
        beside[:, 0] -= side * np.take(_STEPS_METRES, worlds.draw, mode="wrap") * self.scale
        place = columns(*np.where(side[:, None] != 0, beside, self._place).T, 0.0)
        body = select(self.body, 0 * rows)
        base = rest_pose(body, place, np.tile(IDENTITY, (len(rows), 1, 1)))
        pitch = Pitch(kept, Cues.at(shots.time[:, None], OPEN_PLAY), self.goal, shots)
        profiles = [self._profiles[not steps] for steps in side]
        setup = SceneSetup(body, profiles, worlds.draw, Stimuli.plain(1), pitch, apart=True)
        simulation = Simulation(setup, still(SceneSample.plain(base, np.zeros((1, 1, 3)), self.radius)))
        return Rehearsal(simulation, rows, rows), self.kick_time + shots.flight_time * is_kicked


def _worlds(draws: dict[str, Ints]) -> _Worlds:
    return concatenate([_Worlds(np.full(len(some), name), some) for name, some in draws.items()])


def _choose(ground: _Ground, names: Sequence[str], draws: Ints, variations: int) -> Work[_Worlds]:
    """Those that are worth filming."""
    chosen: dict[str, Ints] = {name: np.arange(min(variations, _most_variations(name)), dtype=int) for name in names}
    kicked = [name for name in names if not MOVES[name].is_footwork]
    if tried := {name: draws[solve_launch(ground.kicks(name, draws)).possible] for name in kicked}:
        chosen |= tried
        if len((worlds := _worlds(tried)).move):
            rehearsal, arrival = ground.rehearse(worlds)
            saves = yield from rehearsal.play(arrival.max() + SAVE_SECONDS)
            for name, some in tried.items():
                own = select(saves, np.flatnonzero(worlds.move == name))
                if MOVES[name].gives_back:
                    chosen[name] = some[own.outcome == Outcome.CATCH][: _TAKES_FOR_A_STYLE * min(variations, _STYLES)]
                else:
                    plainest = _best_of(flaws(name, own, ground.body), 1 + _SPARE_TAKES)
                    varied = _varied(ground, name, own, np.ones(len(some), bool), variations + _SPARE_TAKES)
                    chosen[name] = some[np.union1d(plainest, varied if variations > 1 else plainest).astype(int)]
    return _worlds(chosen)


def _best_of(flaw: Floats, count: int) -> Ints:
    return np.argsort(flaw, kind="stable")[: min(count, np.isfinite(flaw).sum())]


def _varied(ground: _Ground, name: str, saves: Saves, usable: Bools, count: float) -> list[int]:
    """The plainest, and then each time the one that is least like any before it."""
    rows = _best_of(np.where(usable, flaws(name, saves, ground.body), np.inf), 1).tolist()
    usable = usable & np.isfinite(flaws(name, saves, ground.body, is_first=False))
    looks = columns(saves.height, saves.across, saves.touch)
    if MOVES[name].gives_back:
        looks = columns(saves.release_place[:, 2], saves.release_place[:, 0], saves.release - saves.touch)
    looks /= (
        _VISIBLE_HEIGHT_METRES * ground.scale,
        _VISIBLE_REACH_METRES * ground.scale,
        _VISIBLE_SECONDS * ground.tempo,
    )
    while 0 < len(rows) < count:
        apart = np.abs(looks[:, None] - looks[rows])
        # A difference in each of the three counts for more than a great one in any. Timing alone is too little.
        unlike = np.where(usable & (apart[..., :2].max(axis=2).min(axis=1) >= 1), np.sqrt(apart).sum(2).min(1), 0.0)
        if not unlike.any():
            break
        rows.append(int(unlike.argmax()))
    return list(rows)


def _film(ground: _Ground, worlds: _Worlds, variations: int) -> Work[dict[str, list[Drill]]]:
    if not len(worlds.move):
        return {}
    rehearsal, arrival = ground.rehearse(worlds)
    simulation, gives_back = rehearsal.simulation, np.array([MOVES[name].gives_back for name in worlds.move])
    least = np.where(gives_back, arrival + RELEASE_SECONDS * ground.tempo, arrival + SAVE_SECONDS)
    least = np.maximum(least, ground.kick_time + _STEPPING_SECONDS * ground.tempo)
    end, moments = arrival.max() + _LONGEST_RECOVERY_SECONDS * max(ground.tempo, 1.0), []
    over_at = np.full(len(arrival), np.inf)
    while simulation.time < min(end, over_at.max() + _LEAD_OUT_SECONDS):
        moments.append((simulation.pose.copy(), rehearsal.ball, rehearsal.activity))
        rehearsal.step()
        is_over = (simulation.time > least) & np.isin(rehearsal.activity, _AFTER_A_SAVE)
        over_at[is_over & ~(gives_back & (rehearsal.activity == "throw")) & np.isinf(over_at)] = simulation.time
        yield simulation.time / end
    poses, balls, activities = zip(*moments, strict=True)
    every, ball, activity, saves = concatenate(poses), np.stack(balls), np.stack(activities), rehearsal.saves
    found = {}
    for name in dict.fromkeys(worlds.move.tolist()):
        rows = np.flatnonzero(worlds.move == name)
        films = [_Film(select(every, slice(row, None, len(arrival))), ball[:, row], activity[:, row]) for row in rows]
        drills = [_cut(ground, name, film, select(saves, row)) for film, row in zip(films, rows, strict=True)]
        if not MOVES[name].is_footwork:
            usable, count = np.array([one is not None for one in drills]), min(variations, _most_variations(name))
            drills = [drills[row] for row in _varied(ground, name, select(saves, rows), usable, count)]
        found[name] = [replace(one, variation=number) for number, one in enumerate(filter(None, drills))]
    if stances := found.get("set"):
        pose, loops = stances[0].poses, range(min(variations, LOOPS))
        found["set"] = [Drill("set", one, waiting(ground.body, pose, one), None, ground.radius) for one in loops]
    return found


def _cut(ground: _Ground, name: str, film: _Film, save: Saves) -> Drill | None:
    """None if the move has no clean beginning and end."""
    move = MOVES[name]
    if (span := _span(ground, name, film.activity, save)) is None:
        return None
    poses, ball = select(film.poses, span), film.ball[span]
    origin = poses.position[0, FEET].mean(axis=0) * (1, 1, 0)
    heading = heading_of(poses.rotation[:1, Joint.HIPS, :, 1])
    turn = spherical_frame(heading, 0 * heading)[0]
    poses = poses.with_joints((poses.position - origin) @ turn, turn.T @ poses.rotation)
    if move.is_footwork:
        return Drill(name, 0, poses, None, ground.radius)
    drill = Drill(name, 0, poses, (ball - origin) @ turn, ground.radius)
    if move.gives_back:
        return replace(drill, release=float(save.release) - span.start * TICK)
    touch = float(save.touch) - span.start * TICK
    take_off, landing = _flight(ground, poses, round(touch * TICKS_PER_SECOND), move.goes_down)
    return replace(drill, take_off=take_off, touch=touch, landing=landing)


def _span(ground: _Ground, name: str, activity: Floats, save: Saves) -> slice | None:
    """The ticks from just before the move until the keeper stands again."""
    move, ticks = MOVES[name], np.arange(len(activity))
    lead_in, lead_out = (round(one * ground.tempo * TICKS_PER_SECOND) for one in (_LEAD_IN_SECONDS, _LEAD_OUT_SECONDS))
    if move.is_footwork and not move.side:
        first = round(ground.kick_time * TICKS_PER_SECOND)
        return slice(first, first + 1)
    if move.is_footwork:
        time = _first(activity == "side step") * TICK
    else:
        time = float(save.release if move.gives_back else save.touch)
    if not 0 <= time < len(activity) * TICK:
        return None
    key = int(time * TICKS_PER_SECOND)
    if move.gives_back:
        before = after = activity != "throw"
    else:
        # It has stood so for all of the lead-in.
        before = np.convolve(activity == _READY, np.ones(lead_in + 1))[: len(ticks)] > np.minimum(ticks, lead_in)
        after = np.isin(activity, _READY if move.is_footwork else _AFTER_A_SAVE)
    begins, ends = len(ticks) - 1 - _first((before & (ticks < key))[::-1]), _first(after & (ticks > key))
    if begins >= len(ticks) or ends < 0:
        return None
    # A second save, of the rebound, is no part of the move.
    if (np.diff((activity[key:ends] == "getting up").astype(int)) < 0).any():
        return None
    goes_on = _first((activity != _READY) & (ticks >= ends))
    return slice(max(begins - lead_in, 0), min(ends + lead_out, goes_on if goes_on >= 0 else len(ticks)) + 1)


def _flight(ground: _Ground, poses: Pose, touch: int, goes_down: bool) -> tuple[float | None, float | None]:
    """When it leaves the ground for the ball, and when it comes down."""
    body, hips = ground.body, poses.position[:, Joint.HIPS]
    toes = poses.position[:, FEET, 2] + (poses.rotation[:, FEET, 2] * body.toe).sum(axis=-1)
    soles = np.minimum(toes, poses.position[:, FEET, 2] - body.rest[:, FEET, 2]).min(axis=1)
    is_up, ticks = soles > _AIRBORNE_METRES * ground.scale, np.arange(len(hips))
    leaves = int(ticks[~is_up & (ticks <= touch)].max(initial=0))
    if not goes_down:
        lands = _first(~is_up & (ticks > touch))
        return (leaves * TICK, lands * TICK) if is_up[touch] and lands >= 0 else (None, None)
    lands = _first(hips[:, 2] < hips[:, 2].min() + _LANDED_METRES * ground.scale)
    # A foot may trail on the ground long after the push, which is over once the hips have their speed.
    speed = length(np.diff(hips[: max(min(touch, lands), 2), :2], axis=0))
    return min(leaves, _first(speed >= _PUSHED_SPEED_SHARE * speed.max())) * TICK, lands * TICK


def _first(marked: Bools) -> int:
    """Or -1."""
    return int(marked.argmax()) if marked.any() else -1
