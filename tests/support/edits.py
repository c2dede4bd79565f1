"""One edit for each way in which each kind of data reaches a take.

Each is a generator. It adds what it needs to a `Stage`, yields, and then makes an edit that changes the take.
"""

import bpy
import numpy as np
from ava_perception import api
from ava_perception.blender.data.keys import curves_of

from .bakes import sway
from .generated_rigs import humanoid
from .scenes import add_ball, add_box, fill_with_fog, key, write_wave
from .walking import curve

FRAMES = 8
EDITS = {}


class Stage:
    """An observer at the origin, which faces -Y."""

    def __init__(self, scene, folder):
        self.scene, self.folder, self._count = scene, folder, 0
        scene.frame_end = FRAMES
        self.rig = humanoid().obj
        api.make_agent(self.rig)
        self.rig.ava.liveliness = 0

    def ball(self, keyed=False):
        """A stimulus in a direction of its own."""
        self._count += 1
        place = np.array([(self._count * 0.9) % 4 - 2, -4, 1 + self._count // 5 * 0.6])
        ball = add_ball(self.scene, place)
        api.add_stimulus(ball)
        return key(ball, {1: place, FRAMES: place + 0.05}) if keyed else ball

    def wall(self, collection=None):
        """It hides a ball."""
        wall = add_box(self.scene, (np.array(self.ball().location) * 3 + (0, 0, 1.65)) / 4, (0.5, 0.05, 0.4))
        wall.data.transform(wall.matrix_basis.LocRotScale(None, None, wall.scale))
        wall.scale = (1, 1, 1)
        if collection:
            collection.objects.link(wall)
            self.scene.collection.objects.unlink(wall)
        return wall

    def add(self, data=None):
        obj = bpy.data.objects.new("Thing", data)
        self.scene.collection.objects.link(obj)
        return obj

    def collection(self, is_linked=True):
        collection = bpy.data.collections.new("Set")
        if is_linked:
            self.scene.collection.children.link(collection)
        return collection

    def driven(self, id_type=None, source=None, path="", expression="var / 50"):
        """A ball whose height a driver sets."""
        driver = self.ball().driver_add("delta_location", 2).driver
        if path:
            variable = driver.variables.new()
            if source:
                variable.targets[0].id_type, variable.targets[0].id = id_type, source
            else:
                variable.type = "CONTEXT_PROP"
            variable.targets[0].data_path = path
        driver.expression = expression
        return driver

    def falling(self):
        ball = self.ball()
        with bpy.context.temp_override(object=ball, active_object=ball):
            bpy.ops.rigidbody.object_add()
        return ball

    def reaction(self):
        """To the first sight of a ball."""
        action = sway(self.rig, ["head"], 0.5, (1, 3))
        self.rig.animation_data.action = None
        self.rig.pose.bones["head"].matrix_basis.identity()
        return api.add_reaction(self.rig, "first seen", action, stimulus=self.ball())

    def swaying(self, amount=0.5):
        """An action of an arm, which nothing plays."""
        action = sway(self.rig, ["upper_arm_l"], amount, (1, 3))
        self.rig.animation_data.action = None
        self.rig.pose.bones["upper_arm_l"].matrix_basis.identity()
        return action

    def play(self):
        return api.add_beat(self.rig, "play", 2, action=self.swaying())

    def arm_strip(self):
        """It has an arm for a part of the time."""
        self.rig.ava.liveliness, action = 1, self.swaying()
        strip = self.rig.animation_data.nla_tracks.new().strips.new("Sway", 3, action)
        strip.extrapolation = "NOTHING"
        return strip

    def nodes(self, obj, kind):
        """A node between the input and the output of a new modifier."""
        tree = obj.modifiers.new("Nodes", "NODES").node_group = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
        for side in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        first, node, last = (tree.nodes.new(name) for name in ("NodeGroupInput", kind, "NodeGroupOutput"))
        if "Geometry" in node.inputs:
            tree.links.new(first.outputs[0], node.inputs["Geometry"])
        tree.links.new(node.outputs[0], last.inputs[0])
        return node

    def instance(self, collection):
        instance = self.add()
        instance.instance_type, instance.instance_collection = "COLLECTION", collection
        return instance

    def strip(self):
        """Of a ball's keys."""
        animation = self.ball(keyed=True).animation_data
        track = animation.nla_tracks.new()
        strip, animation.action = track.strips.new("Fly", 1, animation.action), None
        return track, strip

    def tone(self):
        return str(write_wave(self.folder / f"tone{self._count}.wav", [0.5]))


def edit(function):
    EDITS[function.__name__] = function
    return function


def setting(name, holder_of, attribute, value):
    """An edit that sets one property."""

    def steps(stage):
        holder = holder_of(stage)
        yield
        setattr(holder, attribute, value(getattr(holder, attribute)) if callable(value) else value)

    EDITS[name] = steps


def seeing(holder_of):
    return lambda stage: (stage.ball(keyed=True), holder_of(stage))[1]


def dropping(holder_of):
    return lambda stage: (stage.falling(), holder_of(stage))[1]


def read_by_a_driver(id_type, make, path, holder_of=lambda source: source):
    def holder(stage):
        stage.driven(id_type, source := make(stage), path)
        return holder_of(source)

    return holder


def in_collection(stage):
    stage.wall(collection := stage.collection())
    return collection


def instanced(stage):
    stage.wall(collection := stage.collection(is_linked=False))
    stage.instance(collection)
    return collection


def shape_key(stage):
    wall = stage.wall()
    wall.shape_key_add()
    block = wall.shape_key_add()
    block.value = 0
    for point in block.data:
        point.co.z += 9
    return block


def textured(stage):
    displace = stage.wall().modifiers.new("Displace", "DISPLACE")
    displace.texture, displace.direction = bpy.data.textures.new("Clouds", "CLOUDS"), "Z"
    return displace.texture


def constraint(stage):
    copy = stage.ball().constraints.new("COPY_LOCATION")
    copy.target, copy.influence = stage.add(), 0.1
    return copy


def lettering(stage):
    text = stage.add(bpy.data.curves.new("Sign", "FONT"))
    text.location, text.rotation_euler.x = stage.ball().location, np.pi / 2
    return text.data


def wind(stage):
    stage.falling()
    bpy.ops.object.effector_add(type="WIND")
    return bpy.context.object.field


def lamp(stage):
    return stage.add(bpy.data.lights.new("Lamp", "POINT")).data


def marked_sound(stage):
    sound = stage.ball().ava_stimulus.sounds.add()
    sound.frame = 2
    return sound


def beat(stage):
    return api.add_beat(stage.rig, "look", 6, stage.ball())


def first_curve(obj):
    return curves_of(obj.animation_data.action)[0]


def scene_of(stage):
    return stage.scene


def material(stage):
    paint = bpy.data.materials.new("Paint")
    if bpy.app.version < (5, 0):
        paint.use_nodes = True
    return paint


def roughness(paint):
    return paint.node_tree.nodes["Principled BSDF"].inputs["Roughness"]


def plus(amount):
    return lambda value: np.add(value, amount).tolist()


ROUGHNESS = 'node_tree.nodes["Principled BSDF"].inputs["Roughness"].default_value'
for row in (
    ("a stimulus's place", Stage.ball, "location", plus(0.2)),
    ("a stimulus's priority", lambda stage: stage.ball().ava_stimulus, "priority", 9),
    ("a stimulus's visibility", lambda stage: stage.ball().ava_stimulus, "visible", False),
    ("a wall's place", Stage.wall, "location", plus(5)),
    ("a wall's render switch", Stage.wall, "hide_render", True),
    ("a wall's camera rays", Stage.wall, "visible_camera", False),
    ("see-through", lambda stage: stage.wall().ava_stimulus, "see_through", True),
    ("a vertex", lambda stage: stage.wall().data.vertices[0], "co", plus(0.1)),
    ("a shape key", shape_key, "value", 1),
    ("a modifier", lambda stage: stage.wall().modifiers.new("Array", "ARRAY"), "count", 3),
    ("a modifier's render switch", lambda stage: stage.wall().modifiers.new("Array", "ARRAY"), "show_render", False),
    ("a texture", textured, "noise_scale", 1.5),
    ("a node", lambda stage: stage.nodes(stage.wall(), "GeometryNodeTransform").inputs["Scale"], "default_value", [3] * 3),
    ("a text", lettering, "body", "Stop"),
    ("a constraint", constraint, "influence", 0.3),
    ("a constraint's target", lambda stage: constraint(stage).target, "location", plus(1)),
    ("a key", lambda stage: first_curve(stage.ball(keyed=True)).keyframe_points[1], "co_ui", plus((0, 1))),
    ("a curve's switch", lambda stage: first_curve(stage.ball(keyed=True)), "mute", True),
    ("a curve's modifier", lambda stage: first_curve(stage.ball(keyed=True)).modifiers.new("NOISE"), "strength", 3),
    ("an action's assignment", lambda stage: stage.ball(keyed=True).animation_data, "action", None),
    ("a strip", lambda stage: stage.strip()[1], "scale", 2),
    ("a track", lambda stage: stage.strip()[0], "mute", True),
    ("a collection's render switch", in_collection, "hide_render", True),
    ("an exclusion", lambda stage: bpy.context.view_layer.layer_collection.children[in_collection(stage).name], "exclude", True),
    ("an instanced collection's offset", instanced, "instance_offset", (0, 0, 9)),
    ("an instanced collection's switch", instanced, "hide_render", True),
    ("an instanced object", lambda stage: instanced(stage).objects[0], "location", plus(5)),
    ("a driver", lambda stage: stage.driven(expression="0.1"), "expression", "0.4"),
    ("the last frame, driving", read_by_a_driver("SCENE", scene_of, "frame_end"), "frame_end", plus(1)),
    ("the last frame, in context", lambda stage: (stage.driven(path="frame_end"), stage.scene)[1], "frame_end", plus(1)),
    ("the size, driving", read_by_a_driver("SCENE", scene_of, "render.resolution_percentage", lambda one: one.render), "resolution_percentage", plus(-7)),
    ("the cursor, driving", read_by_a_driver("SCENE", scene_of, "cursor.location[0]", lambda one: one.cursor), "location", plus(9)),
    ("another scene, driving", read_by_a_driver("SCENE", lambda stage: bpy.data.scenes.new("Other"), "frame_step"), "frame_step", 9),
    ("a material, driving", read_by_a_driver("MATERIAL", material, "roughness"), "roughness", 1),
    ("a shader, driving", read_by_a_driver("MATERIAL", material, ROUGHNESS, roughness), "default_value", 1),
    ("a light, driving", read_by_a_driver("LIGHT", lamp, "energy"), "energy", 25),
    ("a world, driving", read_by_a_driver("WORLD", lambda stage: bpy.data.worlds.new("Sky"), "color[0]"), "color", (9, 0, 0)),
    ("the frame rate", seeing(lambda stage: stage.scene.render), "fps", plus(6)),
    ("the first frame", seeing(scene_of), "frame_start", plus(-1)),
    ("time stretching", seeing(lambda stage: stage.scene.render), "frame_map_new", plus(20)),
    ("the unit", seeing(lambda stage: stage.scene.unit_settings), "scale_length", plus(0.1)),
    ("gravity", dropping(scene_of), "gravity", plus((0, 0, 3))),
    ("the speed of rigid bodies", dropping(lambda stage: stage.scene.rigidbody_world), "time_scale", plus(0.5)),
    ("the start of rigid bodies", dropping(lambda stage: stage.scene.rigidbody_world.point_cache), "frame_start", plus(1)),
    ("the weight of gravity", dropping(lambda stage: stage.scene.rigidbody_world.effector_weights), "gravity", plus(-0.2)),
    ("a rigid body", lambda stage: stage.falling().rigid_body, "kinematic", True),
    ("a force field", wind, "strength", 500),
    ("an agent's place", seeing(lambda stage: stage.rig), "location", plus(0.1)),
    ("an agent's pose", seeing(lambda stage: stage.rig.pose.bones["spine"]), "rotation_quaternion", plus((0, 0.05, 0, 0))),
    ("an agent's setting", seeing(lambda stage: stage.rig.ava), "seed", plus(1)),
    ("an agent's influence", seeing(lambda stage: stage.rig.ava), "influence_gaze", plus(-0.1)),
    ("a marked sound", marked_sound, "loudness", 40),
    ("a beat's frame", beat, "frame", 3),
    ("what a beat faces", lambda stage: api.add_beat(stage.rig, "stand", 8, facing=(5, 0, 0)), "facing_place", (-5, 0, 0)),
    ("a played action's keys", lambda stage: curves_of(stage.play().action)[1].keyframe_points[1], "co_ui", plus((0, 0.2))),
    ("a strip's fade", Stage.arm_strip, "blend_in", 2),
    ("a reaction's keys", lambda stage: curves_of(stage.reaction().action)[1].keyframe_points[1], "co_ui", plus((0, 0.2))),
):  # fmt: skip
    setting(*row)


@edit
def a_wall_moved_to_a_hidden_collection(stage):
    wall, hidden = stage.wall(), stage.collection()
    hidden.hide_render = True
    yield
    hidden.objects.link(wall)
    stage.scene.collection.objects.unlink(wall)


@edit
def a_collection_moved_into_a_hidden_one(stage):
    inner, outer = in_collection(stage), stage.collection()
    outer.hide_render = True
    yield
    outer.children.link(inner)
    stage.scene.collection.children.unlink(inner)


@edit
def a_wall_taken_from_an_instanced_collection(stage):
    collection = instanced(stage)
    yield
    collection.objects.unlink(collection.objects[0])


@edit
def a_wall_added_to_an_instanced_collection(stage):
    stage.instance(collection := stage.collection(is_linked=False))
    wall = stage.wall(stage.collection(is_linked=False))
    yield
    collection.objects.link(wall)


@edit
def a_wall_added_to_a_collection_that_nodes_read(stage):
    node = stage.nodes(add_box(stage.scene, (0, 0, 0), (1, 1, 1)), "GeometryNodeCollectionInfo")
    collection = node.inputs["Collection"].default_value = stage.collection(is_linked=False)
    wall = stage.wall(stage.collection(is_linked=False))
    yield
    collection.objects.link(wall)


@edit
def a_background_scene(stage):
    background = bpy.data.scenes.new("Set")
    stage.wall(background.collection)
    yield
    background.background_set, stage.scene.background_set = stage.scene.background_set, background


@edit
def a_deleted_wall(stage):
    wall = stage.wall()
    yield
    bpy.data.objects.remove(wall)


@edit
def a_new_parent(stage):
    ball, parent = stage.ball(), stage.add()
    parent.location.z = 0.3
    yield
    ball.parent = parent


@edit
def the_weights_of_a_hidden_wall(stage):
    wall = stage.wall()
    mask = wall.modifiers.new("Mask", "MASK")
    mask.vertex_group, mask.invert_vertex_group, wall.hide_viewport = wall.vertex_groups.new().name, True, True
    yield
    wall.vertex_groups[0].add(range(8), 1, "REPLACE")


@edit
def an_image(stage):
    texture = textured(stage)
    texture.type = "IMAGE"
    image = texture.type_recast().image = bpy.data.images.new("Height", 2, 2)
    yield
    image.generated_color = (1, 1, 1, 1)
    texture.update_tag()


@edit
def simplifying(stage):
    stage.wall().modifiers.new("Smooth", "SUBSURF").levels = 2
    stage.scene.render.use_simplify, stage.scene.render.simplify_subdivision = True, 2
    yield
    stage.scene.render.simplify_subdivision = 0


@edit
def a_scenes_own_property(stage):
    stage.scene[name := f"lift{len(bpy.data.objects)}"] = 1.0
    stage.driven("SCENE", stage.scene, f'["{name}"]')
    yield
    stage.scene[name] = 20.0
    stage.scene.update_tag()


@edit
def the_keys_of_a_scenes_own_property(stage):
    stage.scene[name := f"keyed{len(bpy.data.objects)}"] = 1.0
    stage.scene.keyframe_insert(f'["{name}"]', frame=1)
    stage.driven("SCENE", stage.scene, f'["{name}"]')
    yield
    curves_of(stage.scene.animation_data.action)[-1].keyframe_points.insert(FRAMES, 20)


@edit
def which_camera_is_the_scenes(stage):
    first, second = (stage.add(bpy.data.cameras.new("Camera")) for _ in range(2))
    stage.scene.camera, second.location.z = first, 20
    stage.driven("SCENE", stage.scene, "camera.location.z", "var / 50 + frame / 1000")
    yield
    stage.scene.camera = second


@edit
def the_drivers_namespace(stage):
    bpy.app.driver_namespace["lift"] = lambda: 0.0
    stage.driven(expression="lift()")
    yield
    bpy.app.driver_namespace["lift"] = lambda: 0.3


@edit
def an_empty_that_python_reads(stage):
    empty = stage.add()
    bpy.app.driver_namespace["height"] = lambda: empty.location.z
    stage.driven(expression="height()")
    yield
    empty.location.z = 0.3


@edit
def a_constraint_straight_after_a_setting(stage):
    copy = constraint(stage)
    yield
    copy.id_data.ava_stimulus.group = "balls"
    copy.influence = 0.3


@edit
def a_beat_removed_from_its_list(stage):
    beat(stage)
    yield
    stage.rig.ava_direction.beats.remove(len(stage.rig.ava_direction.beats) - 1)


@edit
def a_beat_removed(stage):
    beat(stage)
    yield
    api.remove_beat(stage.rig, len(stage.rig.ava_direction.beats) - 1)


@edit
def a_beats_marker(stage):
    beat(stage)
    marker = stage.scene.timeline_markers[-1]
    yield
    marker.frame = 3


@edit
def another_action_played(stage):
    beat, other = stage.play(), stage.swaying(-0.5)
    yield
    beat.action = other


@edit
def reactions_cleared(stage):
    stage.reaction()
    yield
    stage.rig.ava_direction.reactions.clear()


def route(stage):
    """By an empty, a place and a curve."""
    (post := stage.add()).location = (1, -3, 0)
    api.set_route(stage.rig, [post, (-3, -3, 0), curve([(-3, 0, 0), (-3, 3, 0)])])
    return stage.rig.ava_direction


def stop_of(number):
    def holder(stage):
        stops = route(stage).stops
        stops.move(number, 0)
        return stops[0]

    return holder


def responding(stage):
    return api.add_reaction(stage.rig, "first seen", "face", stimulus=stage.ball())


def walking_by(stage):
    """An idle that only stoops."""
    action = sway(stage.rig, ["spine"], 0.3, (1, 2))
    stage.rig.animation_data.action = None
    stage.rig.pose.bones["spine"].matrix_basis.identity()
    api.set_clips(stage.rig, action)
    stage.rig.ava.liveliness = 1
    return action


@edit
def clips_cleared(stage):
    walking_by(stage)
    yield
    stage.rig.ava_direction.clips.clear()


setting("a clip's keys", lambda stage: curves_of(walking_by(stage))[1].keyframe_points[0], "co_ui", plus((0, 0.2)))
setting("a stop's object", lambda stage: stop_of(0)(stage).target, "location", (-1, -3, 0))
setting("a stop's place", stop_of(1), "place", (3, -3, 0))
setting("a stop's pause", stop_of(0), "pause", 1)
setting("a route's curve", lambda stage: stop_of(2)(stage).target.data.splines[0].points[0], "co", (3, 0, 0, 1))
setting("a route's start", route, "has_start", True)
setting("a route's loop", route, "loop", True)
setting("a reaction's response", responding, "response", "flee")


@edit
def stops_reordered(stage):
    stops = route(stage).stops
    yield
    stops.move(1, 0)


@edit
def a_stop_deleted(stage):
    post = route(stage).stops[0].target
    yield
    bpy.data.objects.remove(post)


@edit
def a_sound_removed(stage):
    ball = marked_sound(stage).id_data
    yield
    ball.ava_stimulus.sounds.remove(0)


@edit
def a_filter_removed(stage):
    stage.wall()
    filters = stage.rig.ava.vision_filters
    filters.add().kind = "occlusion"
    yield
    while "occlusion" in (kinds := [one.kind for one in filters]):
        filters.remove(kinds.index("occlusion"))


@edit
def filters_reordered(stage):
    stage.wall()
    yield
    stage.rig.ava.vision_filters.move(len(stage.rig.ava.vision_filters) - 1, 0)


@edit
def a_rule_removed(stage):
    rule = stage.rig.ava.priorities.add()
    stage.ball().ava_stimulus.group = rule.group = "ruled"
    rule.priority = 10
    yield
    stage.rig.ava.priorities.clear()


@edit
def a_filter_registered_again(stage):
    stage.ball()
    api.register_filter("moody", lambda candidates, value: candidates.mask)
    stage.rig.ava.vision_filters.add().kind = "moody"
    yield
    api.register_filter("moody", lambda candidates, value: np.zeros_like(candidates.mask))


def bystander(stage):
    """A character that is neither an agent nor a stimulus."""
    other = humanoid(name="Bystander").obj
    other.location = (2, -1, 0)
    return other


setting("a bystander's place", bystander, "location", (0, -1, 0))
setting("a bystander's pose", lambda stage: bystander(stage).pose.bones[0], "location", (0.2, 0.2, 0.2))
setting("whether a bystander renders", bystander, "hide_render", True)


@edit
def the_range_of_the_eyes(stage):
    stage.ball()
    yield
    stage.rig.data["ava_eye_range"] = 2.0


@edit
def what_makes_a_wall_fog(stage):
    tree = fill_with_fog(stage.wall()).node_tree
    yield
    tree.links.clear()


@edit
def a_material_of_fog(stage):
    wall, fog = stage.wall(), fill_with_fog(stage.wall())
    yield
    wall.data.materials.append(fog)


def prop_on_cart(stage):
    cart, cup = add_box(stage.scene, (0, -2, 0.5), (1, 1, 1)), add_box(stage.scene, (0, -2, 1.05), (0.1, 0.1, 0.1))
    api.add_stimulus(cup)
    cup.ava_stimulus.take_over = True
    return key(cart, {1: (0, -2, 0.5), FRAMES: (0.2, -2, 0.5)}), cup


@edit
def the_keys_of_what_carries_a_prop(stage):
    cart, _ = prop_on_cart(stage)
    yield
    key(cart, {FRAMES: (-0.2, -2, 0.5)})


@edit
def a_prop_s_keys_after_the_last_frame(stage):
    _, cup = prop_on_cart(stage)
    yield
    key(cup, {2 * FRAMES: (0, -2, 1.05), 3 * FRAMES: (0, -2, 2)})


def speaker(stage):
    bpy.ops.object.speaker_add()
    made = bpy.context.object
    made.data.sound, made.parent = bpy.data.sounds.load(stage.tone()), stage.ball()
    made.animation_data.nla_tracks[0].strips[0].frame_start_ui = 1
    return made


def voice(stage):
    editor = stage.scene.sequence_editor_create()
    strips = editor.strips if hasattr(editor, "strips") else editor.sequences
    strip = strips.new_sound("Line", stage.tone(), len(strips) + 1, 1)
    bpy.context.view_layer.objects.active = stage.ball()
    bpy.ops.ava.assign_strip(strip=strip.name)
    return strip


if bpy.app.build_options.audaspace:
    setting("a speaker's volume", lambda stage: speaker(stage).data, "volume", 0.1)
    setting(
        "a speaker's start", lambda stage: speaker(stage).animation_data.nla_tracks[0].strips[0], "frame_start_ui", 4
    )
    setting("a sound strip's start", voice, "frame_start", 4)
    setting("a sound strip's switch", voice, "mute", True)
    setting("a sound strip's volume", voice, "volume", 0.1)

    @edit
    def what_drives_a_strip_s_volume(stage):
        driver, empty = voice(stage).driver_add("volume").driver, stage.add()
        target = driver.variables.new().targets[0]
        target.id, target.data_path, driver.expression = empty, "scale[0]", "var"
        yield
        empty.scale.x = 0.1

    @edit
    def a_sound_file(stage):
        path = voice(stage).sound.filepath
        yield
        write_wave(path, [0.0, 0.0, 0.5], 0.1)


def talking(stage):
    """Its one word comes soon enough for a hand to set off."""
    stage.rig.ava.liveliness = 1
    api.add_stimulus(stage.rig)
    word = stage.rig.ava_stimulus.sounds.add()
    word.frame, word.duration, word.loudness = 20, 0.2, 62
    return stage.rig.ava


setting("how much it talks with its hands", talking, "gestures", 0)


@edit
def first_key_at_rest(stage):
    stage.rig.ava.liveliness = 1
    yield
    stage.rig.pose.bones["upper_arm_l"].keyframe_insert("rotation_quaternion")
