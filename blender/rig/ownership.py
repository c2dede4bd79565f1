"""Whose body it is: the parts that the user has keyed, posed or constrained are theirs, and the rest may be ours."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...basics.geometry import length
from ...motion.body.parts import Part
from ..data.animated import curves_played_by, working_drivers
from ..data.strip_timing import is_steady
from .armature.mechanism import aims_of, moved_by
from .armature.own_animation import animated_paths, own_players
from .channels import Channel, HeldPose, on_channels, stature_of
from .copy_constraints import is_switched, working_constraints
from .detection.rigify import rigify_machinery
from .fitting.drive import ARM_PARTS, Neutral, drive_of
from .fitting.fit import Fit
from .neutral import Figure
from .part_bones import PartBones, chains_of, finger_bones, gaze_bones, tried_controls, with_controls

# An IK control that rests further than this share of the stature from the end of its chain holds a pose.
_IK_SLACK = 0.02
# An importer's stub of an action lasts no longer than this.
_STUB_FRAMES = 2.5


class Claim(NamedTuple):
    reason: str
    bones: set[int]
    player: Any = None  # The strip, the animation data or the constraint, if its influence may change over time.
    is_steady: bool = True  # It plays in full on every frame.


@dataclass(frozen=True)
class Owned:
    """What the user has keyed, posed or constrained."""

    reasons: dict[Part, str]  # For each part that is theirs.
    bones: frozenset[int]
    held_by_imports: frozenset[int]  # Those of `bones` that only an importer's keys hold, and hold still.
    neutral: Neutral
    covered: PartBones
    held: HeldPose
    figure: Figure
    plays_a_clip: bool  # An action that keys the whole body makes some of it theirs.
    driven: set[int]  # The bones that their drivers move.
    constraints: list[tuple[list[int], Any]]  # Theirs, each with the bones that it moves.
    claims: list[Claim]

    @property
    def parts(self) -> frozenset[Part]:
        return frozenset(self.reasons)

    def parts_of(self, claim: Claim) -> set[Part]:
        return _parts_of(self.covered, claim.bones)

    def timed_parts(self, steady_too: bool) -> set[Part]:
        """Those that no pose, driver or unkeyed constraint holds, and on which nothing plays in full throughout."""
        lasting = [one for one in self.claims if one.player is None or (one.is_steady and not steady_too)]
        return set(self.reasons).difference(*map(self.parts_of, lasting))


def owned_in(obj: Any, fit: Fit, judges: bool = True) -> Owned:
    """Of an armature whose bake is muted, so that the bones hold the user's own values.

    Unless it `judges`, which makes and deletes data, no new pose is found to be nobody's.
    """
    animated = animated_paths(obj)
    constraints = working_constraints(obj, fit.bones, animated)
    covered = tried_controls(fit) if fit.rig_map.is_control_rig else with_controls(fit, _follows(obj, fit, constraints))
    played = [(player, curves_played_by(player)) for player in own_players(obj)]
    held, machinery = HeldPose(obj, fit, (curves for _, curves in played)), rigify_machinery(fit.bones)
    actions = [_Keys(obj, fit, covered, held, *one) for one in reversed(played)]

    figure = Figure(obj, fit, held, [*(covered[part] for part in Part), *(finger_bones(fit, arm) for arm in ARM_PARTS)])
    neutral = drive_of(obj).neutral
    if judges:
        neutral = figure.judged(neutral, any(one.is_imported for one in actions))
    nobodys, off_rest = figure.nobodys_bones(neutral), held.off_rest
    claims = [
        Claim(one.reason, one.claimed(off_rest) - nobodys, one.player, is_steady(obj, one.player)) for one in actions
    ]
    plays_a_clip = any(
        one.is_whole and _parts_of(covered, claim.bones) for one, claim in zip(actions, claims, strict=True)
    )

    # Many rigs turn their twist bones by drivers.
    twists = {twist.bone for twists in fit.twists.values() for twist in twists} - set(fit.own_bones.tolist())
    driven = _driven_from_outside(obj, fit) if fit.rig_map.is_control_rig else driver_bones(obj, fit)
    driven -= twists | machinery
    claims += [Claim(f"a driver on '{fit.bones.names[bone]}'", {bone}) for bone in sorted(driven)]
    ties = [
        (moved_by(fit.bones, bone, one), one) for bone, one in constraints if not _is_mechanism(obj, fit, bone, one)
    ]
    for moved, one in ties:
        reason, is_keyed = f"the constraint '{one.name}' on '{fit.bones.names[moved[0]]}'", is_switched(one, animated)
        claims.append(Claim(reason, set(moved), one if is_keyed else None, not is_keyed))
    claims.append(Claim("a pose", {bone for bone, _ in off_rest - held.keyed} - machinery - nobodys))

    reasons = {part: reason for reason, bones, *_ in reversed(claims) for part in _parts_of(covered, bones)}
    touched = frozenset(bone for _, bones, *_ in claims for bone in bones)
    chosen = (bones for at, (_, bones, *_) in enumerate(claims) if at >= len(actions) or not actions[at].is_imported)
    by_imports = touched.difference((bone for bone, _ in held.moving), *chosen)
    return Owned(
        dict(sorted(reasons.items())),
        touched,
        by_imports,
        neutral,
        covered,
        held,
        figure,
        plays_a_clip,
        driven,
        ties,
        claims,
    )


class _Keys:
    """Of the active action, or of one strip."""

    def __init__(self, obj: Any, fit: Fit, covered: PartBones, held: HeldPose, player: Any, curves: list[Any]) -> None:
        keyed = list(on_channels(fit, curves))
        self.player, self._channels = player, {channel for channel, _ in keyed}
        is_active = player == obj.animation_data
        self.reason = f"the action '{player.action.name}'" if is_active else f"the NLA strip '{player.name}'"
        parts = _parts_of(covered, (bone for bone, _ in self._channels))
        self.is_whole = parts == {part for part in Part if covered[part]}
        is_stub = bool(parts) and all(0 < curve.range()[1] - curve.range()[0] < _STUB_FRAMES for _, curve in keyed)
        is_still = held.moving.isdisjoint(self._channels)
        self.is_imported = self.is_whole or (is_still and (is_stub or parts.issuperset(ARM_PARTS)))

    def claimed(self, off_rest: set[Channel]) -> set[int]:
        """Importers key bones whether or not they move, so of theirs only the keys that leave the rest pose count."""
        return {bone for bone, _ in (self._channels & off_rest if self.is_imported else self._channels)}


def _parts_of(covered: PartBones, bones: Iterable[int]) -> set[Part]:
    listed = set(bones)
    return {part for part in Part if not covered[part].isdisjoint(listed)}


def _follows(obj: Any, fit: Fit, constraints: list[tuple[int, Any]]) -> dict[int, list[int]]:
    follows: dict[int, list[int]] = {}
    for bone, constraint in constraints:
        aims = [fit.bones.index[name] for target, name in aims_of(constraint) if _is_own_bone(obj, target, name)]
        for moved in moved_by(fit.bones, bone, constraint):
            follows.setdefault(moved, []).extend(aims)
    return follows


def _driven_from_outside(obj: Any, fit: Fit) -> set[int]:
    """A driver that reads only the rig itself is a part of its mechanism."""

    def is_outside(curve: Any) -> bool:
        sources = {target.id for one in curve.driver.variables for target in one.targets}
        return not sources or not sources <= {obj, obj.data}

    return {bone for (bone, _), curve in on_channels(fit, working_drivers(obj)) if is_outside(curve)}


def driver_bones(obj: Any, fit: Fit) -> set[int]:
    """The bones that drivers move."""
    return {bone for (bone, _), _ in on_channels(fit, working_drivers(obj))}


def _is_own_bone(obj: Any, target: Any, name: str) -> bool:
    return bool(target == obj and name in obj.pose.bones)


def _is_mechanism(obj: Any, fit: Fit, bone: int, constraint: Any) -> bool:
    """Whether it only passes on what the rig's own controls do, as against tying the bone to something else."""
    bones, aims = fit.bones, aims_of(constraint)
    if not all(_is_own_bone(obj, *aim) for aim in aims):
        return False
    if fit.rig_map.is_control_rig:
        return True
    if machinery := rigify_machinery(bones):
        return bone in machinery or not aims
    others = set(gaze_bones(fit)).union(*(chain for chain in chains_of(fit).values() if bone not in chain))
    is_limb = bone in chains_of(fit)[Part.ARM_L] | chains_of(fit)[Part.ARM_R] | chains_of(fit)[Part.LEGS]
    if is_limb and (others - set(bones.lineage(bone))).intersection(bones.index[name] for _, name in aims):
        return False
    if constraint.type == "IK" and constraint.target:
        end = bones.tails[bone] if constraint.use_tail else bones.heads[bone]
        return bool(length(bones.heads[bones.index[constraint.subtarget]] - end) < _IK_SLACK * stature_of(fit))
    # With no target, an Action constraint plays by a value that the user sets.
    return constraint.type != "ACTION" or bool(aims)
