"""Searches a keeper's guess, timing and seed at one shot for a take that ends as wanted.

Nothing else is varied, and nothing is steered: each candidate is an ordinary take in a world of its own.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..basics import noise
from ..basics.arrays import Bools, Floats, Ints, concatenate, select
from ..basics.clock import TICK
from ..basics.errors import AvaError
from ..basics.geometry import dot, length
from ..basics.progress import Work, portion
from ..behaviours.keeper_settings import GUESS_RANGE
from ..motion.body.skeleton import Joint
from ..simulation.physics.contact import HAND_PARTS, body_capsules, closest_approach
from ..simulation.scene.source import SceneSource
from ..simulation.scene_setup import SceneSetup
from ..simulation.simulation import Simulation
from .keep_goal.briefing import Cues
from .match import Match
from .pitch import Pitch
from .replay import with_players_replayed
from .shots import NOBODY, UNSIMULATED
from .wanted_outcomes import Endings, advice, shortfall

_TAKES_BY_ROUND = (32, 160)
# How many of a round's best takes are then tried in the scene.
_CONFIRMATIONS = 3
# Before the kick.
_EARLIEST_DIVE_SECONDS = 0.5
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


def find_attempt(
    setup: SceneSetup, source: SceneSource, shot: int, wanted: str, end: float, another: bool
) -> Work[Attempt]:
    """An attempt that ends as wanted in the scene's own take, which may be played until the time `end`.

    The present attempt is kept if it does, unless `another` is asked for.
    """
    assert isinstance(setup.pitch, Pitch)
    pitch, (keeper, cue) = setup.pitch, _keeper_and_cue(setup, setup.pitch, shot)
    cues, guesses = pitch.cues, setup.settings.keeper.keeper[keeper] == "human"
    is_near = length(pitch.shots.start[shot] - pitch.kept.centre[keeper]) < GUESS_RANGE
    if wanted == "wrong_way" and not is_near:
        raise AvaError(f"a keeper guesses only at a ball within {GUESS_RANGE:g} m. Start nearer, or ask for a goal.")
    present = Attempt(str(cues.guess[keeper, cue]), float(cues.timing[keeper, cue]), int(cues.seed[keeper, cue]))
    seen: list[Endings] = []
    first, confirmations = present.seed + 1, _CONFIRMATIONS
    if setup.shape[0] > 1:
        until = float(pitch.shots.arrival_time[shot])
        alone, confirmations = (
            (yield from portion(with_players_replayed(setup, source, keeper, until), 0, 0)),
            2 * _CONFIRMATIONS,
        )
    else:
        alone = source

    def flaws(endings: Endings) -> Floats:
        """The present attempt is the first."""
        same = length(endings.joints - endings.joints[0]).max(axis=1) < _DIFFERENT_POSE_METRES
        flaw = np.where(same & another, np.inf, shortfall(wanted, endings))
        flaw[0] -= 1.0
        return flaw

    for round_, takes in enumerate(_TAKES_BY_ROUND):
        # Most searches end in the first round, so each takes half of what is left of the progress bar.
        begin, middle, finish = (1 - 0.5**round_ * share for share in (1.0, 0.7, 0.5))
        attempts = [present, *(_attempt(seed, guesses and bool(is_near)) for seed in range(first, first + takes))]
        first, worlds = first + takes, np.arange(len(attempts))
        batch, batch_script = _batch(setup, pitch, keeper, cue, attempts), _for_all(alone, keeper, len(worlds))
        play = _play(batch, batch_script, worlds, worlds * len(pitch.shots.time) + shot, end, flaws)
        seen.append((yield from portion(play, begin, middle)))
        flaw = flaws(seen[-1]) + 0.1 * np.abs([attempt.timing for attempt in attempts])
        for row in np.argsort(flaw, kind="stable")[: min(confirmations, np.isfinite(flaw).sum())]:
            scene = replace(setup, pitch=replace(pitch, cues=_with(cues, np.array([keeper]), cue, [attempts[row]])))
            play = _play(scene, source, np.array([keeper]), np.array([shot]), end, partial(shortfall, wanted))
            if np.isfinite(shortfall(wanted, (yield from portion(play, middle, finish))))[0]:
                return attempts[row]
            middle = finish
    endings, name = concatenate(seen), wanted.replace("_", " ")
    if not np.isfinite(shortfall(wanted, endings)).any():
        raise AvaError(f"none of {sum(_TAKES_BY_ROUND)} takes gave a {name}. {advice(wanted, endings, guesses)}")
    if another:
        raise AvaError(f"no other take gave a different {name}. Move the aim a little, or change the speed.")
    raise AvaError(f"the keeper alone manages a {name}, but other agents get in the way. Move them aside.")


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


def _with(cues: Cues, agents: Ints, cue: int, attempts: list[Attempt]) -> Cues:
    changed = replace(cues, guess=cues.guess.astype("U16"), timing=cues.timing.copy(), seed=cues.seed.copy())
    for name in ("guess", "timing", "seed"):
        getattr(changed, name)[agents, cue] = [getattr(attempt, name) for attempt in attempts]
    return changed


def _batch(setup: SceneSetup, pitch: Pitch, keeper: int, cue: int, attempts: list[Attempt]) -> SceneSetup:
    """A world for each attempt, with the keeper and all of the shots, but no other agent's body."""
    worlds, count = np.arange(len(attempts)), len(pitch.shots.time)
    rows = np.full(len(worlds), keeper)
    shots = replace(select(pitch.shots, np.tile(np.arange(count), len(worlds))), world=worlds.repeat(count))
    shots = replace(shots, kicker=np.where(shots.kicker == NOBODY, NOBODY, UNSIMULATED))
    pitch = replace(
        pitch, kept=select(pitch.kept, rows), cues=_with(pitch.cues[rows], worlds, cue, attempts), shots=shots
    )
    stimuli = replace(setup.stimuli, owner=np.full(setup.shape[1], -1))
    theirs = None if setup.theirs is None else setup.theirs[rows]
    profiles = [setup.profiles[keeper]] * len(worlds)
    return SceneSetup(
        select(setup.body, rows), profiles, setup.identity[rows], stimuli, pitch, apart=True, theirs=theirs
    )


def _for_all(source: SceneSource, keeper: int, worlds: int) -> SceneSource:
    return lambda time: source(time).for_copies_of(keeper, worlds)


def _play(
    setup: SceneSetup, source: SceneSource, keepers: Ints, shots: Ints, end: float, flaws: Callable[[Endings], Floats]
) -> Work[Endings]:
    """Run until `shots`, which are one kick in each keeper's world, are over, or the first is and one is good."""
    simulation = Simulation(setup, source)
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
        simulation.step()
        if simulation.time <= arrival:
            joints = simulation.pose.position[keepers]
        if simulation.time <= kick - _EARLIEST_DIVE_SECONDS:
            stood = joints[:, Joint.HIPS]
        if kick < simulation.time < arrival + _PASSING_SECONDS:
            parts = body_capsules(setup.body, simulation.pose, keepers)
            distance, _ = closest_approach(before[:, None], balls.state.position[ball, None], parts.start, parts.end)
            gap = np.minimum(gap, (distance - parts.radius)[:, :HAND_PARTS].min(axis=1) - balls.state.radius[ball])
        if simulation.tick % _TICKS_PER_REPORT == 0:
            over = results.settled[shots]
            if (
                simulation.time > arrival + _PASSING_SECONDS
                and over[0]
                and (over.all() or flaws(endings(over)).min() < 1)
            ):
                return endings(over)
            yield simulation.time / end
    return endings(True)
