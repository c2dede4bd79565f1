"""Plays each kick in a world of its own, a chunk of worlds at a time."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, assign, select
from ...basics.geometry import heading_of, spherical_frame
from ...basics.progress import Work, portion
from ...basics.settings import Value
from ...motion.body.skeleton import FEET, Body, rest_pose
from ...motion.body.standard_body import standard_body
from ...simulation import presets
from ...simulation.physics.flight import FOOTBALL_RADIUS
from ...simulation.scene.source import SceneSample, still
from ...simulation.scene_setup import Profile, SceneSetup, Stimuli
from ...simulation.simulation import Simulation
from ..keep_goal.positioning import place_for
from ..match import Match
from ..pitch import Pitch
from ..referee import LONGEST_AFTERMATH_SECONDS, OUTCOMES, Outcome
from .kicks import Kicks

# The keeper has this many seconds to find the ball and get set.
KICK_TIME = 1.0
# Worlds that are stepped together. More are no faster, and need more memory.
CHUNK = 1000
# A chunk stops when only this share of it is unsettled. By then the catches are secure.
_STRAGGLER_SHARE = 0.1
# How long that takes, from the last ball's arrival.
_USUAL_AFTERMATH_SECONDS = 0.4
_FEWEST_WORTH_SPLITTING = 200
_UNSETTLED = -1


@dataclass(frozen=True)
class Trials:
    """A row per kick."""

    outcome: Ints  # A `referee.Outcome`.
    dived: Ints  # To the kicker's left (-1) or right (1), or not at all (0), by the time that the ball arrived.
    stood: Floats  # (n, 2) At the kick: out from the line, and to the kicker's right.

    @property
    def saved(self) -> Bools:
        return self.outcome >= Outcome.PARRY

    @property
    def names(self) -> list[str]:
        return [OUTCOMES[outcome] for outcome in self.outcome]


def keeper_profile(keeper: str, **values: Value) -> Profile:
    """The goalkeeper preset as one of `KEEPERS`. The paper's keeper gets the paper's predictor too."""
    preset = presets.find("goalkeeper")
    predictor = {"predictor": "paper"} if keeper == "paper" else {}
    return replace(preset, values={**preset.values, "keeper": keeper, **predictor, **values})


def stage(kicks: Kicks, profile: Profile, identity: Ints, body: Body | None = None) -> tuple[SceneSetup, SceneSample]:
    """A keeper in position for each kick, all of which must be possible. `identity` (n,) addresses their noise."""
    count = len(kicks)
    body = standard_body(count) if body is None else select(body, np.zeros(count, int))
    pitch = Pitch.one_shot_each(kicks.in_world(), KICK_TIME, kicks.kind)
    # It has had time to follow the play, and begins where it would have gone to.
    place = np.column_stack([place_for(pitch.shots.start, pitch.kept.width, kicks.kind), np.zeros(count)])
    base = rest_pose(body, place, spherical_frame(heading_of(pitch.shots.start - place), np.zeros(count)))
    setup = SceneSetup(body, [profile] * count, identity, Stimuli.plain(1), pitch, apart=True)
    return setup, SceneSample.plain(base, np.zeros((1, 1, 3)), FOOTBALL_RADIUS)


def play(setup: SceneSetup, sample: SceneSample, left_over: int = 0) -> Work[Trials]:
    """Step until all kicks but `left_over` are settled."""
    simulation = Simulation(setup, still(sample))
    pitch, match, acting = setup.pitch, simulation.world.game, simulation.acting
    assert isinstance(pitch, Pitch) and isinstance(match, Match)
    results, arrival = match.referee.results, pitch.shots.time + pitch.shots.flight_time
    expected_end = arrival.max() + (_USUAL_AFTERMATH_SECONDS if left_over else LONGEST_AFTERMATH_SECONDS)
    # The keeper faces the kicker, so its left is the kicker's right.
    sides = np.array([("left" in activity) - ("right" in activity) for activity in acting.cast.activities[0]])
    dived: Ints = np.zeros(len(arrival), int)
    stood = np.zeros((len(arrival), 2))
    while np.count_nonzero(~results.settled) > left_over:
        simulation.step()
        if simulation.time <= KICK_TIME:
            stood = simulation.pose.position[:, FEET].mean(axis=1)[:, [1, 0]] * [1, -1]
        watched = (dived == 0) & (simulation.time <= arrival) & ~results.settled
        dived = np.where(watched, sides[acting.cast.activity], dived)
        yield min(simulation.time / expected_end, 1.0)
    return Trials(np.where(results.settled, results.outcome, _UNSETTLED), dived, stood)


def run_trials(kicks: Kicks, profile: Profile, chunk: int = CHUNK) -> Work[Trials]:
    """A kick's outcome depends on the profile, with its seed, and on the kick's row, but on no other kick.

    A few balls trickle on for seconds after the rest are dead. Those are played again together, at the end.
    """
    trials = Trials(np.full(len(kicks), _UNSETTLED), np.zeros(len(kicks), int), np.zeros((len(kicks), 2)))
    for patient, start, end in ((False, 0.0, 0.75), (True, 0.75, 1.0)):
        waiting = np.flatnonzero(trials.outcome == _UNSETTLED)
        for first in range(0, len(waiting), chunk):
            rows = waiting[first : first + chunk]
            left_over = 0 if patient or len(rows) < _FEWEST_WORTH_SPLITTING else int(_STRAGGLER_SHARE * len(rows))
            work = play(*stage(select(kicks, rows), profile, rows), left_over)
            span = np.interp([first, first + len(rows)], (0, len(waiting)), (start, end))
            assign(trials, rows, (yield from portion(work, *span)))
    return trials
