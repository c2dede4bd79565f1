"""What a body is told of the user's own animation, besides the pose that it gives."""

from dataclasses import dataclass, fields, replace

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import IDENTITY, mix_quaternions, to_quaternion
from ..body.parts import PARTS
from ..body.skeleton import Pose
from ..clips.layers import Layers, layers_between


@dataclass(frozen=True)
class Plays:
    """Where that animation plays, and how far. A part that is never handed over has no weight here."""

    origin: Floats  # (A, 3) The ground under the character at rest, as its object carries it.
    turn: Floats  # (A, 4) Its frame there, as a quaternion.
    weight: Floats  # (A, PARTS) How far the pose is the animation's. The rest of it is the rest pose.
    played: Floats  # (A, PARTS) The weight that counts. Across a cut it is that after the cut.
    played_once_sent: Floats  # (A, PARTS) Likewise, without the loops that it takes as its own gait.
    is_cut: Bools  # (A, PARTS) The pose jumps between the last frame and this one.
    is_tied: Bools  # (A, PARTS) A constraint holds it to another object.
    strip: Ints  # (A,) From 1 up. It changes whenever a strip begins on the legs.
    strip_runs: Bools  # (A,) That strip has not come to its end.
    # The strips that ever fade, each with its influence. Blender fades through the rest pose, often the long way round.
    fades: Layers = ()

    @classmethod
    def nothing(cls, origin: Floats, turn: Floats) -> "Plays":
        agents = len(origin)
        (weight, played, once_sent), (is_cut, is_tied) = (
            np.zeros((3, agents, PARTS)),
            np.zeros((2, agents, PARTS), bool),
        )
        return cls(
            origin, turn, weight, played, once_sent, is_cut, is_tied, np.ones(agents, int), np.zeros(agents, bool)
        )

    @classmethod
    def in_the_world(cls, agents: int) -> "Plays":
        """For characters of whose objects nothing is known."""
        return cls.nothing(np.zeros((agents, 3)), np.tile(to_quaternion(IDENTITY), (agents, 1)))

    def of_rows(self, rows: Ints) -> "Plays":
        arrays = (getattr(self, one.name)[rows] for one in fields(self) if one.name != "fades")
        fades = tuple(
            replace(one, row=at) for at, row in enumerate(rows.tolist()) for one in self.fades if one.row == row
        )
        return replace(Plays(*arrays), fades=fades)

    def toward(self, later: "Plays", share: float) -> "Plays":
        """Between two frames."""

        def mixed(start: Floats, end: Floats, is_cut: Bools | bool = False) -> Floats:
            return np.where(is_cut, end, start + (end - start) * share)

        return Plays(
            mixed(self.origin, later.origin),
            mix_quaternions(self.turn, later.turn, share),
            mixed(self.weight, later.weight),
            mixed(self.played, later.played, later.is_cut),
            mixed(self.played_once_sent, later.played_once_sent, later.is_cut),
            later.is_cut,
            later.is_tied,
            later.strip,
            later.strip_runs,
            layers_between(self.fades, later.fades, share),
        )


@dataclass(frozen=True)
class Shown:
    """What the animator has laid down for this very tick."""

    own: Pose
    plays: Plays | None
    influence: Floats | None  # (A, J) None if it is 1 throughout.
    carrier: Floats | None  # (A, 4, 4)
