"""Learning a Q-table.

The full simulation plays the practice scenes once, and what they ask of the agent is recorded. Each episode, a class of
learners then lives through those loads with the very homeostasis that runs in a scene, at a fraction of the cost.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...basics import noise
from ...basics.arrays import Floats, Ints, concatenate, select
from ...basics.clock import THOUGHT, TICKS_PER_THOUGHT
from ...basics.progress import Work, portion
from ...basics.settings import Setting
from ...perception.regulation.homeostasis import ACTIONS, TABLE_SHAPE, THOUGHTS_PER_DECISION, Homeostasis, Load
from ...perception.regulation.proprioception import load_on
from ...perception.regulation.q_learning import best_action, learn
from .training_scenes import SECONDS, practice

SEED = Setting(0, "The same seed gives the same table", high=2**31 - 1)
EPISODES = Setting(40, "How many times a class of learners goes through the practice scenes", low=1, high=10_000)

_SCENES = 32
_LEARNERS = 2048
_EXAMINEES = 256
_THOUGHTS = round(SECONDS / THOUGHT)
_PRACTICE_DECISIONS = 8
_EXAM_DECISIONS = _THOUGHTS // THOUGHTS_PER_DECISION - 1
_EXPLORATION_SHARE = 0.6
# Each episode's experience is learnt from together with that of the last few, which steadies rare states.
_REMEMBERED_EPISODES = 20
_DIGITS = 3


@dataclass(frozen=True)
class Training:
    table: Floats  # Of shape `TABLE_SHAPE`.
    curve: Floats  # (episodes + 1,) The share of steps that were viable, before learning and after each episode.


@dataclass(frozen=True)
class _Experience:
    state: Ints
    action: Ints
    viable: Ints
    next_state: Ints


def train(seed: int, episodes: int) -> Work[Training]:
    SEED.checked("seed", seed)
    EPISODES.checked("episodes", episodes)
    filming = 60 / (60 + episodes)
    loads = yield from portion(_record_loads(seed), 0.0, filming)
    table = np.zeros(TABLE_SHAPE).reshape(-1, len(ACTIONS))
    keys = noise.combine(np.arange(_LEARNERS), seed)
    curve = [_examine(loads, keys[:_EXAMINEES], table)]
    memory: list[_Experience] = []
    for episode in range(episodes):
        memory = [*memory[1 - _REMEMBERED_EPISODES :], _explore(loads, noise.combine(keys, episode), table)]
        lived = concatenate(memory)
        learn(table, lived.state, lived.action, lived.viable, lived.next_state)
        curve.append(_examine(loads, keys[:_EXAMINEES], table))
        yield filming + (1 - filming) * (episode + 1) / episodes
    return Training(table.reshape(TABLE_SHAPE).round(_DIGITS), np.round(curve, _DIGITS))


def _record_loads(seed: int) -> Work[Load]:
    """The load in every practice scene at every thought, scene by scene within each thought."""
    simulation = practice(seed, np.arange(_SCENES), [np.zeros(TABLE_SHAPE)] * _SCENES)
    loads = []
    for thought in range(_THOUGHTS):
        loads.append(load_on(thought, simulation.mind.beliefs, simulation.mind.attention))
        for _ in range(TICKS_PER_THOUGHT):
            simulation.step()
        yield thought / _THOUGHTS
    return concatenate(loads)


def _live(
    loads: Load, row: Ints, inner: Homeostasis, decisions: int, policy: Callable[[Ints, int], Ints]
) -> _Experience:
    """What learners go through, each from its `row` of `loads` on."""
    steps = []
    state = inner.state(loads.perceiving[row])
    for decision in range(decisions):
        action = policy(state, decision)
        for _ in range(THOUGHTS_PER_DECISION):
            inner.step(select(loads, row), action)
            row = row + _SCENES
        steps.append(_Experience(state, action, inner.viable, inner.state(loads.perceiving[row])))
        state = steps[-1].next_state
    return concatenate(steps)


def _explore(loads: Load, keys: Ints, table: Floats) -> _Experience:
    """Learners start in or out of the zone, as often in one perception state as in another, and try random actions."""
    start, attention, distance = noise.uniform(keys, "start", 0, 3).T
    perceiving = loads.perceiving[: _SCENES * (_THOUGHTS - _PRACTICE_DECISIONS * THOUGHTS_PER_DECISION)]
    rarity = np.cumsum(1 / np.bincount(perceiving)[perceiving])
    row = np.searchsorted(rarity, start * rarity[-1])
    inner, best = Homeostasis(1 + 9 * distance), best_action(table)
    inner.mean_attention = 1 + 5.5 * attention

    def policy(state: Ints, decision: int) -> Ints:
        whether, which = noise.uniform(keys, "explore", decision, 2).T
        return np.where(whether < _EXPLORATION_SHARE, (which * len(ACTIONS)).astype(int), best[state])

    return _live(loads, row, inner, _PRACTICE_DECISIONS, policy)


def _examine(loads: Load, keys: Ints, table: Floats) -> float:
    inner, best = Homeostasis(4 + 3 * noise.uniform(keys, "exam", 0)[:, 0]), best_action(table)
    lived = _live(loads, np.arange(len(keys)) % _SCENES, inner, _EXAM_DECISIONS, lambda state, _: best[state])
    return float(lived.viable.mean())


def milestones(episodes: int) -> list[int]:
    """A few episodes that tell the shape of a learning curve, which is steepest at first."""
    return sorted({0, *np.geomspace(1, episodes, 7).round().astype(int).tolist()})
