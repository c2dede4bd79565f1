"""Locating and moving the plain objects that goals and shots are made of."""

from typing import Any

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...basics.arrays import Floats
from ..data.creation import is_as_made
from ..data.units import metres_per_unit

_DRESSING = "ava_dressing"


def mark_as_dressing(obj: Object) -> None:
    """No agent sees it and nothing meets it, so it costs a take nothing."""
    obj[_DRESSING] = True


def is_dressing(obj: Object) -> bool:
    return bool(obj.get(_DRESSING))


def placement(obj: Object) -> Matrix:
    """The world matrix, which Blender leaves stale while an object is hidden or has just been moved by a script."""
    if obj.constraints or obj.rigid_body or (obj.parent and obj.parent_type != "OBJECT"):
        return obj.matrix_world
    return placement(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis if obj.parent else obj.matrix_basis


def metres_of(scene: Scene, obj: Object) -> Floats:
    """(3,) Where its origin is."""
    return np.array(placement(obj).translation) * metres_per_unit(scene)


def is_only_for(obj: Any, owner: Any) -> bool:
    """Whether it may be deleted with that owner: we made it, and no scene has it without the owner."""
    return is_as_made(obj) and set(obj.users_scene) <= set(owner.users_scene)


def put_at(scene: Scene, obj: Object, metres: Floats) -> None:
    move_by(obj, Matrix.Translation((metres - metres_of(scene, obj)) / metres_per_unit(scene)))


def move_by(obj: Object, motion: Matrix) -> None:
    """In the world, whatever it is parented to."""
    obj.matrix_basis = obj.matrix_basis @ placement(obj).inverted_safe() @ motion @ placement(obj)
