"""Bakes the overlays again without touching the characters' keys."""

import math

from bpy.types import Scene

from ...basics.progress import Work, portion
from ..data.members import agents_in
from ..data.spans import played_frames
from ..session import states, takes
from ..session.takes import Piece, footage_of
from . import baking, holder

_SIMULATED = 0.85


def update_overlays(scene: Scene) -> Work[str]:
    """In a scene that is live, this only puts back an overlay object that was deleted."""
    obj = holder.find(scene)
    if states.is_live(scene) and (obj is None or not baking.is_baked(obj.data)):
        holder.ensure(scene)
        return "The overlays are live"
    frames = played_frames(scene)
    pieces = yield from portion(pieces_on_show(scene, frames[-1]), 0, _SIMULATED)
    baking.commit_bake(scene, (yield from portion(baking.draw(scene, pieces), _SIMULATED, 1)))
    return f"Baked the overlays over frames {frames[0]} to {frames[-1]}"


def pieces_on_show(scene: Scene, last_frame: float) -> Work[list[list[Piece]]]:
    """For each agent, the takes that it was baked from or, if it is live, the present one up to that frame."""
    agents = agents_in(scene)
    takes.check_stored(agents)
    pieces = [takes.pieces_of(agent) for agent in agents]
    if all(pieces):
        return pieces
    session = states.session_of(scene)
    yield from session.extend(last_frame + 1)
    keys = session.clock.keys_shown(range(scene.frame_start, math.ceil(last_frame) + 1))
    live = [Piece(footage_of(session), keys[0], keys[-1])]
    return [own or live for own in pieces]
