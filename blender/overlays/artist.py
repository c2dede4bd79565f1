"""Draws the overlays of a scene's agents, each from the take that moves it at that frame."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from bpy.types import Scene

from ...basics.arrays import Bools, concatenate
from ...presentation.overlays.layers import sketch_layers, sketch_legend
from ...presentation.overlays.layout import keep_clear
from ...presentation.overlays.library import Library
from ...presentation.overlays.shapes import SHARED, Shapes
from ...presentation.overlays.snapshot import Snapshot
from ...presentation.overlays.triangles import View
from ...presentation.replay.footage import Footage
from ...simulation.physics.contact import Capsules
from ..session.session import Session
from ..session.takes import Cast, Piece, footage_of, piece_at
from . import font
from .properties import Look, look_of
from .storage import ALWAYS, Reel

# The most shapes to keep, of about 80 bytes each.
_REMEMBERED = 500_000


class Artist:
    """It holds no Blender data, so it outlives an undo and an edit."""

    def __init__(self, scene: Scene, agents: Sequence[Any], pieces: Sequence[Sequence[Piece]]) -> None:
        """`pieces` has a list for each of the agents."""
        self.identities: list[int] = [agent.ava.identity for agent in agents]
        self.pieces = [[replace(piece, carrier=None) for piece in own] for own in pieces]
        self.font = look_of(scene).channel.font
        self.library = Library(partial(font.outline, file=self.font))
        cast = Cast(scene)
        footages = dict.fromkeys(piece.footage for own in pieces for piece in own)
        self.facts = {footage: cast.named(footage.facts) for footage in footages}
        self._drawn: dict[object, Shapes] = {}
        self._count = 0

    def footage_at(self, agent: int, key: float) -> Footage | None:
        piece = piece_at(self.pieces[agent], key)
        return piece.footage if piece else None

    def draw(self, key: float, switches: Bools, look: Look, view: View | None) -> Shapes:
        """In Blender units, at a key frame, which may have a fraction. Read-outs are laid out for the view."""
        asked = key, switches.tobytes(), look, view and view.digest
        if self._count > _REMEMBERED:
            self._drawn, self._count = {}, 0
        if asked not in self._drawn:
            self._drawn[asked] = self._draw(key, switches, look, view)
            self._count += len(self._drawn[asked].ink) + 1
        return self._drawn[asked]

    def still(self, key: float, switches: Bools, look: Look, view: View | None) -> Reel:
        """One moment, to be shown whatever the frame."""
        shapes = self.draw(key, switches, look, view)
        return Reel(shapes, np.full(len(shapes.ink), ALWAYS), self.library.atlas)

    def _draw(self, key: float, switches: Bools, look: Look, view: View | None) -> Shapes:
        style, bodies = look.inks, []
        parts = [sketch_legend(switches, style, self.library).scaled(1.0, look.size)]
        for footage, places in self._places_at(key).items():
            now, shown = Snapshot(footage.take, self.facts[footage], footage.time_of(key)), places != SHARED
            shapes = sketch_layers(now, switches[places] & shown[:, None], style, self.library)
            shapes = replace(shapes, agent=np.append(places, SHARED)[shapes.agent])
            parts.append(shapes.scaled(1 / footage.unit, look.size))
            bodies.append(Capsules(*(column[shown] / footage.unit for column in vars(now.bodies).values())))
        shapes = concatenate(parts)
        return keep_clear(shapes, self.library.atlas, view, concatenate(bodies)) if view and bodies else shapes

    def _places_at(self, key: float) -> dict[Footage, Any]:
        """For each footage on show, the place among our agents of each of its own, or SHARED if it is not shown."""
        shown: dict[Footage, dict[int, int]] = {}
        for place, identity in enumerate(self.identities):
            if footage := self.footage_at(place, key):
                shown.setdefault(footage, {})[identity] = place
        return {
            footage: np.array([places.get(identity, SHARED) for identity in footage.facts.identity.tolist()])
            for footage, places in shown.items()
        }


_artists: WeakKeyDictionary[Session, Artist] = WeakKeyDictionary()


def artist_of(session: Session) -> Artist:
    """Of the session's own take."""
    artist = _artists.get(session)
    face = look_of(session.scene).channel.font
    if artist is None or artist.pieces[0][0].footage.take is not session.take or artist.font != face:
        pieces = [[Piece(footage_of(session))]] * len(session.agents)
        artist = _artists[session] = Artist(session.scene, session.agents, pieces)
    return artist
