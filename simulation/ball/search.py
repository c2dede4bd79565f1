"""Searches a keeper's guess, timing and seed at one shot for a take that ends as wished.

Nothing else is varied, and nothing is steered: each candidate is an ordinary take in a world of its own.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...basics import noise
from ...basics.arrays import Ints, concatenate, select
from ...basics.clock import TICK, TICKS_PER_SECOND
from ...basics.errors import AvaError
from ...basics.geometry import dot, length
from ...basics.progress import Work, portion
from ...motion.keeper import Cues
from ...motion.skeleton import Joint
from ..cast import Cast
from ..contact import HAND_PARTS, body_capsules, closest_approach
from ..script import Moment, Script
from ..simulation import Simulation
from .pitch import Pitch
from .wishes import Endings, advice, shortfall

_TAKES, _ROUNDS, _CONFIRMATIONS = 64, 3, 3
_GUESSES = ("left", "right", "none", "left", "right", "centre", "left", "right")
_TIMING_RANGE = 0.2
# Two takes differ when some joint does by this many metres as the ball arrives.
_DIFFERENT = 0.02
_OUT_OF_THE_WAY = np.array([0.0, 0.0, -1e4])


@dataclass(frozen=True)
class Attempt:
    """What may differ between two takes of one shot."""

    guess: str
    timing: float
    seed: int


def find_attempt(cast: Cast, script: Script, shot: int, wish: str, end: float, another: bool) -> Work[Attempt]:
    """An attempt that meets the wish in the scene's own take, which may be played until the time `end`.

    The present attempt is kept if it does, unless `another` is asked for.
    """
    assert cast.pitch is not None
    pitch, (keeper, cue) = cast.pitch, _keeper_and_cue(cast, cast.pitch, shot)
    cues, guesses = pitch.cues, cast.settings.keeper.keeper[keeper] == "human"
    present = Attempt(str(cues.guess[keeper, cue]), float(cues.timing[keeper, cue]), int(cues.seed[keeper, cue]))
    seen: list[Endings] = []
    for round_ in range(_ROUNDS):
        # Most searches end in the first round, so each takes half of what is left of the progress bar.
        begin, middle, finish = (1 - 0.5**round_ * share for share in (1.0, 0.7, 0.5))
        first = present.seed + 1 + round_ * _TAKES
        attempts = [present, *(_attempt(seed, guesses) for seed in range(first, first + _TAKES))]
        batch = _batch(cast, pitch, keeper, cue, attempts)
        worlds = np.arange(len(attempts))
        play = _play(
            batch, _for_all(script, cast, keeper, len(worlds)), worlds, worlds * len(pitch.shots.time) + shot, end
        )
        endings = yield from portion(play, begin, middle)
        seen.append(endings)
        flaw = shortfall(wish, endings)
        if another:
            flaw[length(endings.joints - endings.joints[0]).max(axis=1) < _DIFFERENT] = np.inf
        flaw[0] -= 10.0
        flaw += 0.1 * np.abs([attempt.timing for attempt in attempts])
        for row in np.argsort(flaw, kind="stable")[: min(_CONFIRMATIONS, np.isfinite(flaw).sum())]:
            scene = replace(cast, pitch=replace(pitch, cues=_with(cues, np.array([keeper]), cue, [attempts[row]])))
            play = _play(scene, script, np.array([keeper]), np.array([shot]), end)
            if np.isfinite(shortfall(wish, (yield from portion(play, middle, finish))))[0]:
                return attempts[row]
            middle = finish
    endings, name = concatenate(seen), wish.replace("_", " ")
    if not np.isfinite(shortfall(wish, endings)).any():
        raise AvaError(f"none of {_ROUNDS * _TAKES} takes gave a {name}. {advice(wish, endings, guesses)}")
    if another:
        raise AvaError(f"no other take gave a different {name}. Move the aim a little, or change the speed.")
    raise AvaError(f"the keeper alone manages a {name}, but other agents get in the way. Move them aside.")


def _keeper_and_cue(cast: Cast, pitch: Pitch, shot: int) -> tuple[int, int]:
    if (goal := pitch.shots.goal[shot]) >= 0:
        keeping = (cast.settings.general.behaviour == "keep") & (pitch.kept.centre == pitch.goals.centre[goal]).all(1)
        for keeper, cue in np.argwhere(keeping[:, None] & (pitch.cues.time == pitch.shots.time[shot])):
            return int(keeper), int(cue)
    raise AvaError("no goalkeeper faces it. Use Make Agent with the Goalkeeper preset on a character in its goal.")


def _attempt(seed: int, guesses: bool) -> Attempt:
    guess = _GUESSES[seed % len(_GUESSES)] if guesses else "auto"
    share = noise.uniform(np.array([seed], np.uint64), "attempt", 0)[0, 0]
    # In the single precision in which Blender will store it.
    timing = float(np.float32(round(_TIMING_RANGE * (2 * share - 1), 2)))
    return Attempt(guess, timing if guess in ("left", "right") else 0.0, seed)


def _with(cues: Cues, agents: Ints, cue: int, attempts: list[Attempt]) -> Cues:
    changed = Cues(cues.time, cues.guess.astype("U16"), cues.timing.copy(), cues.seed.copy())
    for name in ("guess", "timing", "seed"):
        getattr(changed, name)[agents, cue] = [getattr(attempt, name) for attempt in attempts]
    return changed


def _batch(cast: Cast, pitch: Pitch, keeper: int, cue: int, attempts: list[Attempt]) -> Cast:
    """A world for each attempt, with the keeper and all of the shots, but no other agent."""
    worlds, count = np.arange(len(attempts)), len(pitch.shots.time)
    rows = np.full(len(worlds), keeper)
    shots = replace(select(pitch.shots, np.tile(np.arange(count), len(worlds))), world=worlds.repeat(count))
    pitch = replace(
        pitch, kept=select(pitch.kept, rows), cues=_with(pitch.cues[rows], worlds, cue, attempts), shots=shots
    )
    stimuli = replace(cast.stimuli, owner=np.full(cast.shape[1], -1))
    profiles = [cast.profiles[keeper]] * len(worlds)
    return Cast(select(cast.body, rows), profiles, cast.identity[rows], stimuli, pitch, apart=True)


def _for_all(script: Script, cast: Cast, keeper: int, worlds: int) -> Script:
    rows, itself = np.full(worlds, keeper), (cast.stimuli.owner == keeper)[:, None]

    def moment_at(time: float) -> Moment:
        moment = script(time)
        return replace(
            moment,
            base=select(moment.base, rows),
            influence=moment.influence[rows],
            directed=select(moment.directed, rows),
            context=moment.context[rows],
            position=np.where(itself, _OUT_OF_THE_WAY, moment.position),
            blocked=lambda start, end, viewer, target: moment.blocked(start, end, rows[viewer], target),
        )

    return moment_at


def _play(cast: Cast, script: Script, keepers: Ints, shots: Ints, end: float) -> Work[Endings]:
    """Run until each of `shots`, which are all the same kick, is over for its keeper."""
    simulation = Simulation(cast, script)
    pitch, balls = cast.pitch, simulation.world.balls
    assert pitch is not None and balls is not None
    kick = pitch.shots.time[shots[0]]
    arrival, across = kick + pitch.shots.flight_time[shots[0]], pitch.kept.facing[keepers, :, 0]
    results, ball, size = balls.referee.results, balls.ball_of_shot[shots], cast.body.size[keepers]
    gap, home = np.full(len(keepers), np.inf), simulation.pose.position[keepers, Joint.HIPS]
    joints = simulation.pose.position[keepers]
    while simulation.time + TICK <= end and not (simulation.time > arrival and results.settled[shots].all()):
        before = balls.state.position[ball]
        simulation.step()
        if simulation.time <= arrival:
            joints = simulation.pose.position[keepers]
        if kick < simulation.time < arrival + 0.2:
            parts = body_capsules(cast.body, simulation.pose, keepers)
            distance, _ = closest_approach(before[:, None], balls.state.position[ball, None], parts.start, parts.end)
            gap = np.minimum(gap, (distance - parts.radius)[:, :HAND_PARTS].min(axis=1) - balls.state.radius[ball])
        if simulation.tick % (TICKS_PER_SECOND // 20) == 0:
            yield simulation.time / end
    side = np.sign(dot(pitch.shots.aim[shots] - home, across))
    lean = dot(joints[:, Joint.HIPS] - home, across) * side
    own = results.agent[shots] == keepers
    part, by_another = np.where(own, results.part[shots], -1), ~own & (results.agent[shots] >= 0)
    return Endings(results.outcome[shots], part, by_another, np.maximum(gap, 0.0) / size, lean / size, joints)
