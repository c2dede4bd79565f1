"""Changes of coordinates lose nothing, and noise depends on its address alone."""

from types import SimpleNamespace

import numpy as np
from ava_perception.basics import geometry, noise
from ava_perception.motion.body.limbs import Limbs
from ava_perception.motion.body.skeleton import HANDS, JOINTS, UPPER_ARMS, Joint, repose, rest_pose, turned
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.perception.senses import vision_space
from ava_perception.perception.senses.percepts import DelayLine
from ava_perception.perception.senses.pipeline import Pipeline
from ava_perception.perception.senses.sensor import Sensor, Tuning
from ava_perception.perception.senses.truth import Truth
from ava_perception.perception.senses.vision import Vision
from ava_perception.perception.senses.vision_space import each_from_polar, each_to_polar
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

generators = st.integers(0, 2**32).map(np.random.default_rng)


def rotations(rng, *shape):
    return geometry.from_quaternion(rng.normal(size=(*shape, 4)))


@given(generators)
def test_rotations_survive_every_representation(rng):
    half_turns = geometry.about(geometry.unit(rng.normal(size=(4, 3))), np.full(4, np.pi))
    matrix = np.concatenate([rotations(rng, 20), half_turns, np.eye(3)[None]])
    assert_allclose(np.linalg.det(matrix), 1)
    assert_allclose(geometry.from_quaternion(geometry.to_quaternion(matrix)), matrix, atol=1e-9)
    assert_allclose(geometry.from_rotation_vector(geometry.to_rotation_vector(matrix)), matrix, atol=1e-9)
    assert_allclose(geometry.frame_from(matrix[..., 1], matrix[..., 2]), matrix, atol=1e-9)


@given(generators)
def test_spherical_and_polar_coordinates_invert(rng):
    vector = rng.normal(size=(5, 4, 3)) * 10 ** rng.uniform(-3, 3)
    azimuth, elevation, distance = geometry.to_spherical(vector)
    assert_allclose(geometry.from_spherical(azimuth, elevation) * distance[..., None], vector, atol=1e-9)
    assert_allclose(geometry.spherical_frame(azimuth, elevation)[..., 1], geometry.unit(vector), atol=1e-9)
    assert_allclose(each_from_polar(*each_to_polar(vector)), geometry.unit(vector), atol=1e-9)


@given(generators)
def test_eye_and_head_centred_measurements_meet_in_the_world(rng):
    point, origin, head = rng.normal(size=(9, 3)) * 5, rng.normal(size=(9, 3)), rotations(rng, 9)
    eye_in_head = rotations(rng, 9)
    by_eye = geometry.unrotate(head @ eye_in_head, point - origin)
    assert_allclose(geometry.rotate(eye_in_head, by_eye), geometry.unrotate(head, point - origin), atol=1e-9)
    # Cells so small that rounding to one is lost in the tolerance.
    blur, ones, everything = 1e-13, np.ones(9), np.ones((9, 1), bool)
    settings = SimpleNamespace(vision_delay=0 * ones, glimpse_stride=np.ones(9, int), vision_blur=blur * ones)
    axes, distance, delay = np.zeros((9, 1, 3, 3)), geometry.length(by_eye), DelayLine()
    truth = Truth(point[:, None], axes, ones[:, None], everything, everything, None, None, None, None)
    vision = Vision(settings, Pipeline([[]] * 9), noise.combine(np.arange(9)[:, None], 0))
    vision.sense(0, Sensor(origin, head @ eye_in_head), truth, Tuning(ones, ones, distance, None, None), delay)
    seen, line = delay.receive(1), geometry.unit(point - origin)
    assert_allclose(seen.position, point, atol=1e-9)
    # In squares of the blur. The error is that of the dither and of the rounding.
    covariance, error = seen.covariance / blur**2, np.sqrt(1 / 4 + 1 / 12) * distance
    depth, sideways = 0.05 * error, 0.12 * (np.radians(2.3) + each_to_polar(by_eye)[0]) * error
    assert_allclose(geometry.rotate(covariance, line), depth[:, None] ** 2 * line, atol=1e-9)
    assert_allclose(np.trace(covariance, axis1=1, axis2=2), depth**2 + 2 * sideways**2)


@given(generators)
def test_the_vision_space_inverts_and_attention_refines_it(rng):
    for attention, *place in rng.uniform((1, 0, -3, 0.01), (9, 3, 3, 500), (9, 4)):
        assert_allclose(vision_space.point(*vision_space.locate(*place, attention, 1), attention, 1), place)
        assert vision_space.ring_step(attention + 1, 1) < vision_space.ring_step(attention, 1)
        assert vision_space.sectors(attention + 1, 1) > vision_space.sectors(attention, 1)
        assert vision_space.band_step(attention + 1, 1) < vision_space.band_step(attention, 1)


@given(generators)
def test_local_and_world_turns_give_the_same_pose(rng):
    base = rest_pose(standard_body(2), rng.normal(size=(2, 3)), rotations(rng, 2))
    pose = turned(base, rotations(rng, 2, JOINTS))
    again = repose(base, base.position[:, Joint.HIPS], pose.local_rotations())
    assert_allclose(again.position, pose.position, atol=1e-9)
    assert_allclose(again.rotation, pose.rotation, atol=1e-9)


@given(generators)
def test_a_limb_reaches_what_is_within_its_length(rng):
    body = standard_body(4)
    pose, arms = rest_pose(body, np.zeros((4, 3)), rotations(rng, 4)), Limbs.arms(body)
    line = geometry.unit(rng.normal(size=(4, 2, 3)))
    target = pose.position[:, UPPER_ARMS] + line * (arms.span * rng.uniform(0.3, 0.97, (4, 2)))[..., None]
    base = pose.copy()
    arms.solve(pose, target, rng.normal(size=(4, 2, 3)))
    assert_allclose(repose(base, base.position[:, 0], pose.local_rotations()).position[:, HANDS], target, atol=1e-9)


def test_noise_is_normal_and_depends_on_its_address_alone():
    keys = noise.combine(np.arange(20_000), 7)
    values = noise.normal(keys, "vision", 5, 2)
    assert_allclose(np.cov(values.T), np.eye(2), atol=0.03)
    assert np.array_equal(noise.normal(keys[17:18], "vision", 5, 2), values[17:18])
    for other in (noise.normal(keys, "vision", 6, 2), noise.normal(keys, "hearing", 5, 2)):
        assert abs(np.corrcoef(other[:, 0], values[:, 0])[0, 1]) < 0.03
