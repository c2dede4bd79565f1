"""A bake whose track the user has renamed is theirs from then on, with its blinks and its ball."""

from typing import Any

from bpy.types import Scene

from .. import props
from ..data import nla
from ..data.members import agents_in
from ..rig.armature import names
from ..rig.lifecycle import baked_groups, is_baked


def hand_over_renamed(scene: Scene) -> None:
    """Call it before anything replaces a bake or rigs an agent, since the other parts still look like ours."""
    agents = agents_in(scene)
    renamed = [one for one in agents if nla.baked_tracks(one) and not is_baked(one) and not _has_been_rigged(one)]
    if not renamed:
        return
    ours = {nla.bake_of(track) for one in agents if (track := nla.find_track(one, names.BAKE_TRACK))}
    for agent, *shape_keys in baked_groups(scene, renamed):
        track = nla.baked_tracks(agent)[0]
        bake, parts = nla.bake_of(track), [(agent, track)]
        for shapes in shape_keys:
            if (blinks := nla.find_track(shapes, names.BAKE_TRACK)) and nla.bake_of(blinks) == bake:
                blinks.name, blinks.mute = track.name, track.mute
                parts.append((shapes, blinks))
        if track.mute:
            for owner, muted in parts:
                nla.uncover(owner, muted)
        else:
            # While other agents still play the same bake, a ball that this one never touched stays with them.
            props.hand_over(scene, bake, agent if bake in ours else None)


def _has_been_rigged(agent: Any) -> bool:
    holders = (agent, *(agent.pose.bones if agent.pose else ()))
    return any(one.name.startswith(names.CONSTRAINTS) for holder in holders for one in holder.constraints)
