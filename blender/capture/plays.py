"""How far the user's strips and keyed constraints play on each part of each agent, frame by frame."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from bpy.types import Constraint, Depsgraph, Scene

from ...basics.arrays import Bools, Floats
from ...motion.body.parts import PART_OF_JOINT, Part
from ...motion.clips.clip import Clip
from ...motion.clips.layers import Layer
from ...motion.requests.plays import Plays
from ..data import nla
from ..data.members import actions_of, clips_of
from ..data.strip_timing import Address, action_frame_of, addresses_in, may_fade, strip_at, strips_on
from ..data.units import frames_per_second, metres_per_unit
from ..rig import RigBatch
from ..rig.armature.mechanism import aims_of
from ..rig.armature.names import BAKE_TRACK
from ..rig.ownership import owned_in
from ..rig.plan import Plan
from .clips import clip_of, moves_object
from .gaits import walks_in_place

_CUT_INFLUENCE = 0.45  # An influence that changes by more from one frame to the next is a cut.
_PLACING = ("IK", "CHILD_OF", "COPY_LOCATION", "COPY_TRANSFORMS", "ARMATURE")


@dataclass(frozen=True)
class _Source:
    """With neither an address nor a path, it is the active action."""

    parts: Bools  # (PARTS,)
    address: Address = ()  # Of a strip.
    path: str = ""  # Of a constraint.
    is_tie: bool = False
    is_a_gait: bool = False  # It walks on the spot, or is one of the clips that the agent stands and walks by.
    clip: Clip | None = None  # Of a strip that fades.


class PlaysReader:
    def __init__(self, rigs: RigBatch) -> None:
        self._rigs = rigs
        rigged = enumerate(zip(rigs.objects, rigs.plans, strict=True))
        self._timelines = {row: _Timeline(rigs.scene, obj, plan) for row, (obj, plan) in rigged if plan.drive.timed}
        self._is_needed = bool(self._timelines) or any(map(actions_of, rigs.objects))

    def read(self, frame: int, depsgraph: Depsgraph) -> Plays | None:
        """Of each frame in turn."""
        if not self._is_needed:
            return None
        plays = Plays.nothing(*self._rigs.read_rest(depsgraph))
        fades = [
            fade for row, timeline in self._timelines.items() for fade in timeline.read(frame, depsgraph, plays, row)
        ]
        return replace(plays, fades=tuple(fades))


class _Timeline:
    """Of one agent."""

    def __init__(self, scene: Scene, obj: Any, plan: Plan) -> None:
        self._obj, self._sources = obj, _sources_of(scene, obj, plan)
        self._parts = np.array([source.parts for source in self._sources]).reshape(-1, len(Part))
        self._is_tie, self._is_a_gait = (
            np.array([getattr(one, name) for one in self._sources], bool) for name in ("is_tie", "is_a_gait")
        )
        self._last: tuple[Floats, Bools] | None = None  # Each one's influence, and whether it had begun.
        self._strip, self._latest = 1, -1

    def read(self, frame: int, depsgraph: Depsgraph, plays: Plays, row: int) -> list[Layer]:
        """Fills in that row, and returns its `Plays.fades`."""
        influence, side = self._influences(frame, depsgraph)
        has_begun, on_parts = (influence > 0) & (side >= 0), influence[:, None] * self._parts
        plays.weight[row] = plays.played[row] = 1 - (1 - on_parts).prod(axis=0)
        plays.played_once_sent[row] = 1 - (1 - on_parts[~self._is_a_gait]).prod(axis=0)
        plays.is_tied[row] = (on_parts[self._is_tie] > 0).any(axis=0)
        if self._last:
            before, had_begun = self._last
            plays.is_cut[row] = self._parts[np.abs(influence - before) > _CUT_INFLUENCE].any(axis=0)
            begins = (has_begun & ~had_begun) | ((influence > 0) & (before == 0))
            for at in np.flatnonzero(begins & self._parts[:, Part.LEGS] & ~self._is_a_gait)[:1].tolist():
                self._strip, self._latest = self._strip + 1, at
        plays.strip[row] = self._strip
        plays.strip_runs[row] = self._latest >= 0 and has_begun[self._latest] and not side[self._latest]
        self._last = influence, has_begun
        return [
            Layer(row, source.clip, self._pose_number(source.address, source.clip, frame), weight[PART_OF_JOINT])
            for source, weight in zip(self._sources[::-1], on_parts[::-1], strict=True)
            if source.clip
        ]

    def _pose_number(self, address: Address, clip: Clip, frame: int) -> float:
        strip = strip_at(self._obj.animation_data, address)
        first, last = strip.action.frame_range
        return (action_frame_of(strip, frame) - first) * (len(clip) - 1) / (last - first) if last > first else 0.0

    def _influences(self, frame: int, depsgraph: Depsgraph) -> tuple[Floats, Floats]:
        """Of each source, with its `Playing.side`."""
        animation, found = self._obj.animation_data, np.zeros((2, len(self._sources)))
        playing = {one.address: one for one in (strips_on(animation, frame) if animation else ())}
        for at, source in enumerate(self._sources):
            if source.path:
                constraint = self._obj.evaluated_get(depsgraph).path_resolve(source.path)
                found[0, at] = constraint.influence * (not constraint.mute)
            elif not source.address:
                found[0, at] = 1.0
            elif strip := playing.get(source.address):
                found[:, at] = strip.influence, strip.side
        return found[0], found[1]


def _sources_of(scene: Scene, obj: Any, plan: Plan) -> list[_Source]:
    """From the topmost down."""
    with nla.track_muted([obj], BAKE_TRACK):
        owned = owned_in(obj, plan.fit, judges=False)
    addresses, sources = addresses_in(obj.animation_data) if obj.animation_data else {}, []
    fps, unit = frames_per_second(scene), metres_per_unit(scene)
    walks, chosen = walks_in_place(obj, plan.fit, fps, unit), {one.action for one in clips_of(obj)}
    for claim in owned.claims:
        player, parts = claim.player, np.isin(list(Part), list(owned.parts_of(claim).intersection(plan.drive.timed)))
        if player is None or not parts.any():
            continue
        if isinstance(player, Constraint):
            is_tie = player.type in _PLACING and any(target != obj for target, _ in aims_of(player))
            sources.append(_Source(parts, path=player.path_from_id(), is_tie=is_tie))
        else:
            address, clip = addresses.get(player, ()), None
            if address and may_fade(player) and not moves_object(player.action, obj):
                clip = clip_of(player.action, obj, plan.fit, fps, unit)
            sources.append(_Source(parts, address, is_a_gait=player in walks or player.action in chosen, clip=clip))
    return sources
