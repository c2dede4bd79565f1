"""What we drive on a rig besides its gaze. It is stored with the agent, and decided anew after every edit."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from ....motion.body.parts import Part
from ...data.members import stored
from .fit import NO_SKIN, SkinEyes, SkinHand, SkinMeasures

ARM_PARTS = (Part.ARM_L, Part.ARM_R)
# The three drives that files of format 1 store, by the limbs that they move.
_NAMED = {"gaze": (), "arms": ARM_PARTS, "body": (Part.LEGS, *ARM_PARTS)}

Handle = tuple[str, int, str]  # A bone's name, the joint that it follows, and how: see `links.Link.mode`.


class Neutral(NamedTuple):
    """Digests of poses: see `neutral.Figure`."""

    judged: str = ""  # Of the whole body, when it was last looked at.
    found: tuple[str, ...] = ()  # Of each group of bones that was in nobody's pose.


class Mouth(NamedTuple):
    """The share of its opening that each makes. Both are 0 where anything else animates it."""

    bone: float = 0.0
    keys: float = 0.0


@dataclass(frozen=True)
class Drive:
    limbs: tuple[Part, ...] = ()  # In order. The spine is not listed, since gaze drives it anyway.
    theirs: tuple[Part, ...] = ()  # The parts that the user has keyed, posed or constrained.
    lively: bool = False
    handles: tuple[Handle, ...] = ()  # IK controls of the user's arms, which the moved hips must take along.
    twisted: tuple[int, ...] = ()  # The joints whose twist bones we turn.
    skin: SkinMeasures = NO_SKIN  # For the fit.
    own_fingers: tuple[Part, ...] = ()  # The arms that we move, but whose fingers we leave to the user.
    reasons: tuple[tuple[Part, str], ...] = ()  # For those of `theirs` that it could move, in words.
    neutral: Neutral = Neutral()
    root: str = ""  # The bone that travels with the body.
    played: tuple[str, ...] = ()  # The bones that are no joint's, and play with its clips.
    shifted: tuple[int, ...] = ()  # The joints whose bones those clips move, as well as turn.
    timed: tuple[Part, ...] = ()  # Those of `theirs` that are ours while the user's animation does not play.
    mouth: Mouth = Mouth()

    @property
    def name(self) -> str:
        """Tells apart the drives that move different limbs."""
        return next((name for name, limbs in _NAMED.items() if limbs == self.limbs), repr(self.limbs))

    def to_text(self) -> str:
        return json.dumps({name: value for name, value in vars(self).items() if name != "skin"} | self.skin._asdict())

    @classmethod
    def from_text(cls, text: str) -> "Drive":
        if text in _NAMED:
            return cls(_NAMED[text])
        saved = json.loads(text)
        eyes, (judged, found) = saved.get("eyes"), saved.get("neutral", Neutral())
        return cls(
            tuple(map(Part, saved["limbs"])),
            tuple(map(Part, saved["theirs"])),
            saved["lively"],
            tuple(map(tuple, saved["handles"])),
            tuple(saved["twisted"]),
            SkinMeasures(
                saved["soles"] and tuple(saved["soles"]),
                SkinEyes(_four_ways(eyes[0]), eyes[1], tuple(eyes[2])) if eyes else None,
                saved.get("seat"),
                tuple(SkinHand(tuple(tips), tuple(radii), depth) for tips, radii, depth in saved.get("hands", ())),
                tuple(map(tuple, saved.get("figure") or ())) or None,
            ),
            tuple(map(Part, saved["own_fingers"])),
            tuple((Part(part), reason) for part, reason in saved.get("reasons", ())),
            Neutral(judged, tuple(found)),
            saved.get("root", ""),
            tuple(saved.get("played", ())),
            tuple(saved.get("shifted", ())),
            tuple(map(Part, saved.get("timed", ()))),
            Mouth(*saved.get("mouth", ())),
        )


def drive_of(obj: Any) -> Drive:
    """As it was last decided."""
    group = stored(obj, "ava_rig")
    return Drive.from_text(group.drive) if group and group.drive else Drive()


def _four_ways(reach: float | list[float]) -> tuple[float, ...]:
    """Older files hold one reach for every way."""
    return tuple(reach) if isinstance(reach, list) else (reach,) * 4
