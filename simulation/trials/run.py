"""Plays each kick in a world of its own, a chunk of worlds at a time."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import Floats, Ints, concatenate, select
from ...basics.geometry import IDENTITY
from ...basics.progress import Work, portion
from ...basics.settings import Value
from ...motion.skeleton import Body, rest_pose
from ...motion.standard_body import standard_body
from .. import presets
from ..ball.flight import FOOTBALL_RADIUS
from ..ball.launch import solve_launch
from ..ball.pitch import Pitch
from ..ball.referee import OUTCOMES, Outcome
from ..cast import Cast, Profile, Stimuli
from ..script import Moment, still
from ..simulation import Simulation
from .kicks import Kicks

# The keeper has this many seconds to find the ball and get set.
KICK_TIME = 1.0
# Worlds that are stepped together. More are no faster, and need more memory.
CHUNK = 1000


@dataclass(frozen=True)
class Trials:
    """A row per kick."""

    outcome: Ints  # A `referee.Outcome`.
    dived: Ints  # To the kicker's left (-1) or right (1), or not at all (0), by the time that the ball arrived.

    @property
    def saved(self) -> Floats:
        return self.outcome >= Outcome.PARRY

    @property
    def names(self) -> list[str]:
        return [OUTCOMES[outcome] for outcome in self.outcome]


def keeper_profile(keeper: str, **values: Value) -> Profile:
    """The goalkeeper preset as one of `KEEPERS`. The paper's keeper gets the paper's predictor too."""
    preset = presets.find("goalkeeper")
    predictor = {"predictor": "paper"} if keeper == "paper" else {}
    return replace(preset, values={**preset.values, "keeper": keeper, **predictor, **values})


def stage(kicks: Kicks, profile: Profile, identity: Ints, body: Body | None = None, ball: int = 0) -> Simulation:
    """A keeper on its line for each kick, all of which must be possible. `identity` (n,) and `ball` address noise."""
    count = len(kicks)
    body = standard_body(count) if body is None else select(body, np.zeros(count, int))
    pitch = Pitch.one_shot_each(solve_launch(kicks.in_world()), KICK_TIME)
    stimuli = replace(Stimuli.plain(1), identity=np.array([ball]))
    base = rest_pose(body, np.zeros((count, 3)), np.tile(IDENTITY, (count, 1, 1)))
    moment = Moment.plain(base, np.zeros((1, 1, 3)), FOOTBALL_RADIUS)
    return Simulation(Cast(body, [profile] * count, identity, stimuli, pitch, apart=True), still(moment))


def play(simulation: Simulation) -> Work[Trials]:
    """Step a staged simulation until every kick is settled."""
    pitch, balls, acting = simulation.cast.pitch, simulation.world.balls, simulation.acting
    assert pitch is not None and balls is not None
    results, arrival = balls.referee.results, pitch.shots.time + pitch.shots.flight_time
    # The keeper faces the kicker, so its left is the kicker's right.
    sides = np.array([("left" in activity) - ("right" in activity) for activity in acting.activities[0]])
    dived = np.zeros(len(arrival), int)
    while not results.settled.all():
        simulation.step()
        dived = np.where((dived == 0) & (simulation.time <= arrival), sides[acting.intent.activity], dived)
        yield min(simulation.time / (arrival.max() + 2.0), 1.0)
    return Trials(results.outcome, dived)


def run_trials(kicks: Kicks, profile: Profile, chunk: int = CHUNK) -> Work[Trials]:
    """A kick's outcome depends on the profile, with its seed, and on the kick's row, but on no other kick."""
    chunks = []
    for first in range(0, len(kicks), chunk):
        rows = np.arange(first, min(first + chunk, len(kicks)))
        work = play(stage(select(kicks, rows), profile, rows))
        chunks.append((yield from portion(work, first / len(kicks), (rows[-1] + 1) / len(kicks))))
    return concatenate(chunks)
