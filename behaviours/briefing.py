"""All that an agent is told, rather than perceives."""

from dataclasses import dataclass
from typing import Any

from ..basics.arrays import Bools, Floats


@dataclass(frozen=True)
class Briefing:
    """A counts the agents of one behaviour, and S the stimuli. It learns where a stimulus is only by its senses."""

    agent_names: Floats  # (A,) Text.
    names: Floats  # (S,) Text.
    groups: Floats  # (S,) Text.
    is_agent: Bools  # (S,)
    is_character: Bools  # (S,)
    loose: Bools  # (S,) It can be picked up.
    game: Any  # What the scene's game tells its players, which only that game's policies read; or None.
