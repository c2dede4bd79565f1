"""An edit costs what it changes: nothing if it cannot matter, and otherwise only the take from there on."""

import random

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.equality import Equality
from ava_perception.blender.capture.capture import Capture
from ava_perception.blender.data.contents import digest_of
from ava_perception.blender.data.keys import curves_of
from ava_perception.blender.session import states
from ava_perception.simulation.simulation import Simulation
from ava_perception.simulation.take.checkpoints import spacing_at
from support.generated_rigs import humanoid
from support.scenes import add_ball, add_box, difference, key, passing_ball, played


class Counts:
    """Of the ticks simulated and the frames captured."""

    def __init__(self, monkeypatch):
        self.ticks = self.frames = 0
        step, sample = Simulation.step, Capture._sample

        def counted_step(simulation):
            self.ticks += 1
            step(simulation)

        def counted_sample(*arguments):
            self.frames += 1
            return sample(*arguments)

        monkeypatch.setattr(Simulation, "step", counted_step)
        monkeypatch.setattr(Capture, "_sample", counted_sample)

    def to_the_end(self):
        """What getting to the last frame costs now."""
        self.ticks = self.frames = 0
        scene = bpy.context.scene
        bpy.context.view_layer.update()
        scene.frame_set(scene.frame_end - 1)
        scene.frame_set(scene.frame_end)
        assert api.last_error() is None
        return self.ticks, self.frames


@pytest.fixture
def counts(monkeypatch):
    return Counts(monkeypatch)


def observer(scene, frames):
    scene.frame_end = frames
    rig = humanoid().obj
    api.make_agent(rig)
    rig.ava.liveliness = 0
    passing_ball(scene)
    return rig


def add_object(scene, name, data=None):
    obj = bpy.data.objects.new(name, data)
    scene.collection.objects.link(obj)
    return obj


def named(name):
    return bpy.data.objects[name]


def shift(obj, by=(0, 0, 1)):
    obj.location = np.add(obj.location, by)


def shift_keys(obj, by=1.0):
    for curve in curves_of(obj.animation_data.action):
        for point in curve.keyframe_points:
            point.co.y += by
        curve.update()
    obj.animation_data.action.update_tag()


def edit_another_scene(scene):
    other = bpy.data.scenes["Other"]
    shift(named("Elsewhere"))
    named("Elsewhere").data.vertices[0].co.x += 1
    key(named("Elsewhere"), {1: (0, 0, 0)})
    named("Elsewhere").ava_stimulus.see_through = True
    other.view_layers[0].update()


HARMLESS = {
    "moving the camera": lambda scene: shift(named("Camera")),
    "moving what the camera tracks": lambda scene: shift(named("Focus")),
    "zooming": lambda scene: setattr(named("Camera").data, "lens", 20),
    "keying the camera": lambda scene: key(named("Camera"), {1: (0, -5, 1), 9: (1, -5, 1)}),
    "dimming a light": lambda scene: setattr(named("Lamp").data, "energy", 1),
    "adding a light": lambda scene: add_object(scene, "Fill", bpy.data.lights.new("Fill", "SUN")),
    "deleting a light": lambda scene: bpy.data.objects.remove(named("Lamp")),
    "recolouring": lambda scene: setattr(bpy.data.materials["Paint"], "diffuse_color", (1, 0, 0, 1)),
    "editing another scene": edit_another_scene,
}


@pytest.fixture
def filmed(scene):
    rig = observer(scene, 12)
    scene.camera = add_object(scene, "Camera", bpy.data.cameras.new("Camera"))
    scene.camera.constraints.new("TRACK_TO").target = add_object(scene, "Focus")
    add_object(scene, "Lamp", bpy.data.lights.new("Lamp", "POINT"))
    add_box(scene, (0, 5, 1), (1, 1, 1)).data.materials.append(bpy.data.materials.new("Paint"))
    add_box(bpy.data.scenes.new("Other"), (0, 0, 0), (1, 1, 1), "Elsewhere")
    return rig


def test_edits_that_cannot_matter_cost_nothing(scene, filmed, counts):
    assert min(counts.to_the_end()) > 0
    costs = {name: (edit(scene), counts.to_the_end())[1] for name, edit in HARMLESS.items()}
    assert costs == dict.fromkeys(HARMLESS, (0, 0))


def test_an_undo_costs_only_if_what_it_undoes_matters(scene, filmed, counts):
    name, before = filmed.name, played(scene, filmed)

    def undo(edit):
        bpy.ops.ed.undo_push()
        edit()
        counts.to_the_end()
        bpy.ops.ed.undo_push()
        bpy.ops.ed.undo()

    undo(lambda: shift(named("Camera")))
    assert counts.to_the_end() == (0, 1)
    for edit in (lambda: shift_keys(named("Ball")), lambda: shift(named("Wall"), (0, -6, 0.5))):
        undo(edit)
        assert counts.to_the_end()[0] > 0
        assert difference(played(bpy.context.scene, named(name)), before)[1] < 0.005
    undo(lambda: shift(named("Camera")))
    shift_keys(named("Ball"))
    assert difference(played(bpy.context.scene, named(name)), before)[1] > 5


def _retime_a_strip(rig):
    strip = rig.animation_data.nla_tracks[0].strips[0]
    strip.frame_start_ui += 4


@pytest.mark.parametrize(
    "edit",
    [
        _retime_a_strip,
        lambda rig: key(named("Ball"), {1: True, 3: False}, "ava_stimulus.visible"),
        lambda rig: setattr(named("Wall"), "visible_camera", False),
        lambda rig: bpy.data.actions.remove(named("Ball").animation_data.action),
        lambda rig: bpy.data.objects.remove(named("Wall")),
    ],
)
def test_an_edit_that_comes_with_a_harmless_one_is_noticed(scene, filmed, counts, edit):
    animation = key(filmed, {1: 0.0, 6: 1.0}, "ava.influence_gaze").animation_data
    animation.nla_tracks.new().strips.new("Fade", 1, animation.action)
    animation.action = None
    counts.to_the_end()
    edit(filmed)
    HARMLESS["adding a light"](scene)
    assert counts.to_the_end()[0] > 0


def _parent(scene, ball):
    ball.parent = scene.camera


def _drive(scene, ball):
    variable = ball.driver_add("delta_location", 2).driver.variables.new()
    variable.targets[0].id_type, variable.targets[0].id = "SCENE", scene
    variable.targets[0].data_path = "camera.location.z"
    ball.animation_data.drivers[0].driver.type = "SUM"


@pytest.mark.parametrize("depend", [_parent, _drive])
def test_a_camera_matters_once_something_depends_on_it(scene, filmed, counts, depend):
    scene.camera.constraints.clear()
    depend(scene, named("Ball"))
    counts.to_the_end()
    shift(scene.camera)
    assert counts.to_the_end()[0] > 0


def _bend(wall):
    for vertex in wall.data.vertices:
        vertex.co.z += 50
    wall.data.update()


UNSEEN_EDITS = {
    "moved": lambda wall: shift(wall, (0, 0, 50)),
    "keyed": lambda wall: key(wall, {1: (0, 0, 50)}),
    "rekeyed": lambda wall: shift_keys(wall.parent, 50),
    "reshaped": _bend,
    "masked": lambda wall: setattr(wall.modifiers["Mask"], "invert_vertex_group", False),
}


def _disable(scene, wall):
    wall.hide_viewport = wall.parent.hide_viewport = True


def _disable_its_collection(scene, wall):
    scene.collection.children.link(collection := bpy.data.collections.new("Set"))
    for obj in (wall, wall.parent):
        collection.objects.link(obj)
        scene.collection.objects.unlink(obj)
    collection.hide_viewport = True


@pytest.mark.parametrize("hide", [_disable, _disable_its_collection])
@pytest.mark.parametrize("edit", UNSEEN_EDITS)
def test_an_edit_of_a_hidden_object_is_noticed(scene, edit, hide):
    observer(scene, 8)
    wall = add_box(scene, (0, -1, 1), (9, 0.1, 9))
    wall.parent = key(add_object(scene, "Handle"), {1: (0, 0, 0)})
    mask = wall.modifiers.new("Mask", "MASK")
    mask.vertex_group, mask.invert_vertex_group = wall.vertex_groups.new().name, True
    assert not api.events()
    hide(scene, wall)
    bpy.context.view_layer.update()
    assert not api.events()
    UNSEEN_EDITS[edit](wall)
    bpy.context.view_layer.update()
    assert api.events()[0].kind == "first seen"


def assert_as_from_cold(scene):
    scene.frame_set(scene.frame_end)
    assert api.last_error() is None
    resumed = states.peek(scene).take
    states.drop(scene)
    scene.frame_set(scene.frame_end)
    cold, alike = states.peek(scene).take, Equality().alike
    assert resumed.events == cold.events
    for time in np.arange(scene.frame_end) / scene.render.fps:
        for read in ("pose_at", "stimuli_at", "record_at"):
            assert alike(getattr(resumed, read)(time), getattr(cold, read)(time)), (read, time)


def test_a_late_key_resumes_from_a_checkpoint_and_a_bake_from_the_take(scene, counts):
    observer(scene, 96)
    key(named("Ball"), {80: (1, -2, 1.2)})
    cold = counts.to_the_end()[0]
    key(named("Ball"), {90: (1, -2, 2.2)})
    assert 0 < counts.to_the_end()[0] < cold / 3
    counts.ticks = 0
    api.bake()
    assert counts.ticks == 0


def test_a_bake_reads_again_what_changes_unannounced(scene):
    rig = observer(scene, 12)
    bpy.app.driver_namespace["height"] = lambda frame: 0.0
    named("Ball").driver_add("delta_location", 2).driver.expression = "height(frame)"
    before = played(scene, rig)
    bpy.app.driver_namespace["height"] = lambda frame: 1.5
    api.bake()
    assert difference(played(scene, rig), before)[1] > 3


def test_after_random_edits_a_resumed_take_equals_a_cold_one(scene, counts):
    choose, scene.frame_end = random.Random(1), 72
    rig = humanoid().obj
    api.make_agent(rig, "catcher")
    ball = key(add_ball(scene), {1: (0.2, -3, 1.3), 14: (0.1, -0.2, 1.3), 72: (0, 2, 1.3)})
    bird = key(add_ball(scene, name="Bird"), {frame: (frame / 12 - 3, -3, 2) for frame in range(1, 73, 4)})
    api.add_stimulus([ball, bird])
    ball.ava_stimulus.take_over = True
    add_box(scene, (0, 0, -0.5), (20, 20, 1), "Floor")
    wall = key(add_box(scene, (0, 0, 0), (1, 0.1, 3)), dict.fromkeys(range(1, 73, 4), (5, -1.5, 1.5)))
    for path in ("ava.influence_gaze", "ava.liveliness"):
        key(rig, dict.fromkeys(range(1, 73, 4), 1.0), path)
    key(rig, dict.fromkeys(range(1, 73, 4), (0, 0, 0)))

    def sound(frame):
        bird.ava_stimulus.sounds.add().frame = frame

    edits = [
        lambda frame: key(bird, {frame: (choose.uniform(-3, 3), -2, 1)}),
        lambda frame: key(wall, {frame: (choose.uniform(-1, 1), -1.5, 1.5)}),
        lambda frame: key(rig, {frame: choose.random()}, choose.choice(["ava.influence_gaze", "ava.liveliness"])),
        lambda frame: key(rig, {frame: (choose.uniform(-0.2, 0.2), 0, 0)}),
        sound,
    ]
    cold = counts.to_the_end()[0]
    choose.shuffle(edits)
    # Each resumes the take that the one before has resumed.
    for turn, edit in enumerate(edits):
        edit(choose.randint(32, 70))
        assert counts.to_the_end()[0] < cold
        if turn % 2 == 0:
            assert_as_from_cold(scene)


def test_editing_a_later_shot_keeps_the_take_of_those_before(scene, counts):
    scene.frame_end = 132
    api.make_agent(humanoid().obj, "goalkeeper")
    api.add_shot((0, -11, 0.11), (0.4, 0, 1.2), speed=17, frame=12)
    shot = api.add_shot((0, -11, 0.11), (2, 0, 1), speed=20, frame=108).ava_shot
    cold = counts.to_the_end()[0]
    shift(shot.aim, (-3.5, 0, 0.3))
    assert 0 < counts.to_the_end()[0] < cold / 3
    shot.guess, shot.seed = "right", 5
    assert 0 < counts.to_the_end()[0] < 0.7 * cold
    assert_as_from_cold(scene)


def test_a_take_with_a_users_behaviour_starts_afresh(scene, counts):
    rig, times = observer(scene, 48), []
    api.register_behaviour("counting", lambda agent: times.append(agent.time))
    rig.ava.custom_behaviour = "counting"
    key(named("Ball"), {40: (1, -2, 1.2)})
    counts.to_the_end()
    times.clear()
    key(named("Ball"), {45: (1, -2, 2.2)})
    counts.to_the_end()
    assert times[0] == 0


def test_every_kind_of_modifier_and_constraint_on_a_hidden_object_is_watched(scene):
    wall = add_box(scene, (0, 0, 0), (1, 1, 1))
    wall["note"], wall["group"], wall["list"], wall["other"] = "text", {"a": 1}, [1.0, 2.0], wall.data
    wall.driver_add("scale", 0)
    wall.data.color_attributes.new("Paint", "BYTE_COLOR", "CORNER")
    wall.hide_viewport = True
    for kind in bpy.types.Modifier.bl_rna.properties["type"].enum_items.keys():  # noqa: SIM118
        wall.modifiers.new(kind, kind)
    for kind in bpy.types.Constraint.bl_rna.properties["type"].enum_items.keys():  # noqa: SIM118
        wall.constraints.new(kind)
    tree = wall.modifiers["NODES"].node_group = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    tree.interface.new_socket("Size", socket_type="NodeSocketFloat")
    digests = [digest_of(wall), digest_of(wall.data)]
    assert digests == [digest_of(wall), digest_of(wall.data)]
    wall.modifiers["ARRAY"].count += 1
    wall.data.color_attributes[0].data[0].color = (1, 0, 0, 1)
    assert digest_of(wall) != digests[0] and digest_of(wall.data) != digests[1]


def test_checkpoints_thin_out_as_a_take_grows():
    def count(seconds, *shape):
        return seconds * 120 // spacing_at(seconds * 120, *shape)

    assert count(20, 1, 1) == 20
    assert 12 <= count(600, 1, 1) <= 24
    assert 0 < count(100, 100, 10) < 8
    assert count(100, 1000, 100) == 0
