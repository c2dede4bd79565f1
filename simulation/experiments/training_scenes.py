"""Practice scenes for proprioception: from empty to cluttered, with things that come, go, stand, swerve and sound."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...basics import noise
from ...basics.arrays import Floats, Ints
from ...basics.geometry import IDENTITY, from_spherical
from ...motion.body.skeleton import rest_pose
from ...motion.body.standard_body import standard_body
from ..scene.source import SceneSample
from ..scene_setup import Profile, SceneSetup, Stimuli
from ..simulation import Simulation

SECONDS = 10.0
_PRIORITIES = np.array([5, 9, 2, 5, 10, 7])
_VISION_RANGE_METRES = 16.0
_KNOCK_DECIBELS = 70.0
_KNOCK_SECONDS = 0.1


def practice(seed: int, scenes: Ints, tables: Sequence[Floats]) -> Simulation:
    """The full simulation of one regulating agent in each of the numbered `scenes` (A,), with a table each."""
    keys = noise.combine(scenes, seed)
    count, alertness, patience, reach = noise.uniform(keys, "temperament", 0, 4).T
    profiles = [
        Profile(
            {
                "seed": seed,
                "regulation": True,
                "liveliness": 0,
                "vision_range": _VISION_RANGE_METRES,
                "alertness": 0.2 + 0.8 * alertness[agent],
                "identification_time": 1 + 3 * patience[agent],
                "distance_factor": 4 + 3 * reach[agent],
            },
            q_table=table,
        )
        for agent, table in enumerate(tables)
    ]
    stimuli = replace(Stimuli.plain(len(_PRIORITIES)), priority=_PRIORITIES)
    setup = SceneSetup(standard_body(len(scenes)), profiles, scenes, stimuli, apart=True)
    return Simulation(setup, _Scenes(setup, keys, np.round(count * len(_PRIORITIES))))


class _Scenes:
    def __init__(self, setup: SceneSetup, keys: Ints, count: Floats) -> None:
        agents, stimuli = setup.shape
        draws = noise.uniform(noise.combine(keys[:, None], setup.stimuli.identity), "things", 0, 8)
        azimuth, distance, arrival, stay, lively, rate, phase, knock = np.moveaxis(draws, -1, 0)
        self._centre = from_spherical(3.6 * (azimuth - 0.5), 0 * azimuth) * (3 + 8 * distance)[..., None] + (0, 0, 1)
        self._from = np.where(np.arange(stimuli) < count[:, None], SECONDS * (arrival - 0.4), np.inf)
        self._until = self._from + SECONDS * (0.3 + stay)
        self._swing = np.maximum(3 * lively - 1, 0.0)[..., None]
        self._rate, self._phase = (0.2 + 0.5 * rate)[..., None] * (1.0, 0.7, 0.0), 4 * phase[..., None]
        self._knock_at = self._from + 2 * SECONDS * knock
        base = rest_pose(setup.body, np.zeros((agents, 3)), np.tile(IDENTITY, (agents, 1, 1)))
        self._first = SceneSample.plain(base, self._centre, 0.3)

    def __call__(self, time: float) -> SceneSample:
        # A triangle wave turns without warning, which is what surprises a predictor.
        zigzag = np.abs((self._rate * time + self._phase) % 2 - 1) - 0.5
        there = (self._from <= time) & (time < self._until)
        knocking = there & (self._knock_at <= time) & (time < self._knock_at + _KNOCK_SECONDS)
        position = self._centre + self._swing * zigzag * (1.0, 1.0, 0.0)
        return replace(
            self._first, position=position, visible=there, loudness=np.where(knocking, _KNOCK_DECIBELS, -np.inf)
        )
