"""Each layer's shapes against the take that they were drawn from, without Blender."""

import colorsys
from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.arrays import concatenate, select
from ava_perception.basics.geometry import UP, angle_between, frame_from, length
from ava_perception.motion.body.skeleton import Joint, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.motion.gaze.gaze import eye_of
from ava_perception.perception.senses.vision_space import clear_zone
from ava_perception.presentation.overlays.layers import DEFAULTS, LAYERS, sketch_layers, sketch_legend
from ava_perception.presentation.overlays.layout import body_boxes, keep_clear, on_screen
from ava_perception.presentation.overlays.library import Library
from ava_perception.presentation.overlays.snapshot import Snapshot
from ava_perception.presentation.overlays.styles import STYLES, Ink
from ava_perception.presentation.overlays.templates import Form
from ava_perception.presentation.overlays.triangles import View, triangulate
from ava_perception.presentation.replay.facts import Facts
from ava_perception.simulation.scene.samples import SceneSamples
from ava_perception.simulation.scene.source import SceneSample
from ava_perception.simulation.scene_setup import Profile, SceneSetup, Stimuli
from ava_perception.simulation.take.take import Take
from support.core import wall_at

FPS, SECONDS, IN_FLIGHT = 24, 2.5, 1.25
BALL, ROLLER = 0, 1


def boxes_for_letters(text):
    return np.array([(0, 0), (len(text), 0), (0, 1)], float), np.array([(0, 1, 2)])


@pytest.fixture(scope="module")
def take():
    """A catcher shuffles sideways and is thrown a ball that sounds, while another rolls behind a wall."""
    body, samples, walled = standard_body(2), SceneSamples(FPS), wall_at(2.0, 1.0, 9.0)
    for time in np.arange(SECONDS * FPS + 2) / FPS:
        base = rest_pose(body, np.array([[0.3 * min(time, 0.5), 0, 0], [-6, 0, 0]]), np.tile(np.eye(3), (2, 1, 1)))
        flown = min(max(time - 0.6, 0), 1.1)
        ball = 0.15, 5.5 - 5.2 * flown, 1.2 + 5.0 * flown - 4.9 * flown**2
        sample = SceneSample.plain(base, np.array([[ball, (1.0 + 2 * min(time, 1), 4, 0.11)]]), 0.11)
        sample = replace(sample, loudness=np.array([[80 if 0.6 < time < 0.7 else -np.inf, -np.inf]]))
        samples.append(walled(sample, time))
    stimuli = replace(Stimuli.plain(2), priority=np.array([9.0, 1.0]), names=np.array(["Ball", "Roller"]))
    profiles = [Profile({"behaviour": "reach", "memory_span": 1.5}), Profile()]
    recorded = Take(
        SceneSetup(body, profiles, np.arange(2), stimuli, names=np.array(["Catcher", "Bystander"])), samples
    )
    recorded.extend(SECONDS)
    return recorded


def drawn(take, time, *layers, agents=(0,), library=None):
    switches = np.zeros((2, len(LAYERS)), bool)
    switches[list(agents)] = [name in layers for name in LAYERS]
    now = Snapshot(take, Facts.of(take), time)
    tools = STYLES["broadcast"], library or Library(boxes_for_letters)
    return concatenate([sketch_layers(now, switches, *tools), sketch_legend(switches, *tools)])


def of(shapes, form, ink):
    return select(shapes, np.flatnonzero((shapes.template == form) & (shapes.ink == ink)))


@pytest.mark.parametrize("name", [name for name, layer in LAYERS.items() if layer.draw])
def test_every_layer_draws_in_the_inks_of_its_legend_and_only_for_its_agent(take, name):
    library, inks = Library(boxes_for_letters), set()
    view = View(np.array([0.0, 0, 9]), np.eye(3), np.zeros(2), np.ones(2), 0.1, True)
    for time in np.arange(0, SECONDS, 0.11):
        shapes = drawn(take, time, name, library=library)
        inks |= set(shapes.ink.tolist())
        assert 1 not in shapes.agent
        assert np.isfinite(triangulate(shapes, library.atlas, view).position).all()
    assert inks
    assert not LAYERS[name].keys or inks & {key.ink for key in LAYERS[name].keys}


@pytest.mark.parametrize("height", [1.0, 9.0], ids=["from the front", "from above"])
def test_labels_and_bars_keep_off_the_body_and_each_other(take, height):
    """With the ball in the hands, where its label would lie on them."""
    library, time, place = Library(boxes_for_letters), 1.62, np.array([0.3, 5.0, height])
    looking = frame_from(np.array([0.1, 0, 1.2]) - place, UP)
    view = View(place, looking[:, [0, 2, 1]] * (1, 1, -1), np.zeros(2), np.array([1.6, 0.9]), 0.1, True)
    bodies = Snapshot(take, Facts.of(take), time).bodies

    def overlaps(shapes):
        rows = np.flatnonzero(shapes.offset.any(axis=1))
        anchors, readout = np.unique(shapes.origin[rows], axis=0, return_inverse=True)
        assert len(anchors) > 1
        boxes, count = list(body_boxes(bodies, view)), 0
        for number in range(len(anchors)):
            part = select(shapes, rows[readout.ravel() == number])
            corners = on_screen(triangulate(part, library.atlas, view).position, view)[0]
            low, high = corners.min(axis=0), corners.max(axis=0)
            count += sum((low < other[1]).all() and (other[0] < high).all() for other in boxes)
            boxes.append((low, high))
        return count

    shapes = drawn(take, time, "labels", "attention", "object_attention", library=library)
    assert overlaps(shapes) > 0
    assert overlaps(keep_clear(shapes, library.atlas, view, bodies)) == 0


def test_nothing_is_drawn_with_every_layer_off(take):
    assert not len(drawn(take, IN_FLIGHT).ink)


def test_the_defaults_are_few():
    assert sum(DEFAULTS) == 5


def test_the_belief_is_ringed_and_tied_to_the_truth(take):
    shapes, belief = drawn(take, IN_FLIGHT, "belief"), take.record_at(IN_FLIGHT).belief[0, BALL]
    tie = of(shapes, Form.LINE, Ink.BELIEF)
    assert of(shapes, Form.RING, Ink.BELIEF).origin[0] == pytest.approx(belief)
    assert (tie.origin + tie.first_axis)[0] == pytest.approx(take.stimuli_at(IN_FLIGHT)[BALL], abs=1e-5)
    assert length(tie.first_axis)[0] > 1e-3


def test_the_path_runs_unbroken_from_the_belief_to_a_target_that_shrinks_on_the_interception(take):
    shapes, record = drawn(take, IN_FLIGHT, "path", "interception"), take.record_at(IN_FLIGHT)
    path, target = of(shapes, Form.LINE, Ink.PATH), of(shapes, Form.RING, Ink.PATH)
    ends = path.origin + path.first_axis
    assert path.origin == pytest.approx(np.vstack([record.belief[0, BALL], ends[:-1]]), abs=0.02)
    assert ends[-1] == pytest.approx(of(shapes, Form.DIAMOND, Ink.INTERCEPTION).origin[0], abs=0.2)
    assert target.origin == pytest.approx(np.array([ends[-1]] * 2))
    later = of(drawn(take, IN_FLIGHT + 0.25, "path"), Form.RING, Ink.PATH)
    assert 0 < later.world_size[0, 0] < 0.7 * target.world_size[0, 0]


def test_the_clear_zone_subtends_its_angle_about_the_posed_line_of_sight(take):
    circle, eye = of(drawn(take, IN_FLIGHT, "clear_zone"), Form.CIRCLE, Ink.CLEAR_ZONE), eye_of(take.pose_at(IN_FLIGHT))
    rim = circle.origin + np.vstack([circle.first_axis, -circle.second_axis]) - eye.position[0]
    wanted = clear_zone(take.record_at(IN_FLIGHT).attention_factor[0])
    assert angle_between(rim, eye.rotation[0, :, 1]) == pytest.approx([wanted] * 2, abs=1e-3)


def test_the_cell_holds_the_believed_object(take):
    corners, belief = drawn(take, IN_FLIGHT, "cell").origin, take.record_at(IN_FLIGHT).belief[0, BALL]
    assert len(corners) == 12
    assert length(corners - belief).max() < 0.05 * length(belief - take.record_at(IN_FLIGHT).eye[0])


def test_the_focal_semicircle_lies_at_the_focal_distance(take):
    arc, record = drawn(take, IN_FLIGHT, "focal_distance"), take.record_at(IN_FLIGHT)
    points = arc.origin + np.vstack([arc.first_axis, arc.second_axis])
    assert length(points - record.eye[0]) == pytest.approx([record.focal_distance[0]] * 2, rel=1e-4)


def test_the_bar_is_as_long_as_the_attention_factor_and_above_the_head(take):
    shapes = drawn(take, IN_FLIGHT, "attention")
    track, fill = of(shapes, Form.BAR, Ink.PLATE), of(shapes, Form.BAR, Ink.ATTENTION)
    assert 10 * fill.size[0, 0] / track.size[0, 0] == pytest.approx(take.record_at(IN_FLIGHT).attention_factor[0])
    assert fill.origin[0, 2] > take.pose_at(IN_FLIGHT).position[0, Joint.HEAD, 2] + 0.25


def test_a_hidden_object_gets_a_blocked_line_and_a_memory_that_fades_away(take):
    blocked = of(drawn(take, IN_FLIGHT, "sight_lines"), Form.DASHED_LINE, Ink.BLOCKED_SIGHT)
    assert (blocked.origin + blocked.first_axis)[0] == pytest.approx(take.stimuli_at(IN_FLIGHT)[ROLLER], abs=1e-5)
    widths = [drawn(take, time, "memories").size[:, 1].sum() for time in (1.0, 1.5, SECONDS)]
    assert widths[0] > widths[1] > widths[2] == 0


def test_waves_spread_after_a_sound_and_die_away(take):
    radii = [of(drawn(take, time, "sound"), Form.RING, Ink.SOUND).world_size[:, 0] for time in (0.5, 0.7, 1.0, 1.6)]
    assert not len(radii[0])
    assert radii[1].max() < radii[2].max()
    assert not len(radii[3])


def test_the_legend_lists_only_the_layers_of_agents_that_ask_for_it(take):
    texts = []
    drawn(
        take,
        0,
        "legend",
        "gaze",
        "rings",
        "sectors",
        library=Library(lambda t: texts.append(t) or boxes_for_letters(t)),
    )
    assert texts == ["Gaze", "Vision space"]


def test_the_papers_style_has_the_papers_hues():
    hues = {
        Ink.OBJECT: 120, Ink.RINGS: 230, Ink.FOCAL_DISTANCE: 30, Ink.GAZE: 0, Ink.FIELD: 55, Ink.OBJECT_MOTION: 280,
        Ink.ATTENTION: 120,
    }  # fmt: skip
    colours = STYLES["paper"].colours[:, :3]
    assert {ink: 360 * colorsys.rgb_to_hsv(*colours[ink])[0] for ink in hues} == pytest.approx(hues, abs=10)
    assert not colours[Ink.AGENT_MOTION].any()
