"""Every mesh that renders is solid, but for agents and what we move."""

import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.capture.capture import Capture
from ava_perception.blender.data.members import agents_in, stimuli_in
from ava_perception.blender.football.goals import add_goal
from support.scenes import add_box, key, still_ball, watcher
from support.terrain import FLOOR, slope, stairs, terrain


def surfaces_of(scene, frame=1):
    capture = Capture(scene, agents_in(scene), stimuli_in(scene), [], {}, None)
    list(capture.record(frame))
    return capture.samples((frame - 1) / capture.samples.fps).surfaces


def top_at(surfaces, x, y, footing=False):
    share, _ = surfaces.cast(np.array([[x, y, 5.0]]), np.array([[x, y, -5.0]]), footing)
    return 5 - 10 * share[0]


def test_an_agent_alone_has_no_surfaces(scene):
    watcher(scene)
    assert surfaces_of(scene) is None


@pytest.mark.parametrize("others", [0, 30])
def test_what_is_solid_and_what_gives_footing(scene, others):
    rig = watcher(scene)
    add_box(scene, (0, 0, -0.5), (40, 40, 1), "Floor")
    for index in range(others):
        add_box(scene, (index, 30, 0), (0.5, 0.5, 0.5))
    glass, hat, crate, cup, flown = (add_box(scene, (x, 0, 0.5), (0.3, 0.3, 1)) for x in range(1, 6))
    cup.scale.z = 0.3
    hat.parent = rig
    api.set_see_through(glass)
    api.add_stimulus([crate, cup, flown])
    flown.ava_stimulus.take_over = True
    add_goal(scene, (0, 10, 0))
    surfaces = surfaces_of(scene)
    places = [(x, 0) for x in range(6)] + [(0, 10), (0, 10.9)]
    assert [top_at(surfaces, *place) for place in places] == pytest.approx([0, 1, 0, 1, 0.65, 0, 0, 0], abs=1e-5)
    assert [top_at(surfaces, x, 0, footing=True) for x in (1, 3, 4)] == pytest.approx([1, 1, 0], abs=1e-5)
    assert top_at(surfaces, 50, 50) == -np.inf


def test_a_moving_mesh_is_met_where_it_is_on_that_frame(scene):
    watcher(scene)
    still_ball(scene)
    key(add_box(scene, (0, 0, 0), (2, 2, 1)), {1: (5, 0, 0), 5: (5, 0, 2)})
    assert top_at(surfaces_of(scene, frame=3), 5, 0) == pytest.approx(1.5, abs=1e-5)


def test_the_edition_changes_only_when_a_mesh_does(scene):
    watcher(scene)
    key(add_box(scene, (0, 0, 0), (2, 2, 1)), {2: (5, 0, 0), 3: (5, 0, 2)})
    capture = Capture(scene, agents_in(scene), stimuli_in(scene), [], {}, None)
    list(capture.record(4))
    editions = [capture.samples(frame / capture.samples.fps).surfaces.edition for frame in range(4)]
    assert editions[0] == editions[1] != editions[2] == editions[3]


def test_scaled_meshes_and_the_analytic_terrain_agree(scene):
    watcher(scene)
    boxes = np.array(stairs(0.17, 0.28, 4, start=1.0)).clip(-3, 3)
    for low, high in boxes:
        add_box(scene, (low + high) / 2, (high - low) * [-1, 1, 1])
    add_box(scene, (0, 0, -0.01), (50, 50, 0))
    add_box(scene, (0, 2, 0), (20, 20, 0)).rotation_euler.x = np.radians(40)
    captured, analytic = surfaces_of(scene), terrain(boxes, [((0, 0, -0.01), (0, 0, 1)), slope(40, start=2)])
    random = np.random.default_rng(1)
    start = random.uniform([-2, 0, 0.7], [2, 2.9, 1.2], (300, 3))
    end = start + random.uniform([-1, -1, -1.5], [1, 1, 0], (300, 3))
    end[0] = start[0]
    for found, expected in zip(captured.cast(start, end), analytic.cast(start, end), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-3)
    assert 100 < np.isfinite(captured.cast(start, end)[0]).sum() < 250
    row, corners = captured.triangles_near(np.array([[0, 0.5, 0.3], [0, 0.97, 0.12]]), np.array([0.05, 0.04]))
    assert set(row) == {1}
    assert np.isclose(corners[..., 1], 1.0).all(axis=1).any()
    assert captured.cast(start[:0], end[:0])[1].shape == (0, 3)


def test_the_terrain_helpers_climb_toward_y():
    places = np.array([[0, y, 0] for y in (0.5, 1.1, 1.4, 9)])
    assert terrain(stairs(0.2, 0.3, 3, 1.0), [FLOOR]).height(places) == pytest.approx([0, 0.2, 0.4, 0.6])
    assert terrain(planes=[FLOOR, slope(45, 1.0)]).height(places) == pytest.approx([0, 0.1, 0.4, 8])
