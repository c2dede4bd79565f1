"""Searches what a record leaves open, the flight and the keeper's attempt, for a take that ends as the real shot did.

Copies of the keeper try many at once. The best of those are then played in the scene itself, which alone counts.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints, assign, select
from ...basics.clock import TICKS_PER_SECOND
from ...basics.geometry import length, rotate, unrotate
from ...basics.progress import Work, portion
from ...motion.body.skeleton import Joint
from ...simulation.shared_start import SharedStart
from ...simulation.simulation import Simulation
from ...simulation.take.take import Take
from ..keep_goal.briefing import PENALTY
from ..launch import Kicks, solve_launch
from ..match import Match
from ..pitch import Pitch
from ..referee import Outcome, Results
from ..replay import KeeperCopies
from ..search import GUESSING_SECONDS, Attempt, rounds
from ..shot_record import BLOCKED, POST, SAVED_TO_POST, SAVES
from .kick import Kick, nearest_points
from .staging import Staging

KEEPER_WITHIN_METRES = 0.48  # Of his recorded place, at the kick.
_CONFIRMATIONS = 4
_PRESENT_SHARE = 0.2
_COPIES_AFTERMATH_SECONDS = 1.2
_TICKS_PER_REPORT = 6
# Over so many takes, the search widens from the likeliest flights to all, and from an ordinary attempt to any.
_WIDENING_TAKES = 24
_TAKES_BEFORE_GUESSING = 6
_GUESS_TIMING_SECONDS = (-0.2, 0.25)
_QUICKEST_REACTION_SECONDS = -0.15
_SLOWEST_REACTION_SECONDS = 0.4
# In the units of a flight's cost.
_GUESS_COST = 1.5
_TIMING_COST = 3.0  # For each second.
_UNRECORDED_TOUCH_COST = 1.5


@dataclass(frozen=True)
class Candidate:
    flight: Kick
    attempt: Attempt

    @property
    def cost(self) -> float:
        guesses = self.attempt.guess in ("left", "right") and self.flight.kind != PENALTY
        return self.flight.cost + _GUESS_COST * guesses + _TIMING_COST * abs(self.attempt.timing)


@dataclass(frozen=True)
class Played:
    """A take in which the shot is over."""

    take: Take
    shot: int
    keeper: int
    end: float  # The time up to which its scene has been captured.


def find_take(staging: Staging, play: Callable[[Candidate], Work[Played]]) -> Work[bool]:
    """Returns whether the last candidate that was played ends as recorded. If none does, that is the likeliest."""
    likeliest = Candidate(staging.flights[0], Attempt("auto", 0.0, 0))
    played = yield from portion(play(likeliest), 0.0, _PRESENT_SHARE)
    if _is_true(staging, played):
        return True
    first, is_changed = 1, False
    for takes, begin, middle, end in rounds(_PRESENT_SHARE):
        candidates = [_candidate(staging, number) for number in range(first, first + takes)]
        first += takes
        cost = yield from portion(_try_on_copies(staging, played, candidates), begin, middle)
        ranked = np.argsort(cost, kind="stable")[: np.isfinite(cost).sum()]
        # The likeliest are also the closest calls, which the scene may not bear out.
        picks = np.unique((len(ranked) * np.linspace(0, 0.9, _CONFIRMATIONS) ** 2).astype(int))
        picks = np.arange(len(ranked)) if len(ranked) <= _CONFIRMATIONS else picks
        for row, shares in zip(ranked[picks], pairwise(np.linspace(middle, end, _CONFIRMATIONS + 1)), strict=False):
            played, is_changed = (yield from portion(play(candidates[row]), *shares)), True
            if _is_true(staging, played):
                return True
    if is_changed:
        yield from portion(play(likeliest), end, 1.0)
    return False


def _candidate(staging: Staging, number: int) -> Candidate:
    which, how, when = noise.uniform(np.array([number], np.uint64), "real shot", 0, 3)[0]
    width, is_save = min(number / _WIDENING_TAKES, 1.0), staging.record.outcome in SAVES
    # A slower ball helps the keeper, and a faster one beats him.
    pace, help_ = _pace(staging.flights[0]), 1 if is_save else -1
    useful = [one for one in staging.flights if help_ * (pace - _pace(one)) > -0.05 * pace or number % 4 == 0]
    flight = useful[int(which * width * len(useful))]
    if number < _TAKES_BEFORE_GUESSING or how < (0.2 if flight.kind == PENALTY else 0.55):
        guess, timing = "none", when * width * (_QUICKEST_REACTION_SECONDS if is_save else _SLOWEST_REACTION_SECONDS)
    else:
        way = [flight.start, flight.rebound if np.isfinite(flight.block_distance) else flight.aim]
        is_right = nearest_points(np.array([way]), staging.keeper.start[None])[0, 0, 0] > staging.keeper.start[0]
        guess, timing = "right" if is_right == is_save else "left", np.interp(when, (0, 1), _GUESS_TIMING_SECONDS)
    # In the single precision in which Blender will store it.
    return Candidate(flight, Attempt(guess, float(np.float32(round(timing, 2))), number))


def _pace(flight: Kick) -> float:
    return flight.rebound_speed if np.isfinite(flight.block_distance) and flight.rebound_speed else flight.speed


def _is_true(staging: Staging, played: Played) -> bool:
    take, (pitch, results) = played.take, _game_of(played.take.simulation)
    end, kick = select(results, played.shot), float(pitch.shots.time[played.shot])
    role = "keeper" if end.agent == played.keeper else ""
    is_placed = _is_placed(staging, pitch, played.keeper, take.pose_at(kick).position[played.keeper, Joint.HIPS])
    return bool(is_placed and not end.astray and staging.record.agrees_with(int(end.outcome), bool(end.woodwork), role))


def _is_placed(staging: Staging, pitch: Pitch, keeper: int, hips: Floats) -> Bools:
    stood = unrotate(pitch.kept.facing[keeper], hips - pitch.kept.centre[keeper])
    return length((stood - staging.keepers_place)[..., :2]) < KEEPER_WITHIN_METRES


def _game_of(simulation: Simulation) -> tuple[Pitch, Results]:
    pitch, match = simulation.setup.pitch, simulation.world.game
    assert isinstance(pitch, Pitch) and isinstance(match, Match)
    return pitch, match.referee.results


def _try_on_copies(staging: Staging, played: Played, candidates: list[Candidate]) -> Work[Floats]:
    """(n,) The cost of each, which is infinite if it does not end as recorded."""
    shots = _game_of(played.take.simulation)[0].shots
    kick, worlds = float(shots.time[played.shot]), np.arange(len(candidates))
    copies = KeeperCopies(played.take, played.keeper, float(shots.arrival_time[played.shot]))
    start = SharedStart(copies.batch)
    yield from portion(copies.share(start, kick - GUESSING_SECONDS), 0.0, 0.2)
    (setup, source), rows = copies.batch(len(worlds)), worlds * len(shots.time) + played.shot
    assert isinstance(setup.pitch, Pitch)
    simulation = start.branch(replace(setup, pitch=_with(setup.pitch, rows, candidates)), source)
    (pitch, results), begin = _game_of(simulation), simulation.time
    end = min(pitch.shots.arrival_time[rows].max() + _COPIES_AFTERMATH_SECONDS, played.end)
    is_placed: Bools = np.zeros(len(worlds), bool)
    while simulation.time < end and not results.settled[rows].all():
        simulation.step()
        if simulation.tick == round(kick * TICKS_PER_SECOND):
            is_placed = _is_placed(staging, pitch, 0, simulation.pose.position[:, Joint.HIPS])
        if simulation.tick % _TICKS_PER_REPORT == 0:
            yield 0.2 + 0.8 * min((simulation.time - begin) / (end - begin), 1.0)
    ends, record = select(results, rows), staging.record
    is_true = [record.agrees_with(*one, "keeper") for one in zip(ends.outcome, ends.woodwork, strict=True)]
    if record.outcome == BLOCKED:
        # The copies have no blocker to touch it, so all that they can do is to leave it to him.
        is_true = list(ends.agent < 0)
    extra = (ends.woodwork & (record.outcome not in (POST, SAVED_TO_POST))) | (
        (ends.agent >= 0) & (ends.outcome == Outcome.GOAL)
    )
    cost = np.array([one.cost for one in candidates]) + _UNRECORDED_TOUCH_COST * (extra * 1 + ~ends.settled)
    return np.where(is_placed & is_true, cost, np.inf)


def _with(pitch: Pitch, rows: Ints, candidates: list[Candidate]) -> Pitch:
    """A candidate in each world."""
    shots, cues, flights = select(pitch.shots, rows), pitch.cues, [one.flight for one in candidates]

    def each(name: str) -> Floats:
        return np.array([getattr(one, name) for one in flights], float)

    aim, rebound = (pitch.kept.centre + rotate(pitch.kept.facing, each(name)) for name in ("aim", "rebound"))
    kicks = Kicks(
        shots.start, aim, each("speed"), each("curl"), shots.topspin, shots.radius, shots.ground, each("loft")
    )
    shots = replace(shots, **vars(kicks) | vars(solve_launch(kicks))).rebounding(rebound, each("rebound_speed"))
    if np.isfinite(shots.block_delay).all():
        shots = shots.blocked(shots.blocker, each("block_distance"))
    assign(pitch.shots, rows, shots)
    is_its = (cues.time == shots.time[0]) & (cues.ball == shots.stimulus[0])
    told = {name: [getattr(one.attempt, name) for one in candidates] for name in ("guess", "timing", "seed")}
    told["restart"] = [one.kind for one in flights]
    changed = {name: np.where(is_its, np.array(new)[:, None], getattr(cues, name)) for name, new in told.items()}
    return replace(pitch, cues=replace(cues, **changed))
