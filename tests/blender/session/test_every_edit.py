"""Whatever is edited, and however, live playback equals a take from cold."""

import random

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.equality import Equality
from ava_perception.blender.session import states
from ava_perception.perception.senses.filters import FILTERS
from support.edits import EDITS, Stage


def outcome(scene):
    """All that the take has read and made, up to the last frame."""
    scene.frame_set(scene.frame_end)
    assert api.last_error() is None
    session = states.peek(scene)
    take, times = session.take, [session.time_of(frame) for frame in range(scene.frame_start, scene.frame_end + 1)]
    made = [(take.pose_at(time), take.stimuli_at(time), take.record_at(time)) for time in times]
    read = [take.samples[frame] for frame in range(take.frames_needed(times[-1]))]
    return made, read, take.setup.beats, take.setup.routes, list(take.events)


def cold_outcome(scene):
    states.drop(scene)
    return outcome(scene)


def alike(first, second):
    return Equality().alike(first, second)


@pytest.fixture(autouse=True)
def forget_scripts():
    yield
    FILTERS.pop("moody", None)


def evaluate(stage):
    bpy.context.view_layer.update()


def move_a_light(stage):
    """Adding it makes Blender rebuild its relations, after which it lists every object as changed."""
    stage.add(bpy.data.lights.new("Fill", "SUN")).location = np.ones(3)
    evaluate(stage)


FOLLOW_UPS = (lambda stage: None, evaluate, move_a_light)


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_is_noticed(scene, tmp_path, name):
    stage = Stage(scene, tmp_path)
    steps = EDITS[name](stage)
    next(steps)
    before = outcome(scene)
    next(steps, None)
    random.Random(name).choice(FOLLOW_UPS)(stage)
    live = outcome(scene)
    assert alike(live, cold_outcome(scene))
    assert not alike(live, before), "this edit changes nothing, so it tests nothing"


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_playback_equals_a_cold_take(scene, tmp_path, seed):
    dice, stage, story = random.Random(seed), Stage(scene, tmp_path), []
    for name in dice.sample(sorted(EDITS), 10):
        next(steps := EDITS[name](stage))
        outcome(scene)
        scene.frame_set(dice.randint(scene.frame_start, scene.frame_end))
        next(steps, None)
        dice.choice(FOLLOW_UPS)(stage)
        story.append(name)
        live, cold = outcome(scene), cold_outcome(scene)
        if scene.rigidbody_world and scene.render.frame_map_new != scene.render.frame_map_old:
            # Blender's own rigid bodies then differ in the last bit once they come from its cache.
            assert live[2:] == cold[2:], story
            np.testing.assert_allclose(*([sample.position for sample in one[1]] for one in (live, cold)), atol=1e-5)
        else:
            assert alike(live, cold), story


@pytest.mark.parametrize("stretch", [70, 120, 130])
def test_a_rigid_body_falls_alike_under_any_time_stretching(scene, tmp_path, stretch):
    Stage(scene, tmp_path).falling()

    def heights():
        return [sample.position[0, 0, 2] for sample in cold_outcome(scene)[1][:6]]

    plain = heights()
    scene.render.frame_map_new = stretch
    assert heights() == heights() == pytest.approx(plain, abs=1e-5)
