"""Policies tried in the full simulation, where the factors feed back into what is seen."""

import numpy as np
from ava_perception.basics.clock import TICKS_PER_SECOND
from ava_perception.perception.regulation.homeostasis import ACTIONS
from ava_perception.simulation.experiments.training_scenes import SECONDS, practice


def viable_shares(table, seed, scenes):
    """The share of ticks that are viable under `table`, under random actions, and under each constant action.

    Every policy meets the same `scenes` practice scenes.
    """
    kind = np.repeat(np.arange(-2, len(ACTIONS)), scenes)
    simulation = practice(seed, np.tile(np.arange(scenes), len(ACTIONS) + 2), [table] * len(kind))
    proprioception, random = simulation.mind.proprioception, np.random.default_rng(seed)
    learned = proprioception.policy
    proprioception.policy = lambda state: np.select(
        [kind == -2, kind == -1], [learned(state), random.integers(len(ACTIONS), size=len(kind))], kind
    )
    viable = []
    for _ in range(round(SECONDS * TICKS_PER_SECOND)):
        simulation.step()
        viable.append(proprioception.viable)
    shares = np.mean(viable, axis=0).reshape(-1, scenes).mean(axis=1)
    return shares[0], shares[1], shares[2:]
