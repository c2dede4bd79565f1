"""The layer by which we move a prop.

It is two constraints that follow an empty, the carrier, which holds all of our keys. Drivers switch them on from the
carrier's properties, so the prop's own action and tracks are never touched. A prop in a shared set has a layer for each
scene that moves it: see `sharing`.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from bpy.types import Object, Scene

from ...basics.errors import AvaError
from ..data import keys, nla
from ..data.creation import add_object, delete, is_as_made, sign
from ..data.games import game
from ..data.members import agents_in, is_agent, stimuli_in, takes_over
from ..data.units import metres_per_unit
from . import flights, sharing
from .balls import ball_box
from .carriers import CARRIER, CONSTRAINTS, ENABLED, TAKEN, is_generated, layers_of
from .sharing import carrier_of

# Custom properties of a carrier.
_OWN_KINEMATIC = "own_kinematic"  # The prop's own Animated switch, which our driver covers.
_WAS_ANIMATED = "was_animated"  # Whether the prop had animation data.
_MUTED_KEYS = "muted_keys"  # Whether we muted the keys of that switch.
_NOTES = (_OWN_KINEMATIC, _WAS_ANIMATED, _MUTED_KEYS)
_FLIGHT = "Flight"
_KINEMATIC = "rigid_body.kinematic"


def flown_balls(scene: Scene, stimuli: Sequence[Object]) -> list[Object]:
    played = game().balls_in(scene)
    return [obj for obj in stimuli if takes_over(obj) or (obj in played and not is_agent(obj))]


def lay_layers(scene: Scene, balls: Iterable[Any]) -> list[Any]:
    """A carrier for each of `balls`. Any other loses this scene's layer, and a duplicate gets one of its own."""
    balls = list(balls)
    for ball in balls:
        if ball.library or (ball.override_library and ball.override_library.is_system_override):
            raise AvaError(f"'{ball.name}' is linked, so it cannot be flown. Make a library override of it.")
    carriers: dict[Any, Any] = {}
    lifted = {}
    for obj in [obj for obj in scene.objects if not obj.library and layers_of(obj)]:
        own = carrier_of(scene, obj) if obj in balls else None
        for carrier, layer in layers_of(obj).items():
            is_free = carrier not in carriers.values()
            if carrier and carrier == own and is_free and len(layer) == len(CONSTRAINTS):
                carriers[obj] = carrier
            elif not (carrier and carrier != own and _serves_another(scene, carrier, obj)):
                _lift_layer(obj, carrier)
                lifted[carrier] = obj
    _discard_unused(scene, set(carriers.values()), lifted)
    for ball in balls:
        carrier = carriers[ball] = carriers.get(ball) or _lay_layer(scene, ball)
        if scene not in carrier.users_scene:
            scene.collection.objects.link(carrier)
        sign(carrier)
        _put_last(ball)
        _drive_layer(ball, carrier)
        _cover_rigid_body(ball, carrier)
    return [carriers[ball] for ball in balls]


def follow_renames() -> None:
    """Name carriers and their flights after their props again, unless the user has named them."""
    for ball in (one for one in sharing.layered() if not one.library):
        for carrier in (one for one in layers_of(ball) if one and not one.library and is_as_made(one)):
            old, new = carrier.name, _carrier_name(ball)
            if _FLIGHT in old and not old.startswith(new):
                carrier.name = new
                sign(carrier)
                flights.follow_rename(carrier, old)


def give_layer_away(ball: Any, carrier: Any) -> None:
    """The layer and its flight become the ball's own animation. A rigid body stays Animated, so that it follows."""
    _drive_layer(ball, carrier)
    drivers = ball.animation_data.drivers
    for constraint in layers_of(ball)[carrier]:
        driver = drivers.find(constraint.path_from_id("influence")).driver
        for variable in [one for one in driver.variables if one.name != TAKEN]:
            driver.variables.remove(variable)
        driver.expression, constraint.name = TAKEN, constraint.name.replace("AVA", "Kept")
    flights.flight_of(carrier).pop(nla.FLIGHT, None)
    carrier.name = f"{ball.name} Kept Flight"
    _disown(carrier)
    _uncover_rigid_body(ball)


@contextmanager
def own_physics(ball: Any, carrier: Any) -> Iterator[None]:
    """Within this, a rigid body is Animated only when its owner says so.

    Blender may step the simulation before it runs a driver, so the driver itself must never switch.
    """
    driver = ball.animation_data.drivers.find(_KINEMATIC)
    driver.mute, ball.rigid_body.kinematic = True, bool(carrier[_OWN_KINEMATIC])
    _mute_own_switch(ball, False)
    try:
        yield
    finally:
        driver.mute, ball.rigid_body.kinematic = False, True
        _mute_own_switch(ball, True)


def _serves_another(scene: Scene, carrier: Any, ball: Any) -> bool:
    others = (one for one in carrier.users_scene if one != scene and agents_in(one))
    return any(ball in flown_balls(other, stimuli_in(other)) for other in others)


def _discard_unused(scene: Scene, in_use: set[Any], lifted: dict[Any, Any]) -> None:
    """`lifted` gives the ball of each carrier whose layer has just been taken off."""
    spare = {obj for obj in (*scene.objects, *lifted) if is_generated(obj) and not obj.library} - in_use
    followed = {carrier for ball in sharing.layered() for carrier in layers_of(ball)} if spare else set()
    for carrier in spare & followed:
        if len(carrier.users_scene) > 1 and scene.collection in carrier.users_collection:
            scene.collection.objects.unlink(carrier)
    copies = {carrier for carrier in spare - followed if not (carrier in lifted or is_as_made(carrier))}
    for carrier in copies:
        _disown(carrier)
    for carrier in spare - followed - copies:
        flights.remove(carrier, lifted.get(carrier))
        flights.keep_strips(carrier)
    delete(spare - followed - copies)


def _disown(carrier: Any) -> None:
    for name in (CARRIER, ENABLED, *_NOTES):
        carrier.pop(name, None)


def _mute_own_switch(ball: Any, mute: bool) -> None:
    """Blender may step the simulation between the owner's keys and our driver, so those keys rest while it is on."""
    action, carriers = ball.animation_data and ball.animation_data.action, list(filter(None, layers_of(ball)))
    if not action or action.library or action.users - action.use_fake_user > 1:
        return
    for curve in (curve for curve in keys.curves_of(action) if curve.data_path == _KINEMATIC):
        if curve.mute != mute and (mute or any(carrier.get(_MUTED_KEYS) for carrier in carriers)):
            curve.mute = mute
            for carrier in carriers:
                carrier[_MUTED_KEYS] = mute


def _carrier_name(ball: Any) -> str:
    return f"{ball.name} {_FLIGHT}"


def _lay_layer(scene: Scene, ball: Any) -> Object:
    size = ball_box(scene, ball)[1] / metres_per_unit(scene) / 2
    carrier = add_object(scene, _carrier_name(ball), None)
    carrier.rotation_mode, carrier.empty_display_size = "QUATERNION", size
    carrier[CARRIER], carrier[_WAS_ANIMATED] = True, ball.animation_data is not None
    carrier[TAKEN], carrier[ENABLED] = 0.0, 1.0
    # Another scene's layer knows how the ball was without any.
    for other in filter(None, layers_of(ball)):
        for name in (one for one in _NOTES if one in other):
            carrier[name] = other[name]
    for name, kind in CONSTRAINTS.items():
        constraint = ball.constraints.new(kind)
        constraint.name, constraint.target = name, carrier
    return carrier


def _put_last(ball: Any) -> None:
    """The user's constraints are a part of its own animation, also those that came later."""
    ours = [one.name for layer in layers_of(ball).values() for one in layer]
    if set(ball.constraints.keys()[-len(ours) :]) != set(ours):
        for name in ours:
            ball.constraints.move(ball.constraints.find(name), len(ball.constraints) - 1)


def _drive_layer(ball: Any, carrier: Any) -> None:
    """Clearing the ball's animation takes our drivers with it, and leaves their last values behind."""
    drivers = ball.animation_data_create().drivers
    bare = [one for one in layers_of(ball)[carrier] if not drivers.find(one.path_from_id("influence"))]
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
        for one in filter(None, layers_of(ball)):
            one[_OWN_KINEMATIC] = float(ball.rigid_body.kinematic)
        _drive(ball.driver_add(_KINEMATIC), carrier, "1")
        ball.rigid_body.kinematic = True
        _mute_own_switch(ball, True)
    elif not _is_ours(driver):
        raise AvaError(f"A driver decides when '{ball.name}' is Animated. Remove it, or turn Take Over off.")


def _uncover_rigid_body(ball: Any) -> bool:
    """Once a layer has gone, hand our driver to another. Returns whether there was none, so that it has gone too."""
    driver = ball.animation_data and ball.animation_data.drivers.find(_KINEMATIC)
    if not (driver and _is_ours(driver)):
        return False
    if (heir := next(filter(None, layers_of(ball)), None)) is None:
        ball.animation_data.drivers.remove(driver)
        return True
    for variable in driver.driver.variables:
        variable.targets[0].id = heir
    return False


def _drive(curve: Any, carrier: Object, expression: str) -> None:
    """Simple expressions run without Python, so a bake plays with scripts off."""
    for name in (TAKEN, ENABLED):
        variable = curve.driver.variables.new()
        variable.name = name
        variable.targets[0].id, variable.targets[0].data_path = carrier, f'["{name}"]'
    curve.driver.expression = expression


def _is_ours(curve: Any) -> bool:
    return {TAKEN, ENABLED} <= {variable.name for variable in curve.driver.variables}


def _lift_layer(ball: Any, carrier: Any) -> None:
    """`carrier` is None if it has been deleted."""
    is_last, animation = len(layers_of(ball)) == 1, ball.animation_data
    if is_last:
        _mute_own_switch(ball, False)
    for constraint in layers_of(ball)[carrier]:
        constraint.driver_remove("influence")
        ball.constraints.remove(constraint)
    # A constraint that the user deleted may have left its driver behind.
    for curve in list(filter(_is_ours, animation.drivers)) if is_last and animation else []:
        if curve.data_path != _KINEMATIC:
            animation.drivers.remove(curve)
    if _uncover_rigid_body(ball) and ball.rigid_body:
        ball.rigid_body.kinematic = bool(carrier and carrier.get(_OWN_KINEMATIC))
    was_animated = carrier and carrier[_WAS_ANIMATED]
    if animation and not (was_animated or animation.action or animation.nla_tracks or animation.drivers):
        ball.animation_data_clear()
