"""Kept takes: bakes that were muted instead of deleted, and can be brought back."""

from typing import Any

from bpy.types import Scene

from ...basics.errors import AvaError
from .. import football, overlays
from ..data import edits, nla, stamps
from ..data.members import agents_in
from ..data.transaction import Transaction
from ..rig import names
from ..rig.lifecycle import baked_groups, unrig
from .renamed import hand_over_renamed


def kept_takes(scene: Scene) -> list[str]:
    return sorted({track.name for agent in agents_in(scene) for track in _kept_tracks(agent)})


def bring_back(scene: Scene, take: str) -> None:
    """Make a copy of the take the bake of the agents that have it. The take itself stays."""
    agents = [one for one in agents_in(scene) if take in (track.name for track in _kept_tracks(one))]
    if not agents:
        choices = ", ".join(f"'{name}'" for name in kept_takes(scene))
        remedy = f"Choose one of: {choices}." if choices else "If its character is no longer an agent, make it one."
        raise AvaError(f"No agent has a kept take called '{take}'. {remedy}")
    for agent in agents:
        nla.check_tracks_play(agent)
    edits.outdate()
    mark = stamps.new_bake()
    with edits.ignored(), Transaction() as changes:
        hand_over_renamed(scene)
        groups = baked_groups(scene, agents)
        bakes = [nla.bake_of(nla.find_track(agent, take)) for agent in agents]
        nla.set_aside(groups, names.BAKE_TRACK, changes)
        # Should a later step fail, the next frame change rigs them again.
        unrig(scene, agents)
        for group, bake in zip(groups, bakes, strict=True):
            for owner in group:
                parts = [track for track in _kept_tracks(owner) if nla.bake_of(track) == bake]
                # The user may have renamed the take on the agent alone.
                for track in [one for one in parts if one.name == take][:1] or parts[:1]:
                    nla.play_again(owner, track, names.BAKE_TRACK, mark, changes)
        football.bring_back(scene, set(bakes), mark, changes)
        changes.on_success(overlays.drop_unused)
        changes.on_success(overlays.redraw, scene)


def _kept_tracks(owner: Any) -> list[Any]:
    return [track for track in nla.baked_tracks(owner) if track.mute and track.name != names.BAKE_TRACK]
