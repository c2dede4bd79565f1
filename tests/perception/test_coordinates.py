"""Changes of coordinates lose nothing, and noise depends on its address alone."""

import numpy as np
from ava_perception.basics import geometry, noise
from ava_perception.motion.body.limbs import Limbs
from ava_perception.motion.body.skeleton import HANDS, JOINTS, UPPER_ARMS, Joint, repose, rest_pose, turned
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.perception.senses.percepts import in_world
from ava_perception.perception.senses.vision_space import VisionSpace, from_polar, to_polar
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
    assert_allclose(from_polar(*to_polar(vector)), geometry.unit(vector), atol=1e-9)


@given(generators)
def test_eye_and_head_centred_measurements_meet_in_the_world(rng):
    point, origin, head = rng.normal(size=(9, 3)) * 5, rng.normal(size=(9, 3)), rotations(rng, 9)
    eye_in_head = rotations(rng, 9)
    by_eye = geometry.unrotate(head @ eye_in_head, point - origin)
    assert_allclose(geometry.rotate(eye_in_head, by_eye), geometry.unrotate(head, point - origin), atol=1e-9)
    line, distance = geometry.rotate(head @ eye_in_head, from_polar(*to_polar(by_eye))), geometry.length(by_eye)
    position, covariance = in_world(origin, line, distance, np.full(9, 0.01), np.full(9, 0.3))
    assert_allclose(position, point, atol=1e-9)
    assert_allclose(geometry.rotate(covariance, line), 0.3**2 * line, atol=1e-9)
    assert_allclose(np.trace(covariance, axis1=1, axis2=2), 0.3**2 + 2 * (0.01 * distance) ** 2)


@given(generators)
def test_the_vision_space_inverts_and_attention_refines_it(rng):
    attention = rng.uniform(1, 9, 9)
    space, finer = (VisionSpace.at(attention + more, np.ones(9)) for more in (0, 1))
    place = rng.uniform(0, 3, 9), rng.uniform(-3, 3, 9), rng.uniform(0.01, 500, 9)
    assert_allclose(space.point(*space.locate(*place)), place)
    assert (finer.ring_step < space.ring_step).all()
    assert (finer.sectors > space.sectors).all()
    assert (finer.band_step < space.band_step).all()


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
