"""Searches a keeper's guess, timing and seed at one shot for a take that ends as wanted.

Nothing else is varied, and nothing is steered: each candidate is an ordinary take in a world of its own.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..basics import noise
from ..basics.arrays import Bools, Floats, Ints, concatenate
from ..basics.clock import TICK
from ..basics.errors import AvaError
from ..basics.geometry import dot, length
from ..basics.progress import Work, portion
from ..behaviours.keeper_settings import GUESS_RANGE
from ..motion.body.skeleton import Joint
from ..simulation.physics.contact import HAND_PARTS, body_capsules, closest_approaches
from ..simulation.scene_setup import SceneSetup
from ..simulation.shared_start import SharedStart
from ..simulation.simulation import Simulation
from ..simulation.take.take import Take
from .match import Match
from .pitch import Pitch
from .replay import KeeperCopies
from .wanted_outcomes import Endings, advice, shortfall

_TAKES_BY_ROUND = (32, 160)
# How many of a round's best takes are then tried in the scene.
_CONFIRMATIONS = 3
# Before the kick.
_EARLIEST_DIVE_SECONDS = 0.5
# Likewise for the hop that comes before a guess.
GUESSING_SECONDS = 1.2
# How far the progress bar has come after the present take, and after the start that the others share.
_PRESENT_SHARE = 0.1
_SHARED_SHARE = 0.3
# For this long after its arrival, a ball may still pass a glove.
_PASSING_SECONDS = 0.2
_TICKS_PER_REPORT = 6
_GUESSES = ("left", "right", "none", "left", "right", "centre", "left", "right")
_TIMING_RANGE_SECONDS = 0.2
# Two takes differ when some joint does by this much as the ball arrives.
_DIFFERENT_POSE_METRES = 0.02


@dataclass(frozen=True)
class Attempt:
    """What may differ between two takes of one shot."""

    guess: str
    timing: float
    seed: int


def find_attempt(take: Take, setup: SceneSetup, shot: int, wanted: str, end: float, another: bool) -> Work[Attempt]:
    """An attempt that ends as wanted in the take of `setup`, which may be played until the time `end`.

    What `take` shares with that is not played again. The present attempt is kept if it serves, unless `another` is
    asked for.
    """
    assert isinstance(setup.pitch, Pitch)
    pitch, (keeper, cue) = setup.pitch, _keeper_and_cue(setup, setup.pitch, shot)
    cues, guesses = pitch.cues, setup.settings.keeper.keeper[keeper] == "human"
    is_near = length(pitch.shots.start[shot] - pitch.kept.centre[keeper]) < GUESS_RANGE
    if wanted == "wrong_way" and not is_near:
        raise AvaError(f"a keeper guesses only at a ball within {GUESS_RANGE:g} m. Start nearer, or ask for a goal.")
    present = Attempt(str(cues.guess[keeper, cue]), float(cues.timing[keeper, cue]), int(cues.seed[keeper, cue]))
    kick, seen, first = float(pitch.shots.time[shot]), list[Endings](), present.seed + 1
    confirmations = _CONFIRMATIONS * (2 if setup.shape[0] > 1 else 1)

    def serves(take: Take) -> Work[bool]:
        play = _play(take.simulation, take.step, np.array([keeper]), np.array([shot]), end, partial(shortfall, wanted))
        return bool(np.isfinite(shortfall(wanted, (yield from play)))[0])

    take = take.rewound(kick - _EARLIEST_DIVE_SECONDS, setup)
    if (yield from portion(serves(take), 0, _PRESENT_SHARE)) and not another:
        return present
    copies = KeeperCopies(take, keeper, float(pitch.shots.arrival_time[shot]))
    start = SharedStart(copies.batch)
    is_told = {present.guess, str(setup.settings.keeper.guess[keeper])} - {"auto", "none"}
    lead = GUESSING_SECONDS if guesses and (is_near or is_told) else TICK
    # The attempt at a ball of the user's own is in force from the first frame.
    yield from portion(
        copies.share(start, 0.0 if pitch.shots.scripted[shot] else kick - lead), _PRESENT_SHARE, _SHARED_SHARE
    )

    def flaws(endings: Endings) -> Floats:
        """The present attempt is the first."""
        same = length(endings.joints - endings.joints[0]).max(axis=1) < _DIFFERENT_POSE_METRES
        flaw = np.where(same & another, np.inf, shortfall(wanted, endings))
        flaw[0] -= 1.0
        return flaw

    for takes, begin, middle, finish in rounds(_SHARED_SHARE):
        attempts = [present, *(_attempt(seed, guesses and bool(is_near)) for seed in range(first, first + takes))]
        first, worlds = first + takes, np.arange(len(attempts))
        batch, source = copies.batch(len(worlds))
        simulation = start.branch(_with(batch, worlds, cue, attempts), source)
        play = _play(simulation, simulation.step, worlds, worlds * len(pitch.shots.time) + shot, end, flaws)
        seen.append((yield from portion(play, begin, middle)))
        flaw = flaws(seen[-1]) + 0.1 * np.abs([attempt.timing for attempt in attempts])
        for row in np.argsort(flaw, kind="stable")[: min(confirmations, np.isfinite(flaw).sum())]:
            tried = take.rewound(kick - _EARLIEST_DIVE_SECONDS, _with(setup, np.array([keeper]), cue, [attempts[row]]))
            if (yield from portion(serves(tried), middle, finish)):
                return attempts[row]
            middle = finish
    endings, name = concatenate(seen), wanted.replace("_", " ")
    if not np.isfinite(shortfall(wanted, endings)).any():
        raise AvaError(f"none of {sum(_TAKES_BY_ROUND)} takes gave a {name}. {advice(wanted, endings, guesses)}")
    if another:
        raise AvaError(f"no other take gave a different {name}. Move the aim a little, or change the speed.")
    raise AvaError(f"the keeper alone manages a {name}, but other agents get in the way. Move them aside.")


def rounds(done: float) -> Iterator[tuple[int, float, float, float]]:
    """The takes of each, and the progress at its start, at the end of its batch, and at its end."""
    for round_, takes in enumerate(_TAKES_BY_ROUND):
        # Most searches end in the first round, so each takes half of what is left of the progress bar.
        begin, middle, finish = (1 - (1 - done) * 0.5**round_ * share for share in (1.0, 0.7, 0.5))
        yield takes, begin, middle, finish


def _keeper_and_cue(setup: SceneSetup, pitch: Pitch, shot: int) -> tuple[int, int]:
    if (goal := pitch.shots.goal[shot]) >= 0:
        keeping = np.array([one.keeps_goal for one in setup.traits]) & (
            pitch.kept.centre == pitch.goals.centre[goal]
        ).all(1)
        time = -np.inf if pitch.shots.scripted[shot] else pitch.shots.time[shot]
        its_own = (pitch.cues.time == time) & (pitch.cues.ball == pitch.shots.stimulus[shot])
        for keeper, cue in np.argwhere(keeping[:, None] & its_own):
            return int(keeper), int(cue)
    raise AvaError("no goalkeeper faces it. Use Make Agent with the Goalkeeper preset on a character in its goal.")


def _attempt(seed: int, guesses: bool) -> Attempt:
    guess = _GUESSES[seed % len(_GUESSES)] if guesses else "auto"
    share = noise.uniform(np.array([seed], np.uint64), "attempt", 0)[0, 0]
    # In the single precision in which Blender will store it.
    timing = float(np.float32(round(_TIMING_RANGE_SECONDS * (2 * share - 1), 2)))
    return Attempt(guess, timing if guess in ("left", "right") else 0.0, seed)


def _with(setup: SceneSetup, agents: Ints, cue: int, attempts: list[Attempt]) -> SceneSetup:
    assert isinstance(setup.pitch, Pitch)
    cues = setup.pitch.cues
    changed = replace(cues, guess=cues.guess.astype("U16"), timing=cues.timing.copy(), seed=cues.seed.copy())
    for name in ("guess", "timing", "seed"):
        getattr(changed, name)[agents, cue] = [getattr(attempt, name) for attempt in attempts]
    return replace(setup, pitch=replace(setup.pitch, cues=changed))


def _play(
    simulation: Simulation,
    step: Callable[[], None],
    keepers: Ints,
    shots: Ints,
    end: float,
    flaws: Callable[[Endings], Floats],
) -> Work[Endings]:
    """Run until `shots`, which are one kick in each keeper's world, are over, or the first is and one is good."""
    setup, begin = simulation.setup, simulation.time
    pitch, balls, match = setup.pitch, simulation.world.props, simulation.world.game
    assert isinstance(pitch, Pitch) and isinstance(match, Match) and balls is not None
    kick = pitch.shots.time[shots[0]]
    arrival = kick + pitch.shots.flight_time[shots[0]]
    results, ball, size = match.referee.results, match.ball_of_shot[shots], setup.body.size[keepers]
    gap, joints = np.full(len(keepers), np.inf), simulation.pose.position[keepers]
    stood, across = joints[:, Joint.HIPS], pitch.kept.facing[keepers, :, 0]

    def endings(over: Bools | bool) -> Endings:
        aim = pitch.shots.aim[shots]
        toward = across * (np.sign(dot(aim - stood, across)) / size)[:, None]
        lean, lead = dot(joints[:, Joint.HIPS] - stood, toward), dot(aim - joints[:, Joint.HEAD], toward)
        own = results.agent[shots] == keepers
        part, counts = np.where(own, results.part[shots], -1), over & (own | (results.agent[shots] < 0))
        return Endings(results.outcome[shots], part, counts, np.maximum(gap, 0.0) / size, lean, lead, joints)

    while simulation.time + TICK <= end:
        before = balls.state.position[ball]
        step()
        if simulation.time <= arrival:
            joints = simulation.pose.position[keepers]
        if simulation.time <= kick - _EARLIEST_DIVE_SECONDS:
            stood = joints[:, Joint.HIPS]
        if kick < simulation.time < arrival + _PASSING_SECONDS:
            parts = body_capsules(setup.body, simulation.pose, keepers)
            root, tip, radius = (one[:, :HAND_PARTS] for one in (parts.start, parts.end, parts.radius))
            distance, _ = closest_approaches(before[:, None], balls.state.position[ball, None], root, tip)
            gap = np.minimum(gap, (distance - radius).min(axis=1) - balls.state.radius[ball])
        if simulation.tick % _TICKS_PER_REPORT == 0:
            over = results.settled[shots]
            if (
                simulation.time > arrival + _PASSING_SECONDS
                and over[0]
                and (over.all() or flaws(endings(over)).min() < 1)
            ):
                return endings(over)
            yield (simulation.time - begin) / (end - begin)
    return endings(True)
