"""A ball's size, and the layer by which we move it.

The layer is two constraints that follow an empty, the carrier, which holds all of our keys. Drivers switch them on from
the carrier's properties, so the ball's own action and tracks are never touched.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...basics.arrays import Floats
from ...basics.errors import AvaError
from ...basics.geometry import length
from ..capture.stimuli import bounding_box, parts_of
from ..data import keys, nla
from ..data.creation import add_object
from ..data.units import metres_per_unit
from ..football.objects import delete
from . import flights

# On a carrier: 1 while the simulation has the ball, and 0 while we read the ball's own animation.
TAKEN, ENABLED = "taken", "enabled"
# Also on a carrier: the ball's own Animated switch, which our driver covers; and whether the ball had animation data.
_OWN_KINEMATIC, _WAS_ANIMATED = "own_kinematic", "was_animated"
_MUTED_KEYS = "muted_keys"  # Whether we muted the keys of that switch.
_CARRIER = "ava_ball_carrier"
_KINEMATIC = "rigid_body.kinematic"
_CONSTRAINTS = {"AVA Ball Location": "COPY_LOCATION", "AVA Ball Rotation": "COPY_ROTATION"}


def ball_box(scene: Scene, ball: Object) -> tuple[Floats, float]:
    """From the origin to the centre, in the ball's own turned frame, and the radius; both in metres."""
    unit, (origin, turn, _) = metres_per_unit(scene), ball.matrix_world.decompose()
    centre, axes = bounding_box(ball, parts_of(ball), unit)
    return (centre - np.array(origin) * unit) @ np.array(turn.to_matrix()), float(length(axes.T).max())


def is_generated(data: Any) -> bool:
    return isinstance(data, Object) and bool(data.get(_CARRIER))


def carrier_of(ball: Any) -> Any:
    return next((one.target for one in _layer_of(ball) if is_generated(one.target)), None)


def lay_layers(scene: Scene, balls: Iterable[Any]) -> list[Any]:
    """A carrier for each of `balls`. Any other ball loses its layer, and a duplicate gets one of its own."""
    balls = list(balls)
    for ball in balls:
        if ball.library or (ball.override_library and ball.override_library.is_system_override):
            raise AvaError(f"'{ball.name}' is linked, so it cannot be flown. Make a library override of it.")
    carriers: dict[Any, Any] = {}
    carried = {}
    for obj in scene.objects:
        if not obj.library and _layer_of(obj):
            carrier = carrier_of(obj)
            carried[carrier] = obj
            whole = len(_layer_of(obj)) == len(_CONSTRAINTS) and carrier and scene in carrier.users_scene
            if obj in balls and whole and carrier not in carriers.values():
                carriers[obj] = carrier
            else:
                _lift_layer(obj)
    in_use = set(carriers.values())
    unused = [obj for obj in scene.objects if is_generated(obj) and obj not in in_use and not obj.library]
    for carrier in unused:
        flights.remove(carrier, carried.get(carrier))
        flights.keep_strips(carrier)
    delete(unused)
    for ball in balls:
        carriers[ball] = carriers.get(ball) or _lay_layer(scene, ball)
        _drive_layer(ball, carriers[ball])
        _cover_rigid_body(ball, carriers[ball])
    return [carriers[ball] for ball in balls]


def give_layer_away(ball: Any) -> None:
    """The layer and its flight become the ball's own animation. A rigid body stays Animated, so that it follows."""
    carrier = carrier_of(ball)
    _drive_layer(ball, carrier)
    for curve in list(filter(_is_ours, ball.animation_data.drivers)):
        if curve.data_path == _KINEMATIC:
            ball.animation_data.drivers.remove(curve)
        else:
            curve.driver.variables.remove(curve.driver.variables[ENABLED])
            curve.driver.expression = TAKEN
    for constraint in _layer_of(ball):
        constraint.name = constraint.name.replace("AVA", "Kept")
    flights.flight_of(carrier).pop(nla.FLIGHT, None)
    carrier.name = f"{ball.name} Kept Flight"
    for name in (_CARRIER, _WAS_ANIMATED, _OWN_KINEMATIC, _MUTED_KEYS, ENABLED):
        carrier.pop(name, None)


@contextmanager
def own_physics(ball: Any) -> Iterator[None]:
    """Within this, a rigid body is Animated only when its owner says so.

    Blender may step the simulation before it runs a driver, so the driver itself must never switch.
    """
    driver = ball.animation_data.drivers.find(_KINEMATIC)
    driver.mute, ball.rigid_body.kinematic = True, bool(carrier_of(ball)[_OWN_KINEMATIC])
    _mute_own_switch(ball, carrier_of(ball), False)
    try:
        yield
    finally:
        driver.mute, ball.rigid_body.kinematic = False, True
        _mute_own_switch(ball, carrier_of(ball), True)


def _mute_own_switch(ball: Any, carrier: Any, mute: bool) -> None:
    """Blender may step the simulation between the owner's keys and our driver, so those keys rest while it is on."""
    action = ball.animation_data and ball.animation_data.action
    if not action or action.library or action.users - action.use_fake_user > 1:
        return
    for curve in (curve for curve in keys.curves_of(action) if curve.data_path == _KINEMATIC):
        if curve.mute != mute and (mute or carrier.get(_MUTED_KEYS)):
            curve.mute = carrier[_MUTED_KEYS] = mute


def _layer_of(obj: Any) -> list[Any]:
    """Known by its carrier. Only if that has been deleted do the names tell."""
    copying = (one for one in obj.constraints if one.type in _CONSTRAINTS.values())
    return [one for one in copying if (is_generated(one.target) if one.target else one.name in _CONSTRAINTS)]


def _lay_layer(scene: Scene, ball: Any) -> Object:
    size = ball_box(scene, ball)[1] / metres_per_unit(scene) / 2
    carrier = add_object(scene, f"{ball.name} Flight", None)
    carrier.rotation_mode, carrier.empty_display_size = "QUATERNION", size
    carrier[_CARRIER], carrier[_WAS_ANIMATED] = True, ball.animation_data is not None
    carrier[TAKEN], carrier[ENABLED] = 0.0, 1.0
    for name, kind in _CONSTRAINTS.items():
        constraint = ball.constraints.new(kind)
        constraint.name, constraint.target = name, carrier
    return carrier


def _drive_layer(ball: Any, carrier: Any) -> None:
    """Clearing the ball's animation takes our drivers with it, and leaves their last values behind."""
    drivers = ball.animation_data_create().drivers
    bare = [one for one in _layer_of(ball) if not drivers.find(one.path_from_id("influence"))]
    for constraint in bare:
        _drive(constraint.driver_add("influence"), carrier, f"{TAKEN} * {ENABLED}")
    if bare and ball.rigid_body and _OWN_KINEMATIC in carrier and not drivers.find(_KINEMATIC):
        ball.rigid_body.kinematic = bool(carrier[_OWN_KINEMATIC])


def _cover_rigid_body(ball: Any, carrier: Any) -> None:
    """A rigid body obeys constraints only while it is Animated."""
    driver = ball.animation_data and ball.animation_data.drivers.find(_KINEMATIC)
    if ball.rigid_body is None:
        if driver and _is_ours(driver):
            ball.animation_data.drivers.remove(driver)
        return
    if driver is None:
        carrier[_OWN_KINEMATIC] = float(ball.rigid_body.kinematic)
        _drive(ball.driver_add(_KINEMATIC), carrier, "1")
        ball.rigid_body.kinematic = True
        _mute_own_switch(ball, carrier, True)
    elif not _is_ours(driver):
        raise AvaError(f"A driver decides when '{ball.name}' is Animated. Remove it, or turn Take Over off.")


def _drive(curve: Any, carrier: Object, expression: str) -> None:
    """Simple expressions run without Python, so a bake plays with scripts off."""
    for name in (TAKEN, ENABLED):
        variable = curve.driver.variables.new()
        variable.name = name
        variable.targets[0].id, variable.targets[0].data_path = carrier, f'["{name}"]'
    curve.driver.expression = expression


def _is_ours(curve: Any) -> bool:
    return {TAKEN, ENABLED} <= {variable.name for variable in curve.driver.variables}


def _lift_layer(ball: Any) -> None:
    carrier, animation = carrier_of(ball), ball.animation_data
    for curve in list(filter(_is_ours, animation.drivers)) if animation else []:
        covered = curve.data_path == _KINEMATIC and ball.rigid_body
        animation.drivers.remove(curve)
        if covered:
            ball.rigid_body.kinematic = bool(carrier and carrier.get(_OWN_KINEMATIC))
    if carrier:
        _mute_own_switch(ball, carrier, False)
    for constraint in _layer_of(ball):
        ball.constraints.remove(constraint)
    was_animated = carrier and carrier[_WAS_ANIMATED]
    if animation and not (was_animated or animation.action or animation.nla_tracks or animation.drivers):
        ball.animation_data_clear()
