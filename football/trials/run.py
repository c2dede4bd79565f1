"""Plays each kick in a world of its own, a chunk of worlds at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, assign, select
from ...basics.geometry import heading_of, spherical_frame
from ...basics.progress import Work, portion
from ...basics.settings import Value
from ...motion.body.skeleton import FEET, Body, rest_pose
from ...motion.body.standard_body import standard_body
from ...simulation import presets
from ...simulation.grafting import UnalikeError, graft, model_of
from ...simulation.physics.flight import FOOTBALL_RADIUS
from ...simulation.scene.source import SceneSample, still
from ...simulation.scene_setup import Profile, SceneSetup, Stimuli
from ...simulation.simulation import Simulation
from ..keep_goal.positioning import place_for
from ..match import Match
from ..pitch import Pitch
from ..referee import OUTCOMES, Outcome
from .kicks import Kicks

# The keeper has this many seconds to find the ball and get set.
KICK_TIME = 1.0
# Worlds that are stepped together. More are no faster, and need more memory.
CHUNK = 1000
# A batch sheds its settled worlds when only this share of it is not.
_LEFT_SHARE = 0.3
_FEWEST_WORTH_SHEDDING = 50
# From the last ball's arrival until nearly all are settled.
_USUAL_AFTERMATH_SECONDS = 0.4


@dataclass(frozen=True)
class Trials:
    """A row per kick."""

    outcome: Ints  # A `referee.Outcome`.
    dived: Ints  # To the kicker's left (-1) or right (1), or not at all (0), by the time that the ball arrived.
    stood: Floats  # (n, 2) At the kick: out from the line, and to the kicker's right.

    @classmethod
    def blank(cls, count: int) -> "Trials":
        return cls(np.zeros(count, int), np.zeros(count, int), np.zeros((count, 2)))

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


def play(staged: Callable[[Ints], tuple[SceneSetup, SceneSample]], count: int) -> Work[Trials]:
    """Step until `count` kicks are settled. `staged` gives the worlds of any of them.

    A few balls trickle on for seconds after the rest are dead, so the batch sheds its settled worlds as it goes.
    """

    def model(rows: Ints) -> Simulation:
        setup, sample = staged(rows)
        return model_of(setup, still(sample))

    trials = Trials.blank(count)
    rows: Ints = np.arange(count)
    first = model(rows)
    simulation, may_shed = first.copy(), not first.setup.runs_scripts
    while True:
        left_over = int(_LEFT_SHARE * len(rows)) if may_shed and len(rows) >= _FEWEST_WORTH_SHEDDING else 0
        so_far = select(trials, rows)
        left = yield from _play_on(simulation, so_far, left_over)
        assign(trials, rows, so_far)
        if not len(left):
            return trials
        narrow = model(rows[left])
        batch = narrow.copy()
        try:
            graft(batch, model(np.append(rows[left], 0)), first, simulation, left)
        except UnalikeError:
            may_shed = False  # It only takes longer.
        else:
            rows, first, simulation = rows[left], narrow, batch


def _play_on(simulation: Simulation, trials: Trials, left_over: int) -> Work[Ints]:
    """Fills in `trials` until no more than `left_over` are unsettled. Returns those."""
    pitch, match, cast = simulation.setup.pitch, simulation.world.game, simulation.acting.cast
    assert isinstance(pitch, Pitch) and isinstance(match, Match)
    results, arrival = match.referee.results, pitch.shots.time + pitch.shots.flight_time
    # The keeper faces the kicker, so its left is the kicker's right.
    sides = np.array([("left" in activity) - ("right" in activity) for activity in cast.activities[0]])
    while np.count_nonzero(~results.settled) > left_over:
        simulation.step()
        if simulation.time <= KICK_TIME:
            trials.stood[:] = simulation.pose.position[:, FEET].mean(axis=1)[:, [1, 0]] * [1, -1]
        watched = (trials.dived == 0) & (simulation.time <= arrival) & ~results.settled
        trials.dived[watched] = sides[cast.activity[watched]]
        yield min(simulation.time / (arrival.max() + _USUAL_AFTERMATH_SECONDS), 1.0)
    trials.outcome[:] = results.outcome
    return np.flatnonzero(~results.settled)


def run_rows(kicks: Kicks, profile: Profile, rows: Ints) -> Work[Trials]:
    """A kick's outcome depends on the profile, with its seed, and on the kick's row, but on no other kick."""
    return play(lambda some: stage(select(kicks, rows[some]), profile, rows[some]), len(rows))


def run_trials(kicks: Kicks, profile: Profile, chunk: int = CHUNK) -> Work[Trials]:
    trials = Trials.blank(len(kicks))
    for first in range(0, len(kicks), chunk):
        rows = np.arange(first, min(first + chunk, len(kicks)))
        work = run_rows(kicks, profile, rows)
        assign(trials, rows, (yield from portion(work, first / len(kicks), (rows[-1] + 1) / len(kicks))))
    return trials
