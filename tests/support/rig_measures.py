"""Measures of evaluated bones that rely on nothing that the product found or recorded."""

from dataclasses import dataclass

import bpy
import numpy as np
from ava_perception import api
from ava_perception.blender.data.keys import curves_of
from ava_perception.blender.session.states import session_of
from ava_perception.motion.body.parts import Part
from ava_perception.simulation.take.root_motion import shifted
from mathutils import Matrix, Vector

from .scenes import add_ball, key


@dataclass
class Character:
    """The truth about a rig. Directions are at rest, in the armature's space."""

    obj: bpy.types.Object
    head: str
    eyes: tuple = ()
    arms: tuple = ()  # For each side: upper arm, forearm and hand.
    forward: tuple = (0, -1, 0)
    up: tuple = (0, 0, 1)

    @classmethod
    def of(cls, generated):
        roles = generated.roles
        eyes = tuple(roles[role] for role in ("eye_l", "eye_r") if role in roles)
        arms = tuple(tuple(roles[f"{part}_{side}"] for part in ("upper_arm", "forearm", "hand")) for side in "lr")
        return cls(generated.obj, roles["head"], eyes, arms, generated.frame.col[1][:], generated.frame.col[2][:])

    def matrix(self, bone):
        evaluated = self.obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        return evaluated.matrix_world @ evaluated.pose.bones[bone].matrix

    def place(self, bone):
        return self.matrix(bone).translation

    def carried(self, bone, direction):
        """Where the bone now points what was `direction` at rest."""
        rest = self.obj.data.bones[bone].matrix_local.to_3x3()
        return (self.matrix(bone).to_3x3() @ rest.inverted() @ Vector(direction)).normalized()

    @property
    def height(self):
        heads = [self.obj.matrix_world @ bone.head_local for bone in self.obj.data.bones]
        return max(np.ptp(np.array(heads)[:, 2]), 1e-3)

    def beside(self, degrees=45.0, raised=0.0, distance=2.0):
        """A point that far round from straight ahead, `distance` heights away."""
        ahead = (self.obj.matrix_world.to_3x3() @ Vector(self.forward)).normalized()
        line = Matrix.Rotation(np.radians(degrees), 3, "Z") @ ahead + Vector((0, 0, np.tan(np.radians(raised))))
        return self.place(self.head) + line * distance * self.height

    def aim_error(self, point):
        """Degrees: of the worse eye, or of the head where there are none."""
        bones = self.eyes or (self.head,)
        return max(np.degrees(self.carried(bone, self.forward).angle(point - self.place(bone))) for bone in bones)

    def assert_looks_at(self, point):
        assert self.aim_error(point) < (1.0 if self.eyes else 5.0), self.aim_error(point)


def at_rest(character):
    """Takes away the action and the pose that an importer left, and returns the character."""
    if animation := character.obj.animation_data:
        animation.action = None
    for bone in character.obj.pose.bones:
        bone.matrix_basis.identity()
    bpy.context.view_layer.update()
    return character


def stimulus_at(scene, character, point):
    ball = add_ball(scene, point, radius=0.06 * character.height)
    api.add_stimulus(ball)
    return ball


def throw_at(scene, character, frames=30):
    """A ball that comes straight at the chest, and stops there."""
    scene.frame_start, scene.frame_end = 1, frames
    shoulders = (character.place(character.arms[0][0]) + character.place(character.arms[1][0])) / 2
    ahead = character.beside(10, distance=1.0) - character.place(character.head)
    ball = stimulus_at(scene, character, shoulders)
    return key(ball, {1: shoulders + ahead * 2.2, frames: shoulders + ahead * 0.2})


def go_to(scene, frame):
    scene.frame_set(frame)
    assert api.last_error(scene) is None, api.last_error(scene)


def show_pose(rigs, pose, own, gaze_points):
    """On a `RigBatch`, with the roots where they are."""
    roots = rigs.read_roots(bpy.context.evaluated_depsgraph_get())
    rigs.show(pose, own, gaze_points, roots and shifted(roots, np.zeros((len(roots.rows), 4))))


def theirs(scene):
    """The parts of the first agent that the take leaves to the user."""
    return {part for part in Part if session_of(scene).setup.theirs[0, part]}


def turn_bone(obj, name, axis, degrees):
    """Poses it about its own head, by an axis of the armature."""
    bone = obj.pose.bones[name]
    pivot = Matrix.Translation(bone.head)
    bone.matrix = pivot @ Matrix.Rotation(np.radians(degrees), 4, axis) @ pivot.inverted() @ bone.matrix
    bpy.context.view_layer.update()


def key_bones(obj, frames, names=None):
    """Keys the pose as it is, on those bones or all."""
    for bone in obj.pose.bones if names is None else map(obj.pose.bones.get, names):
        for frame in frames:
            for channel in (
                "location",
                "scale",
                "rotation_quaternion" if bone.rotation_mode == "QUATERNION" else "rotation_euler",
            ):
                bone.keyframe_insert(channel, frame=frame)


def push_down(obj):
    """Returns the strip."""
    animation = obj.animation_data
    strip = animation.nla_tracks.new().strips.new(animation.action.name, 1, animation.action)
    animation.action = None
    return strip


def part_of(agent, part):
    """One of the objects that were made for an agent, by the name that a user sees."""
    return bpy.data.objects[f"AVA {agent.name} {part}"]


def baked_keys(owner):
    """{(path, index): (keys, 2)} of the bake's track."""
    (strip,) = owner.animation_data.nla_tracks["AVA Bake"].strips
    curves = curves_of(strip.action)
    return {(one.data_path, one.array_index): np.array([point.co for point in one.keyframe_points]) for one in curves}


def keyed_bones(owner):
    return {path.split('"')[1] for path, _ in baked_keys(owner)}


def state_of_file():
    """All that removing an agent must leave as it was."""
    kinds = ("objects", "actions", "armatures", "meshes", "collections", "scenes", "shape_keys")
    state = {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}
    state["active"] = bpy.context.object and bpy.context.object.name
    state["keys"] = [
        [(curve.data_path, [point.co[:] for point in curve.keyframe_points]) for curve in curves_of(action)]
        for action in bpy.data.actions
    ]
    for shapes in bpy.data.shape_keys:
        state[shapes.name] = [block.value for block in shapes.key_blocks], _animation(shapes)
    for obj in bpy.data.objects:
        stored = [name for name in ("ava", "ava_rig") if obj.is_property_set(name)]
        state[obj.name] = obj.mode, obj.select_get(), stored, _channels(obj), _animation(obj)
        for bone in obj.pose.bones if obj.pose else ():
            state[obj.name, bone.name] = _channels(bone)
    return state


def _channels(holder):
    values = ("location", "rotation_quaternion", "rotation_euler", "rotation_axis_angle", "scale", "lock_rotation")
    constraints = [(one.name, one.type, one.mute, one.influence, one.active) for one in holder.constraints]
    custom = sorted(name for name in holder.keys() if name != "ava_stimulus")  # noqa: SIM118
    return [getattr(holder, name)[:] for name in values], holder.rotation_mode, constraints, custom


def _animation(owner):
    animation = owner.animation_data
    if animation is None:
        return None
    tracks = [
        (track.name, track.mute, [(strip.action.name, strip.frame_start, strip.frame_end) for strip in track.strips])
        for track in animation.nla_tracks
    ]
    slot = getattr(animation, "action_slot", None)
    active = animation.action and animation.action.name, slot and slot.identifier
    return active, animation.action_blend_type, animation.action_influence, tracks, len(animation.drivers)
