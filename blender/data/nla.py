"""Our NLA tracks, which play baked actions over the user's own animation, and give way without losing an edit.

A track is ours while it holds a stamped action and has the name that we gave it. Under any other name it is the
user's, and if it is also muted, it is a kept take.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

import bpy
from bpy.types import ID, Object

from ...basics.errors import AvaError
from . import keys, notices, stamps, strips
from .other_add_ons import is_alive
from .transaction import Transaction

_OWN_ACTION = "Own action under "
_KEPT = "Kept Bake"
# On the action of a ball's flight, which is a part of a bake that lies on no track: the ball's identity.
FLIGHT = "ava_flight"


def check_tracks_play(owner: Any) -> None:
    """Raise AvaError if a new track on `owner` would be silent, or could not be kept."""
    animation = owner.animation_data
    if owner.library:
        raise AvaError(f'"{owner.name}" is linked and cannot be keyed. Make a library override of it.')
    if animation and not animation.use_nla:
        raise AvaError(f'The NLA stack of "{owner.name}" is switched off. Switch it on in the NLA editor.')
    if animation and any(track.is_solo for track in animation.nla_tracks):
        raise AvaError(f'An NLA track of "{owner.name}" plays solo. Clear its star in the NLA editor.')


def baked_strips(track: Any) -> list[Any]:
    """Those of a track or a meta strip that play a baked action."""
    inner = [one for strip in track.strips for one in baked_strips(strip)]
    return [strip for strip in track.strips if stamps.is_baked(strip.action)] + inner


def baked_tracks(owner: Any) -> list[Any]:
    """Ours or not, from the top down."""
    tracks = owner.animation_data.nla_tracks if owner.animation_data else ()
    return [track for track in reversed(tracks) if baked_strips(track)]


def find_track(owner: Any, track_name: str) -> Any:
    """The track that `put_on_track` made, or None."""
    return next((track for track in baked_tracks(owner) if track.name == track_name), None)


def kept_tracks(owner: Any, track_name: str) -> list[Any]:
    """The owner's parts of kept takes, from the top down."""
    return [track for track in baked_tracks(owner) if track.mute and track.name != track_name]


def bake_of(track: Any) -> str:
    return stamps.bake_of(baked_strips(track)[0].action)


def put_on_track(owner: Any, action: Any, slot: Any, track_name: str, bake: str, changes: Transaction) -> None:
    """Play `action` over all of the owner's own animation. An earlier track must have been `set_aside`."""
    with _new_track(owner, track_name, bake, changes) as track:
        strips.add_strip(track, action, slot)


def play_again(owner: Any, kept: Any, track_name: str, bake: str, changes: Transaction) -> None:
    """As `put_on_track`, with a copy of a kept take. Python cannot move the take's own track to the top."""
    with _new_track(owner, track_name, bake, changes) as track:
        for source in (strip for strip in kept.strips if strip.action):
            action = keys.copy_of(source.action, keys.slot_of(source), f"{owner.name} {track_name}", changes)
            strip = strips.add_strip(track, action, keys.first_slot(action))
            for name in stamps.STRIP_SETTINGS:
                setattr(strip, name, getattr(source, name))
            if source.use_animated_influence:
                strip.influence, strip.use_animated_influence = source.influence, True
    note_copy_of(owner, kept.name, track_name, changes)


def note_copy_of(owner: Any, take: str, track_name: str, changes: Transaction) -> None:
    """Our track holds keys of that take. If they are edits, it is kept too, should the user delete the take."""

    def note(inherited: str | None) -> None:
        kept = find_track(owner, take)
        if (source := bake_of(kept) if kept else inherited) is not None:
            for strip in find_track(owner, track_name).strips:
                strip.action[stamps.SOURCE] = source

    if earlier := find_track(owner, take):
        changes.on_success(note, baked_strips(earlier)[0].action.get(stamps.SOURCE))


def set_aside(groups: Sequence[Sequence[Any]], track_name: str, changes: Transaction) -> str:
    """Silence our tracks, and return the name that they now have. On success they are deleted, or kept as takes.

    A group is an agent and the shape keys of its skins. If any part of a bake may have been edited, all of it is kept.
    A part that stayed on when the rest of its bake was kept joins that take now.
    """
    owners = [owner for group in groups for owner in group]
    taken = {track.name for obj in (*bpy.data.objects, *owners) for track in _tracks(obj)}
    take = next(name for number in count(1) if (name := f"{_KEPT} {number}") not in taken)
    for owner in owners:
        if find_track(owner, track_name) or strips.topmost(owner, _OWN_ACTION + track_name):
            strips.leave_tweak_mode(owner, changes)
    flights = [
        action for action in bpy.data.actions if action.get(FLIGHT) is not None and action.users > action.use_fake_user
    ]
    edited_flights = {stamps.bake_of(action) for action in flights if stamps.is_edited(action)}
    # Agents can share an action, so all are judged before one is renamed.
    edited = [
        {
            bake_of(track)
            for owner in group
            for track in _named(owner, track_name)
            if _is_edited(track) or _is_last_copy(owner, track) or bake_of(track) in edited_flights
        }
        for group in groups
    ]
    bakes = set[str]().union(*edited)
    kept = [
        bool(own) or any(bake_of(track) in bakes for owner in group for track in _named(owner, track_name))
        for group, own in zip(groups, edited, strict=True)
    ]
    changes.on_failure(_rebuild_relations, owners)
    for owner in owners:
        _silence(owner, track_name, take, changes)
    changes.on_success(_settle_all, groups, kept, track_name, take)
    if names := [group[0].name for group, own in zip(groups, edited, strict=True) if own]:
        whose = f"'{names[0]}'" + f" and {len(names) - 1} more" * (len(names) > 1)
        message = f"The bake of {whose} may hold your edits, so it is kept, muted, as the take '{take}'"
        changes.on_success(notices.tell, f"{message}. The Bake panel brings it back.")
    return take


def remove_tracks(groups: Sequence[Sequence[Any]], track_name: str) -> None:
    """Undo `put_on_track`, if it was done: the track, its action, and the values that it left behind."""
    with Transaction() as changes:
        set_aside(groups, track_name, changes)


@contextmanager
def track_muted(owners: Iterable[ID], track_name: str) -> Iterator[None]:
    """Within this, the owners play only their own animation, and unkeyed channels have their own values."""
    found = [(owner, track) for owner in owners if (track := find_track(owner, track_name))]
    playing = [owner for owner, track in found if not track.mute]
    try:
        # A track that the user has muted has left its last values behind too.
        for owner, track in found:
            track.mute = True
            uncover(owner, track)
        yield
    finally:
        for owner in playing:
            find_track(owner, track_name).mute = False
        _rebuild_relations(playing)


def uncover(owner: Any, track: Any) -> None:
    """Put back the values that the track has overwritten."""
    for strip in baked_strips(track):
        stamps.uncover(owner, strip.action, keys.slot_of(strip))
    owner.update_tag()


@contextmanager
def _new_track(owner: Any, track_name: str, bake: str, changes: Transaction) -> Iterator[Any]:
    """The strips that it is given meanwhile are stamped."""
    check_tracks_play(owner)
    earlier = _notes(owner)
    notes = {"animated": earlier.get("animated", owner.animation_data is not None), "own": earlier.get("own")}
    if owner.animation_data is None:
        owner.animation_data_create()
        changes.on_failure(owner.animation_data_clear)
    strips.leave_tweak_mode(owner, changes)
    # An active action would override every track.
    if owner.animation_data.action:
        strips.push_down(owner, _OWN_ACTION + track_name, changes)
        notes["own"] = strips.span_of(owner.animation_data.nla_tracks[-1])
    track = strips.add_track(owner.animation_data, track_name)
    changes.on_failure(_take_off, owner, track_name)
    yield track
    for strip in track.strips:
        stamps.cover(owner, strip.action, keys.slot_of(strip), notes)
        stamps.seal(strip.action, bake, track.strips, keys.slot_of(strip))


def _take_off(owner: Any, track_name: str) -> None:
    uncover(owner, strips.topmost(owner, track_name))
    strips.remove_topmost(owner, track_name)


def _silence(owner: Any, track_name: str, take: str, changes: Transaction) -> None:
    for track in _named(owner, track_name):
        changes.on_failure(_reinstate, owner, _tracks(owner).index(track), track_name, track.mute)
        track.name, track.mute = take, True
        uncover(owner, track)
        for action in {strip.action for strip in baked_strips(track)}:
            # The new bake needs the name. One that the user chose stays, as does that of an action with other users.
            if action.is_editable and action.users == 1 and track_name in action.name:
                changes.on_failure(setattr, action, "name", action.name)
                action.name = action.name.replace(track_name, take)


def _reinstate(owner: Any, place: int, track_name: str, mute: bool) -> None:
    track = owner.animation_data.nla_tracks[place]
    track.name, track.mute = track_name, mute


def _settle_all(groups: Sequence[Sequence[Any]], kept: Sequence[bool], track_name: str, take: str) -> None:
    others = (track for obj in bpy.data.objects for track in kept_tracks(obj, track_name) if track.name != take)
    # The first release marked no bake.
    takes = {bake_of(track): track.name for track in others if bake_of(track)}
    for group, is_kept in zip(groups, kept, strict=True):
        for owner in group:
            held = {bake_of(track) for track in kept_tracks(owner, track_name) if track.name != take}
            for track in () if is_kept else _named(owner, take):
                if bake_of(track) in takes.keys() - held:
                    track.name = takes[bake_of(track)]
            _settle(owner, track_name, take, is_kept)


def _settle(owner: Any, track_name: str, take: str, is_kept: bool) -> None:
    """Delete what was set aside, unless it is kept, and give the own action back if no new bake lies over it."""
    animation = owner.animation_data
    if animation is None:
        return
    notes = _notes(owner)
    # A track whose strip the user has deleted would hide a new one of its name.
    emptied = [track for track in animation.nla_tracks if track.name == track_name and not track.strips]
    for track in emptied + ([] if is_kept else _named(owner, take)):
        actions = {strip.action for strip in track.strips}
        animation.nla_tracks.remove(track)
        for action in (one for one in actions if not one.users):
            bpy.data.actions.remove(action)
    if not find_track(owner, track_name):
        strips.lift(owner, _OWN_ACTION + track_name, notes.get("own"))
    if not (notes.get("animated", True) or animation.action or animation.nla_tracks or animation.drivers):
        owner.animation_data_clear()
    owner.update_tag()


def _tracks(owner: Any) -> list[Any]:
    return list(owner.animation_data.nla_tracks) if owner.animation_data else []


def _named(owner: Any, name: str) -> list[Any]:
    return [track for track in baked_tracks(owner) if track.name == name]


def _notes(owner: Any) -> dict[str, Any]:
    """Of the latest bake."""
    latest = [strip for track in baked_tracks(owner)[:1] for strip in baked_strips(track)]
    return stamps.notes_of(latest[0].action, keys.slot_of(latest[0])) if latest else {}


def _is_edited(track: Any) -> bool:
    return any(
        not stamps.is_baked(strip.action) or stamps.is_edited(strip.action, track.strips, keys.slot_of(strip))
        for strip in track.strips
    )


def _is_last_copy(owner: Any, track: Any) -> bool:
    source = baked_strips(track)[0].action.get(stamps.SOURCE)
    return source is not None and source not in (bake_of(other) for other in baked_tracks(owner) if other != track)


def _rebuild_relations(owners: Sequence[Any]) -> None:
    """Relations that were built while a track was muted lack it. Setting this asks for new ones."""
    if obj := next((owner for owner in owners if is_alive(owner) and isinstance(owner, Object)), None):
        obj.hide_viewport = obj.hide_viewport
