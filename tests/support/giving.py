"""Props to hand over, and measures of how they change hands, by the evaluated bones."""

import bpy
import numpy as np
from mathutils import Matrix, Vector

from .acting import place_of
from .scenes import add_box

SIZES = {"cup": (0.07, 0.07, 0.1), "book": (0.15, 0.22, 0.03), "stick": (0.03, 0.7, 0.03)}
# Metres from a wrist to the surface of a prop on which that hand lies, for an adult.
AT_HAND = 0.15


def add_prop(scene, kind, foot):
    """On a stand of its own."""
    x, y, height = foot
    add_box(scene, (x, y, height / 2), (0.1, 0.1, height), "Stand")
    prop = add_box(scene, (x, y, height + SIZES[kind][2] / 2), SIZES[kind], kind.title())
    prop["half"] = [side / 2 for side in SIZES[kind]]
    return prop


def seat(character):
    """By the user's own pose. It must be the mannequin."""
    for side in "LR":
        for bone, angle in ((f"thigh.{side}", 1.5), (f"shin.{side}", -1.5)):
            character.obj.pose.bones[bone].rotation_mode = "XYZ"
            character.obj.pose.bones[bone].rotation_euler.x = angle
    character.obj.location.z = -0.42


def gap(character, prop):
    """From the nearer wrist to the prop's box."""
    matrix = prop.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world
    frame = Matrix.LocRotScale(matrix.translation, matrix.to_quaternion(), None).inverted()
    wrists = np.abs([frame @ Vector(character.place(arm[2])) for arm in character.arms])
    return np.linalg.norm(np.maximum(wrists - prop["half"][:], 0), axis=1).min()


def handing(giver, taker, prop):
    """For one frame: the prop's place, and its gap from each."""
    return [*place_of(prop), gap(giver, prop), gap(taker, prop)]


def assert_given(frames, frame, sizes=(1.0, 1.0)):
    """`frames` are `handing` for each from the first."""
    place, giver, taker = frames[:, :3], frames[:, 3] / sizes[0], frames[:, 4] / sizes[1]
    at = frame - 1
    assert taker[at - 22] > AT_HAND, "the taker's hand is not there long before"
    assert max(giver[at - 1 : at + 9].max(), taker[at - 1 : at + 9].max()) < AT_HAND, "both hold it"
    assert taker[at + 24] < AT_HAND < giver[at + 24], "it goes with the taker"
    assert np.linalg.norm(np.diff(place[at - 3 : at + 7], axis=0), axis=1).max() < 0.005, "it does not pop"
