"""How a game, such as football, plugs into a scene. Its `GameSetup` then plugs into the world."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
from bpy.types import Object, Scene, ViewLayer

from ...basics.arrays import Floats
from ...behaviours.traits import Traits
from ...presentation.explainer.attempts import Plays
from ...presentation.replay.stored import Report, StoredTake
from ...simulation.scene_setup import SceneSetup
from ...simulation.take.take import Take
from .spans import Span
from .transaction import Transaction


class Role(Enum):
    """Of one of a game's objects. A take may depend on any."""

    HANDLE = auto()  # It holds settings, as a shot does.
    EQUIPMENT = auto()  # It blocks sight, and the game finds its contacts: a goal.
    DRESSING = auto()  # Nobody sees or meets it: a net.


class SceneGame:
    """All that general code asks of a game. These are the answers when there is none."""

    # Its objects.

    def role_of(self, obj: Object) -> Role | None:
        return None

    def equip(self, scene: Scene, agents: Sequence[Object], traits: Traits) -> None:
        """Add what agents need that have just been given such a behaviour."""

    def unequip(self, scene: Scene, agent: Object, /) -> None:
        """Remove what was added for it."""

    # A take.

    def prepare(self, scene: Scene, agents: Sequence[Object]) -> None:
        """Before the agents are rigged for a take."""

    def set_up(
        self, setup: SceneSetup, scene: Scene, agents: Sequence[Object], stimuli: Sequence[Object]
    ) -> SceneSetup:
        """With its `GameSetup`, and its beats after the others."""
        return setup

    def troubles_of(self, scene: Scene, take: Take) -> dict[Object, str]:
        """Which of its objects have not played as they should, and why."""
        return {}

    # The carriers that show flights: see `props.layers`.

    def balls_in(self, scene: Scene) -> set[Object]:
        """Those that it moves."""
        return set()

    def follow_carriers(self, scene: Scene, carriers: Sequence[Object]) -> None:
        """Make its equipment answer to these, and no longer to any that have been deleted."""

    def carrier_scale(self, scene: Scene, take: Take, stimulus: int, time: float, centre: Floats) -> Floats:
        """(3,) A prop does not follow its carrier's scale, so that is free for equipment to read."""
        return np.ones(3)

    def bar_carriers(self, scene: Scene, own: set[Object]) -> list[Object]:
        """Make the other scenes' carriers that its equipment follows heed a bar, and return them."""
        return []

    def moved_cuts(self, scene: Scene, layer: ViewLayer, take: Take, ball: Object, stimulus: int) -> dict[float, float]:
        """From the key frame on which it puts a ball elsewhere to the one on which a bake should show that."""
        return {}

    # What a bake keeps.

    def note_bake(self, scene: Scene, take: Take, span: Span, changes: Transaction) -> None:
        """The flights of that take are being keyed."""

    def recall_bake(self, scene: Scene) -> None:
        """The bake has been removed, or a kept one has taken its place."""

    def report_of(self, take: Take, track: Floats) -> Report:
        """`track` (ticks, S, 3) has the stimuli's true positions."""
        return Report({}, [])

    def plays_in(self, take: StoredTake) -> Plays:
        """For an explainer."""
        return Plays([], [])


_games = [SceneGame()]
plug_in = _games.append
unplug = _games.remove


def game() -> SceneGame:
    """The one that was last plugged in."""
    return _games[-1]
