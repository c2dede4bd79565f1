"""No setting within its range, and no odd place for a stimulus, breaks a pose."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.arrays import concatenate
from ava_perception.basics.geometry import inverse
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.simulation.settings import SECTIONS
from support.core import EYE, run, simulation

AGENTS = 24


def extremes(setting, rng):
    values = list(setting.options) or [setting.low, setting.default, setting.high]
    return [values[index] for index in rng.integers(len(values), size=AGENTS)]


@pytest.mark.filterwarnings("error")
def test_poses_stay_finite_rotations():
    rng = np.random.default_rng(0)
    sections = ("vision", "hearing", "touch", "memory", "attention", "gaze", "reach")
    values = {name: extremes(setting, rng) for section in sections for name, setting in SECTIONS[section].items()}
    values["predictor"] = ["adaptive", "paper"] * (AGENTS // 2)
    body = concatenate([standard_body(AGENTS // 3, stature) for stature in (0.05, 1.8, 200)])

    def places(time):
        odd = [EYE, [0, 0.08, 9], [0, 0.08, -9], [0.19, 0, 1.46], [9e3, 9e3, 0], [0, 50 - 90 * time, 1.5]]
        return np.tile(odd, (AGENTS // len(odd), 1))[:, None]

    def loud(sample, time):
        return replace(sample, loudness=np.array([[140.0]]))

    sim = simulation(places, agents=AGENTS, radius=0.0, body=body, change=loud, behaviour="reach", **values)
    rotations = run(sim, 1.3, lambda sim: sim.pose.rotation)
    assert np.abs(rotations @ inverse(rotations) - np.eye(3)).max() < 1e-6
    assert np.isfinite(sim.pose.position).all()
