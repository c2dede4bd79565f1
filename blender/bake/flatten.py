"""One action that holds all of a character's motion, for a game engine: its own animation, the bake and the blinks."""

from collections.abc import Sequence
from typing import Any

from bpy.types import Object, Scene

from ...basics.errors import AvaError
from ...basics.progress import Work
from ..capture.switches import revealed
from ..capture.timeline import frame_kept
from ..data import keys, nla, strips
from ..data.transaction import Transaction
from ..data.visibility import layer_with
from ..rig.armature import names
from ..rig.armature.own_animation import own_curves
from ..rig.lifecycle import baked_groups, is_baked
from ..rig.skin import skins_of
from ..session import takes
from .channels import ChannelReader
from .extent import frames_with_bakes, is_muted
from .keying import Keying, exact_keying


def flatten(scene: Scene, agents: Sequence[Object]) -> Work[str]:
    """Each agent's bake becomes an action that needs no other track. It stays a bake, which Go Live takes off."""
    if not agents:
        raise AvaError("There is no agent to flatten. Make an agent, and bake it.")
    for agent in agents:
        if not is_baked(agent):
            raise AvaError(f"'{agent.name}' is not baked, so there is nothing to flatten. Bake it first.")
        if is_muted(nla.find_track(agent, names.BAKE_TRACK)):
            raise AvaError(f"The bake of '{agent.name}' is muted, and would be left out. Unmute it in the NLA editor.")
    groups, frames = baked_groups(scene, agents), frames_with_bakes(scene, agents)
    with frame_kept(scene), Transaction() as changes:
        readers = {}
        for owner in (owner for group in groups for owner in group):
            strips.leave_tweak_mode(owner, changes)
            if curves := _curves_on(owner):
                nla.check_tracks_play(owner)
                readers[owner] = ChannelReader(owner, curves)
        layer: Any = layer_with(scene, agents)
        layer_name = layer.name
        with revealed(layer, [*agents, *(skin for skins in skins_of(agents, scene) for skin in skins)]):
            for done, frame in enumerate(frames):
                scene.frame_set(frame)
                layer = scene.view_layers[layer_name]
                for reader in readers.values():
                    reader.sample(layer.depsgraph)
                yield done / len(frames)
        # The balls' flights belong to the same bake as before.
        marks = [nla.bake_of(nla.find_track(agent, names.BAKE_TRACK)) for agent in agents]
        pieces = [takes.pieces_of(agent) for agent in agents]
        earlier = nla.set_aside(groups, names.BAKE_TRACK, changes)
        for group, mark, own in zip(groups, marks, pieces, strict=True):
            parts = [readers.get(group[0]) or ChannelReader(group[0], ()), *filter(None, map(readers.get, group[1:]))]
            _write(parts, exact_keying(scene, frames), mark, changes)
            takes.attach(group[0], own)
            for reader in parts:
                nla.note_copy_of(reader.owner, earlier, names.BAKE_TRACK, changes)
    return f"Flattened {len(agents)} agent{'s' * (len(agents) > 1)} over frames {frames[0]} to {frames[-1]}"


def _curves_on(owner: Any) -> list[Any]:
    track = nla.find_track(owner, names.BAKE_TRACK)
    baked = [keys.curves_of(one.action, keys.slot_of(one)) for one in track.strips if one.action] if track else []
    return [curve for curves in (*own_curves(owner), *baked) for curve in curves if _is_motion(curve)]


def _is_motion(curve: Any) -> bool:
    """Keys on the agent's own settings direct the next bake, so this one must not hide them."""
    return not curve.data_path.startswith(("ava.", "ava_"))


def _write(parts: list[ChannelReader], keying: Keying, mark: str, changes: Transaction) -> None:
    """Before Blender 4.4, an action cannot hold both bones and shape keys, so each owner gets one."""
    action, placed = None, []
    for reader in parts:
        if action is None or not keys.HAS_SLOTS:
            action = keys.new_action(names.bake_name(reader.owner), changes)
        slot = keys.add_slot(action, reader.owner)
        keys.add_curves(action, slot, (curve for channel in reader.channels() for curve in keying.curves(channel)))
        placed.append((reader.owner, action, slot))
    for owner, action, slot in placed:
        nla.put_on_track(owner, action, slot, names.BAKE_TRACK, mark, changes)
