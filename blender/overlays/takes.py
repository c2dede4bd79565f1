"""The take behind a bake. The baked actions point to it, so it is kept, copied and dropped along with their keys."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from hashlib import sha1
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Object

from ...basics.errors import AvaError
from ...presentation.replay.facts import Facts
from ...presentation.replay.footage import Footage
from ...presentation.replay.stored import StoredTake
from ...simulation import limits
from ..data import nla, notices
from ..data.transaction import Transaction
from ..rig.names import BAKE_TRACK
from . import holder

if TYPE_CHECKING:
    from ..session.session import Session

# On an action: the pieces of takes that it was baked from, later ones over earlier ones.
_PIECES = "ava_takes"
# On the mesh, without geometry, that carries a take.
_NAME, _DATA = "AVA Take", "take"


@dataclass(frozen=True)
class Piece:
    """The key frames over which an agent is as it was in some footage."""

    footage: Footage
    first: float = -math.inf
    last: float = math.inf
    carrier: Any = field(default=None, compare=False)

    def covers(self, key: float) -> bool:
        return self.first - 1 < key < self.last + 1


def footage_of(session: "Session") -> Footage:
    return Footage(session.take, Facts.of(session.take), session.clock.first_key, session.unit)


def pieces_of(agent: Any) -> list[Piece]:
    """None for an agent that is live, or was baked without its take."""
    track = nla.find_track(agent, BAKE_TRACK)
    noted = nla.baked_strips(track)[0].action.get(_PIECES, ()) if track else ()
    pieces = [
        Piece(_footage_in(one["carrier"]), one["first"], one["last"], one["carrier"]) for one in noted if one["carrier"]
    ]
    # A copy of a character has its keys, but was not in its take.
    return [piece for piece in pieces if agent.ava.identity in piece.footage.facts.identity]


def check_stored(agents: Sequence[Object]) -> None:
    """Raise AvaError if one of them is baked without its take. Another take might not agree with its keys."""
    for agent in agents:
        if nla.find_track(agent, BAKE_TRACK) and not pieces_of(agent):
            raise AvaError(
                f"The bake of '{agent.name}' does not hold what it perceived: it is from an earlier version, "
                "from another character, or was too large. Bake again."
            )


def store(session: "Session", changes: Transaction) -> Piece:
    """The session's take, put in the file. It stays there for as long as some action has it."""
    take = session.take
    if limits.take_size(*take.setup.shape, len(take.records), 0) > limits.LARGEST_STORED_TAKE:
        message = "The take is too large to keep in the file, so the baked overlays cannot be drawn again"
        changes.on_success(notices.tell, f"{message}. Bake fewer frames or agents if you need that.")
        return Piece(footage_of(session))
    stored = StoredTake.of(take)
    carrier = holder.marked(bpy.data.meshes.new(_NAME))
    changes.on_failure(bpy.data.meshes.remove, carrier)
    carrier[_DATA] = data = stored.to_bytes()
    footage = Footage(stored, stored.facts, session.clock.first_key, session.unit, sha1(data).hexdigest())
    carrier["first_key"], carrier["unit"], carrier["digest"] = footage.first_key, footage.unit, footage.digest
    return Piece(footage, carrier=carrier)


def laid_over(earlier: Sequence[Piece], piece: Piece, keys: range) -> list[Piece]:
    showing = [one for one in earlier if one.first < keys[0] or one.last > keys[-1]]
    return [*showing, replace(piece, first=keys[0], last=keys[-1])]


def attach(agent: Object, pieces: Sequence[Piece]) -> None:
    """To the action of its bake, which must be new."""
    noted = [{"carrier": one.carrier, "first": one.first, "last": one.last} for one in pieces if one.carrier]
    if noted and (track := nla.find_track(agent, BAKE_TRACK)):
        nla.baked_strips(track)[0].action[_PIECES] = noted


def drop_unused() -> None:
    carriers = [mesh for mesh in bpy.data.meshes if holder.is_overlay(mesh) and mesh.get("unit")]
    bpy.data.batch_remove([mesh for mesh in carriers if not mesh.users])


@dataclass(frozen=True)
class _Label:
    """All that tells one stored take from another, without reading it."""

    digest: str
    first_key: int
    unit: float
    carrier: Any = field(compare=False)


def _footage_in(carrier: Any) -> Footage:
    return _read(_Label(carrier["digest"], carrier["first_key"], carrier["unit"], carrier))


@lru_cache(maxsize=8)
def _read(label: _Label) -> Footage:
    take = StoredTake.from_bytes(label.carrier[_DATA])
    return Footage(take, take.facts, label.first_key, label.unit, label.digest)
