"""Getting under a ball."""

import numpy as np
import pytest
from ava_perception.basics.geometry import GRAVITY, UP, direction_of, length
from ava_perception.motion.body.parts import Part, mask_of
from ava_perception.motion.body.skeleton import LEG_JOINTS
from ava_perception.simulation import presets
from support.moving import film, staged

CATCHER = presets.find("catcher").values
THROWN_AT, FLIGHT = 0.4, 1.3


def lobs(start, end, flight=FLIGHT):
    velocity = (end - start) / flight + UP * GRAVITY * flight / 2

    def at(time):
        time = max(time - THROWN_AT, 0)
        return np.maximum(start + velocity * time - UP * GRAVITY * time**2 / 2, (-np.inf, -np.inf, 0.11))[:, None]

    return at


@pytest.mark.parametrize("radius", [0.11, 0.035])
def test_it_holds_nine_in_ten_lobs_that_pass_within_a_metre_and_a_half(radius):
    count, dice = 50, np.random.default_rng(1)
    near = direction_of(dice.uniform(0, 2 * np.pi, count)) * 1.5 * np.sqrt(dice.uniform(size=(count, 1)))
    far = direction_of(dice.uniform(-0.5, 0.5, count)) * dice.uniform(5, 8, (count, 1))
    start, end = (
        np.column_stack([far, dice.uniform(1, 1.6, count)]),
        np.column_stack([near, dice.uniform(0.4, 2.1, count)]),
    )
    take = film(staged(count, lobs(start, end), radius=radius, loose=True, **CATCHER), 2.6)
    assert (take.held[-1] == 0).mean() >= 0.9
    assert take.slide().max() < 0.01


def test_it_runs_crouches_or_jumps_as_it_must_and_goes_back_whatever_its_liveliness():
    end = np.array([(2.4, 0.3, 1.3), (0.1, 0.5, 0.4), (0.0, 0.1, 2.4), (9.0, 0.0, 1.0)])
    start, flight = np.tile([0.0, 7.0, 1.2], (4, 1)), np.array([[1.3], [0.6], [0.62], [1.0]])
    take = film(staged(4, lobs(start, end, flight), loose=True, liveliness=0, **CATCHER), 7)
    assert take.held[-1].tolist() == [0, 0, 0, -1]
    assert take.pelvis[:, 0, 0].max() > 1.6
    assert take.pelvis[:, 1, 2].min() < 0.8
    assert take.clearance()[:, 2].min(axis=(1, 2)).max() > 0.08
    assert np.abs(take.pelvis[:, 3, :2]).max() < 0.5
    assert length(take.pelvis[-1, :, :2]).max() < 0.1


def test_on_the_users_legs_it_catches_with_its_arms_alone():
    path = lobs(np.array([[0.0, 5.0, 1.2]]), np.array([[0.45, 0.45, 1.3]]))
    take = film(staged(1, path, loose=True, theirs=mask_of(Part.LEGS)[None], **CATCHER), 2.4)
    assert take.held[-1, 0] == 0
    assert np.ptp(take.position[:, :, LEG_JOINTS], axis=0).max() < 1e-9
