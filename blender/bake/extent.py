"""What an agent's bake covers, and whether it plays."""

import math
from collections.abc import Sequence
from typing import Any

from bpy.types import Object, Scene

from ..data import nla
from ..data.clock import SceneClock
from ..data.spans import played_frames
from ..rig.armature import names
from ..rig.lifecycle import baked_data
from ..session import takes

# A key within this many frames of a whole one lies on it.
_ON_FRAME = 1e-3


def frames_with_bakes(scene: Scene, agents: Sequence[Object]) -> range:
    """The frames that play, and all that the agents' bakes cover outside them."""
    clock, played = SceneClock.of(scene), played_frames(scene)
    tracks = filter(None, (nla.find_track(owner, names.BAKE_TRACK) for owner in baked_data(scene, agents)))
    keys = [key for track in tracks for strip in track.strips for key in (strip.frame_start, strip.frame_end)]
    # A bake has no keys where nothing moves any more.
    pieces = [piece for agent in agents for piece in takes.pieces_of(agent)]
    shown = clock.keys_shown(played)
    keys += [key for one in pieces for key in (one.first, one.last) if not shown[0] <= key <= shown[-1]]
    frames = [played[0], played[-1], *map(clock.frame_of_key, keys)]
    first, last = min(frames), max(frames)
    return range(math.floor(first + _ON_FRAME), math.ceil(last - _ON_FRAME) + 1)


def is_muted(track: Any) -> bool:
    return track.mute or any(strip.mute for strip in track.strips)
