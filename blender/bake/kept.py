"""Kept takes: bakes that were muted instead of deleted, and can be brought back."""

from typing import Any

from bpy.types import Object, Scene

from ...basics.errors import AvaError
from .. import overlays, props
from ..data import edits, nla, stamps
from ..data.members import agents_in, is_agent, stimuli_in
from ..data.migration import upgrade
from ..data.transaction import Transaction
from ..rig.armature import names
from ..rig.lifecycle import baked_groups, unrig
from ..session import takes
from ..session.renamed import hand_over_renamed
from . import recolouring


def kept_takes(scene: Scene) -> list[str]:
    return sorted({track.name for agent in agents_in(scene) for track in nla.kept_tracks(agent, names.BAKE_TRACK)})


def bring_back(scene: Scene, take: str) -> None:
    """Make a copy of the take the bake of all that took part in it. The take itself stays."""
    upgrade([scene, *agents_in(scene)])
    tracks = (track for agent in agents_in(scene) for track in nla.kept_tracks(agent, names.BAKE_TRACK))
    bakes = {nla.bake_of(track) for track in tracks if track.name == take}
    if not bakes:
        choices = ", ".join(f"'{name}'" for name in kept_takes(scene))
        remedy = f"Choose one of: {choices}." if choices else "If its character is no longer an agent, make it one."
        raise AvaError(f"No agent has a kept take called '{take}'. {remedy}")
    agents = [one for one in agents_in(scene) if _part_of(one, take, bakes)]
    for agent in agents:
        nla.check_tracks_play(agent)
    edits.outdate()
    mark = stamps.new_bake()
    with edits.ignored(), Transaction() as changes:
        hand_over_renamed(scene)
        playing = {one: nla.bake_of(track) for one in agents_in(scene) if (track := _bake_track(one))}
        staying = {bake for agent, bake in playing.items() if agent not in agents}
        groups = baked_groups(scene, agents)
        earlier = nla.set_aside(groups, names.BAKE_TRACK, changes)
        # Should a later step fail, the next frame change rigs them again.
        unrig(scene, agents)
        for owner in (owner for group in groups for owner in group):
            if track := _part_of(owner, take, bakes, earlier):
                nla.play_again(owner, track, names.BAKE_TRACK, mark, changes)
        for paint in recolouring.paints_of(stimuli_in(scene)):
            earlier = nla.set_aside([[paint]], recolouring.TRACK, changes)
            if track := _part_of(paint, take, bakes, earlier):
                nla.play_again(paint, track, recolouring.TRACK, mark, changes)
        props.bring_back(scene, bakes, set(playing.values()) - staying, mark, changes)
        changes.on_success(takes.drop_unused)
        changes.on_success(overlays.redraw, scene)


def _bake_track(agent: Any) -> Any:
    return nla.find_track(agent, names.BAKE_TRACK)


def _part_of(owner: Any, take: str, bakes: set[str], set_aside: str = "") -> Any:
    """Its track of the take, or None. The user may have renamed the take on one agent alone."""
    tracks = [one for one in nla.kept_tracks(owner, names.BAKE_TRACK) if one.name != set_aside]
    parts = [one for one in tracks if nla.bake_of(one) in bakes]
    # The first release marked no bake, so only the name joins the agents of its takes.
    marked = [one for one in parts if nla.bake_of(one) or not (isinstance(owner, Object) and is_agent(owner))]
    return next((one for one in parts if one.name == take), marked[-1] if marked else None)
