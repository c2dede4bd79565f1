"""The take behind a bake. The baked actions point to it, so it is kept, copied and dropped along with their keys."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from hashlib import sha1
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...basics.errors import AvaError
from ...basics.noise import name_key
from ...presentation.replay.facts import Facts
from ...presentation.replay.footage import Footage
from ...presentation.replay.stored import StoredTake
from ...simulation import limits
from ..data import nla, notices
from ..data.games import game
from ..data.marks import is_overlay, marked
from ..data.members import agents_in, stimuli_in
from ..data.transaction import Transaction
from ..direction.misses import Miss, misses_in
from ..rig.armature.names import BAKE_TRACK
from .session import Session

# On an action: the pieces of takes that it was baked from, later ones over earlier ones.
_PIECES = "ava_takes"
# A carrier is a mesh without geometry that holds a take.
_CARRIER_NAME = "AVA Take"
_TAKE_PROPERTY = "take"
_MISSES_PROPERTY = "misses"


@dataclass(frozen=True)
class Piece:
    """The key frames over which an agent is as it was in some footage."""

    footage: Footage
    first: float = -math.inf
    last: float = math.inf
    carrier: Any = field(default=None, compare=False)

    def covers(self, key: float) -> bool:
        return self.first - 1 < key < self.last + 1


def footage_of(session: Session) -> Footage:
    return Footage(session.take, Facts.of(session.take), session.clock.first_key, session.unit)


def pieces_of(agent: Any) -> list[Piece]:
    """None for an agent that is live, was baked without its take, or whose take is damaged."""
    try:
        pieces = _pieces_noted(agent)
    except _DamagedError:
        return []
    # A copy of a character has its keys, but was not in its take.
    return [piece for piece in pieces if agent.ava.identity in piece.footage.facts.identity]


def piece_at(pieces: Sequence[Piece], key: float) -> Piece | None:
    """The one that plays on that key frame."""
    return next((piece for piece in reversed(pieces) if piece.covers(key)), None)


def misses_of(agent: Any, piece: Piece) -> list[Miss]:
    """Those of its beats that did not land in a stored take. Format 2 did not note them."""
    rows = json.loads(piece.carrier.get(_MISSES_PROPERTY, "[]"))
    return [Miss(agent, *row) for identity, *row in rows if identity == agent.ava.identity]


def check_undamaged(agents: Sequence[Object]) -> None:
    for agent in agents:
        try:
            _pieces_noted(agent)
        except _DamagedError:
            message = f"The take that is stored with the bake of '{agent.name}' is damaged. Bake again, all frames."
            raise AvaError(message) from None


def check_stored(agents: Sequence[Object]) -> None:
    """Raise AvaError if one of them is baked without its take. Another take might not agree with its keys."""
    check_undamaged(agents)
    for agent in agents:
        if nla.find_track(agent, BAKE_TRACK) and not pieces_of(agent):
            raise AvaError(
                f"The bake of '{agent.name}' does not hold what it perceived: it is from an earlier version, "
                "from another character, or was too large. Bake again, or go live."
            )


class Cast:
    """The objects of a scene that a take knows by their identities. One that has gone is None."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._agents = _by_identity(agents_in(scene), "ava")
        self._stimuli = _by_identity(stimuli_in(scene), "ava_stimulus")

    def agent(self, facts: Facts, row: int) -> Any:
        return self._find(self._agents, int(facts.identity[row])) if row >= 0 else None

    def stimulus(self, facts: Facts, row: int) -> Any:
        return self._find(self._stimuli, int(facts.stimulus_identity[row])) if row >= 0 else None

    def named(self, facts: Facts) -> Facts:
        """With the names that they have now."""
        agents = (getattr(self.agent(facts, row), "name", name) for row, name in enumerate(facts.names))
        stimuli = (getattr(self.stimulus(facts, row), "name", name) for row, name in enumerate(facts.stimulus_names))
        return replace(facts, names=np.array(list(agents)), stimulus_names=np.array(list(stimuli)))

    def _find(self, members: dict[int, Object], identity: int) -> Any:
        return members.get(identity) or self._former_members.get(identity)

    @cached_property
    def _former_members(self) -> dict[int, Object]:
        """One that no longer takes part had the identity of its name, unless it has been renamed."""
        return {name_key(obj.name): obj for obj in self._scene.objects}


def _by_identity(objects: Sequence[Object], group: str) -> dict[int, Object]:
    """Until the next take a duplicate has its original's, which was made from the original's name."""
    found: dict[int, Object] = {}
    for obj in objects:
        if (identity := getattr(obj, group).identity) not in found or name_key(obj.name) == identity:
            found[identity] = obj
    return found


def store(session: Session, changes: Transaction) -> Piece:
    """The session's take, put in the file. It stays there for as long as some action has it."""
    take = session.take
    if limits.take_size(*take.setup.shape, len(take.records), 0) > limits.LARGEST_STORED_TAKE:
        message = "The take is too large to keep in the file, so the baked overlays cannot be drawn again"
        changes.on_success(notices.tell, f"{message}. Bake fewer frames or agents if you need that.")
        return Piece(footage_of(session))
    stored = StoredTake.of(take, game().report_of)
    stored = replace(stored, facts=stored.facts.nameless())
    carrier = marked(bpy.data.meshes.new(_CARRIER_NAME))
    changes.on_failure(bpy.data.meshes.remove, carrier)
    carrier[_TAKE_PROPERTY] = data = stored.to_bytes()
    footage = Footage(stored, stored.facts, session.clock.first_key, session.unit, sha1(data).hexdigest())
    carrier["first_key"], carrier["unit"], carrier["digest"] = footage.first_key, footage.unit, footage.digest
    misses: list[Any] = list(misses_in(session.scene, session.agents, take))
    carrier[_MISSES_PROPERTY] = json.dumps([[miss.agent.ava.identity, *miss[1:]] for miss in misses])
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
    carriers = [mesh for mesh in bpy.data.meshes if is_overlay(mesh) and mesh.get("unit")]
    bpy.data.batch_remove([mesh for mesh in carriers if not mesh.users])


@dataclass(frozen=True)
class _Label:
    """All that tells one stored take from another, without reading it."""

    digest: str
    first_key: int
    unit: float
    carrier: Any = field(compare=False)


class _DamagedError(Exception):
    pass


def _pieces_noted(agent: Any) -> list[Piece]:
    track = nla.find_track(agent, BAKE_TRACK)
    noted = nla.baked_strips(track)[0].action.get(_PIECES, ()) if track else ()
    return [
        Piece(_footage_in(one["carrier"]), one["first"], one["last"], one["carrier"]) for one in noted if one["carrier"]
    ]


def _footage_in(carrier: Any) -> Footage:
    if not {_TAKE_PROPERTY, "digest", "first_key", "unit"} <= set(carrier.keys()):
        raise _DamagedError
    return _read(_Label(carrier["digest"], carrier["first_key"], carrier["unit"], carrier))


@lru_cache(maxsize=8)
def _read(label: _Label) -> Footage:
    if not isinstance(data := label.carrier[_TAKE_PROPERTY], bytes) or sha1(data).hexdigest() != label.digest:
        raise _DamagedError
    take = StoredTake.from_bytes(data)
    return Footage(take, take.facts, label.first_key, label.unit, label.digest)
