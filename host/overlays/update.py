"""Bakes the overlays again without touching the characters' keys."""

from bpy.types import Scene

from ...basics.progress import Work, portion
from ..data.spans import played_frames
from ..session import states
from . import baking, holder

_SIMULATED = 0.85


def update_overlays(scene: Scene) -> Work[str]:
    """In a scene that is live, this only puts back an overlay object that was deleted."""
    obj = holder.find(scene)
    if states.is_live(scene) and (obj is None or not baking.is_baked(obj.data)):
        holder.ensure(scene)
        return "The overlays are live"
    session, frames = states.session_of(scene), played_frames(scene)
    yield from portion(session.extend(frames[-1]), 0, _SIMULATED)
    prepared = yield from portion(baking.prepare_bake(session, frames), _SIMULATED, 1)
    baking.commit_bake(scene, prepared)
    return f"Baked the overlays over frames {frames[0]} to {frames[-1]}"
