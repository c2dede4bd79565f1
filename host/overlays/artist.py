"""Draws a take's overlays with the switches as they stand, and remembers what it drew."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from ...basics.arrays import Bools
from ...overlays.layers import sketch_layers
from ...overlays.library import Library
from ...overlays.shapes import Shapes
from ...overlays.snapshot import Snapshot
from ...overlays.styles import STYLES
from . import font
from .properties import Look
from .storage import ALWAYS, Reel

if TYPE_CHECKING:
    from ..session.session import Session

# The most shapes to keep, of about 80 bytes each.
_REMEMBERED = 500_000


class Artist:
    """It holds no Blender data, so it outlives an undo and an edit."""

    def __init__(self, session: "Session") -> None:
        self.take, self._unit = session.take, session.unit
        self.identities: list[int] = session.setup.identity.tolist()
        self.library = Library(font.outline)
        # A scene with no stimulus has a stand-in, which is never perceived.
        self._names = [obj.name for obj in session.agents], [obj.name for obj in session.stimuli] or [""]
        self._drawn: dict[float, Shapes] = {}
        self._drawn_with: object = None
        self._count = 0

    def draw(self, time: float, switches: Bools, look: Look) -> Shapes:
        """In Blender units."""
        settings = switches.tobytes(), look
        if settings != self._drawn_with or self._count > _REMEMBERED:
            self._drawn, self._drawn_with, self._count = {}, settings, 0
        if time not in self._drawn:
            shapes = sketch_layers(Snapshot(self.take, time, *self._names), switches, STYLES[look.style], self.library)
            self._drawn[time] = shapes.scaled(1 / self._unit, look.size)
            self._count += len(shapes.ink)
        return self._drawn[time]

    def still(self, time: float, switches: Bools, look: Look) -> Reel:
        """One moment, to be shown whatever the frame."""
        shapes = self.draw(time, switches, look)
        return Reel(shapes, np.full(len(shapes.ink), ALWAYS), self.library.atlas)


_artists: WeakKeyDictionary["Session", Artist] = WeakKeyDictionary()


def artist_of(session: "Session") -> Artist:
    artist = _artists.get(session)
    if artist is None or artist.take is not session.take:
        artist = _artists[session] = Artist(session)
    return artist
