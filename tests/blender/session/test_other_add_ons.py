"""Other add-ons' handlers move, add and delete things, before or after ours."""

import sys

import bpy
import pytest
from ava_perception import api
from ava_perception.blender.data.scratch import scratch_data
from ava_perception.blender.session import states
from support.generated_rigs import humanoid
from support.rig_measures import part_of
from support.scenes import add_ball, add_box, assert_same, happenings, key, played, still_ball

PLACES = [(event, first) for event in ("frame_change_pre", "frame_change_post") for first in (True, False)]


@pytest.fixture
def rig(scene):
    scene.frame_end = 12
    rig = humanoid().obj
    api.make_agent(rig)
    rig.ava.liveliness = 0
    return rig


@pytest.fixture
def install():
    installed = []

    def install(handler, event, first):
        handlers = getattr(bpy.app.handlers, event)
        handlers.insert(0 if first else len(handlers), handler)
        installed.append((handlers, handler))

    yield install
    for handlers, handler in installed:
        handlers.remove(handler)


@pytest.mark.parametrize(("event", "first"), PLACES)
def test_what_a_handler_moves_is_animation_and_no_edit(scene, rig, install, event, first):
    def place(frame):
        return frame / 4 - 2, -3, 1.5

    ball, mover = still_ball(scene, (0, 0, 0)), bpy.data.objects.new("Mover", None)
    scene.collection.objects.link(mover)
    ball.parent = key(mover, {frame: place(frame) for frame in (1, 12)})
    keyed = played(scene, rig)
    mover.animation_data_clear()

    def move(scene, depsgraph=None):
        mover.location = place(scene.frame_current)

    install(move, event, first)
    scene.frame_set(4)
    assert ball.matrix_world.translation[:] == pytest.approx(place(4))
    take = states.peek(scene).take
    assert_same(played(scene, rig), keyed, 1e-4, 0.02)
    assert states.peek(scene).take is take


@pytest.mark.parametrize(("event", "first"), PLACES)
def test_a_wall_that_a_handler_makes_anew_on_each_frame_blocks_while_it_is_there(scene, rig, install, event, first):
    still_ball(scene, (0, -4, 1.6))
    scene.view_layers.new("Second")

    def respawn(scene, depsgraph=None):
        walls = [obj for obj in bpy.data.objects if obj.name.startswith("Wall")]
        bpy.data.batch_remove([*walls, *(wall.data for wall in walls)])
        for _ in range(3 * (scene.frame_current < 6)):
            add_box(scene, (0, -2, 1.5), (2, 0.1, 3))

    install(respawn, event, first)
    assert 6 <= happenings(scene, "first seen")[0].frame < 11
    live = played(scene, rig, [12])
    api.bake()
    assert_same(played(scene, rig, [12]), live, 1e-3, 0.1)


@pytest.mark.parametrize(
    ("victim", "baking"),
    [("agent", False), ("agent", True), ("stimulus", True), ("helper", True), ("face", False), ("constraint", False)],
)
def test_a_handler_may_delete_what_we_use(scene, rig, install, victim, baking):
    other, face, ball = humanoid(name="Other").obj, add_ball(scene, name="Face"), still_ball(scene)
    face.parent, other.location.x = other, 3
    face.shape_key_add(), face.shape_key_add(name="Blink")
    api.make_agent(other)
    other.ava.liveliness = 0
    still_ball(scene, (-2, -2, 1.6), "Spare")
    scene.frame_set(1)
    head = other.pose.bones["head"]
    deletions = {
        "agent": lambda: bpy.data.batch_remove([other, other.data]),
        "stimulus": lambda: bpy.data.objects.remove(ball),
        "helper": lambda: bpy.data.objects.remove(part_of(other, "helper")),
        "face": lambda: bpy.data.batch_remove([face, face.data]),
        "constraint": lambda: head.constraints.remove(head.constraints[0]),
    }
    waiting = [deletions[victim]]

    def delete(scene, depsgraph=None):
        if scene.frame_current == 5 and waiting:
            waiting.pop()()

    install(delete, "frame_change_post", first=True)
    refusal = None
    try:
        api.bake() if baking else scene.frame_set(8)
    except api.AvaError as error:
        refusal = str(error)
    refusal = refusal or api.last_error()
    assert not waiting
    assert refusal is None or "Another add-on deleted" in refusal
    live = played(scene, rig, [12])
    api.bake()
    assert_same(played(scene, rig, [12]), live, 1e-3, 0.1)


def test_scratch_data_is_not_freed_while_it_is_held(empty_scene):
    with scratch_data() as scratch:
        scratch.meshes.new("Scratch")
    assert sys.getrefcount(scratch) >= 2
    assert not bpy.data.meshes
