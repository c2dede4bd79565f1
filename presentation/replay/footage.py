"""A take, and where it lies in a scene."""

from dataclasses import dataclass

from .facts import Facts
from .stored import Readable


@dataclass(frozen=True, eq=False)
class Footage:
    take: Readable
    facts: Facts
    first_key: int
    unit: float  # Metres to one of the scene's units.
    digest: str = ""  # Of a take that is stored.

    def row_of(self, identity: int) -> int:
        return self.facts.identity.tolist().index(identity)

    def time_of(self, key: float) -> float:
        return max(key - self.first_key, 0) / self.take.fps

    def key_at(self, time: float) -> float:
        return float(self.first_key + time * self.take.fps)
