"""The solid surfaces of a scene, which feet stand on and loose things meet."""

from typing import Protocol

from ...basics.arrays import Floats


class Surfaces(Protocol):
    def cast(self, start: Floats, end: Floats, footing: bool = False) -> tuple[Floats, Floats]:
        """Where segments (n, 3) first meet a surface: the share of the way (n,), or inf, and the normal (n, 3).

        The normal faces the start. No agent, nor what it carries, nor a thing that the simulation may fly, counts.
        With `footing`, neither do stimuli too small to stand on.
        """
