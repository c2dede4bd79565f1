"""A ball's baked flight, which is the action of its carrier."""

from collections.abc import Iterable
from typing import Any

import bpy

from ...basics.noise import name_key
from ..data import keys, nla, notices, stamps
from ..data.members import stored
from ..data.transaction import Transaction

# On a flight: the identities of the agents that touch the ball.
_TOUCHED_BY = "ava_touched_by"


def flight_of(carrier: Any) -> Any:
    return carrier.animation_data and carrier.animation_data.action


def put_on(carrier: Any, ball: Any, flight: Any, bake: str, changes: Transaction) -> None:
    """An earlier flight must have been `set_aside`."""
    flight[nla.FLIGHT] = _identity(ball)
    stamps.seal(flight, bake)
    changes.on_failure(_take_off, carrier)
    keys.assign_action(carrier, flight)


def note_touches(flight: Any, agents: Iterable[Any]) -> None:
    flight[_TOUCHED_BY] = " ".join(str(agent.ava.identity) for agent in agents)


def may_be_touched_by(flight: Any, agent: Any) -> bool:
    return _TOUCHED_BY not in flight or str(agent.ava.identity) in flight[_TOUCHED_BY].split()


def set_aside(carrier: Any, ball: Any, changes: Transaction) -> Any:
    """Take the flight off, and return it. On success it is deleted, unless it was edited or belongs to a kept take."""
    flight = flight_of(carrier)
    if not flight:
        return None
    is_edited, name = stamps.is_edited(flight), flight.name
    changes.on_failure(keys.activate, carrier, flight, keys.slot_of(carrier.animation_data))
    _take_off(carrier)
    if flight.is_editable:
        if not flight.users and name.startswith(carrier.name):
            changes.on_failure(setattr, flight, "name", name)
            flight.name = f"{carrier.name} Kept"
        changes.on_success(_settle, flight, _identity(ball), is_edited)
    return flight


def remove(carrier: Any, ball: Any) -> None:
    """`ball` is None if it has been deleted."""
    with Transaction() as changes:
        set_aside(carrier, ball, changes)


def follow_rename(carrier: Any, old_name: str) -> None:
    """A flight that was edited is the user's, and keeps its name."""
    flight = flight_of(carrier)
    if flight and flight.is_editable and flight.name.startswith(old_name) and not stamps.is_edited(flight):
        flight.name = carrier.name
        if slot := keys.first_slot(flight):
            slot.name_display = carrier.name
        stamps.seal(flight, stamps.bake_of(flight))


def keep_strips(carrier: Any) -> None:
    """For a carrier that is about to be deleted: the actions that the user put on its tracks stay in the file."""
    tracks = carrier.animation_data.nla_tracks if carrier.animation_data else ()
    for action in (strip.action for track in tracks for strip in track.strips):
        if action and action.is_editable:
            action.use_fake_user = True


def kept_flight(ball: Any, bakes: set[str]) -> Any:
    """The ball's flight in one of these bakes, if that was kept."""
    kept = (one for one in bpy.data.actions if one.use_fake_user and one.get(nla.FLIGHT) == _identity(ball))
    return next((one for one in kept if stamps.bake_of(one) in bakes), None)


def _take_off(carrier: Any) -> None:
    if animation := carrier.animation_data:
        animation.use_tweak_mode = False
        animation.action = None
        if not (animation.nla_tracks or animation.drivers):
            carrier.animation_data_clear()


def _settle(flight: Any, identity: int, is_edited: bool) -> None:
    muted = (track for obj in bpy.data.objects for track in nla.baked_tracks(obj) if track.mute)
    if is_edited or stamps.bake_of(flight) in map(nla.bake_of, muted):
        flight.use_fake_user, flight[nla.FLIGHT] = True, flight.get(nla.FLIGHT, identity)
    elif not flight.users:
        bpy.data.actions.remove(flight)
    if is_edited:
        notices.tell(f"A ball's flight may hold your edits, so it is kept as the action '{flight.name}'.")


def _identity(ball: Any) -> int:
    if ball is None:
        return 0
    settings = stored(ball, "ava_stimulus")
    return settings.identity if settings else name_key(ball.name)
