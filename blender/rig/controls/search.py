"""Finds the controls of each joint by trying them: turns that joint alone, and takes what makes the skin follow."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from ....basics.arrays import Floats
from ....basics.geometry import from_rotation_vector, length, rotate, unit
from ....motion.body.skeleton import Joint
from ..armature.bones import NO_BONE
from ..armature.mechanism import Mechanism
from ..fitting.links import Link
from .candidates import Abilities, is_called_control
from .trial import Trial

# From the ends inward, so that a joint finds all that it carries already following. Each is tried with those before it
# turned too, since only a bent limb shows which way its IK points.
CHAINS: tuple[tuple[int, ...], ...] = (
    *((Joint.HAND_L, Joint.FOREARM_L, Joint.UPPER_ARM_L), (Joint.HAND_R, Joint.FOREARM_R, Joint.UPPER_ARM_R)),
    *((Joint.FOOT_L, Joint.SHIN_L, Joint.THIGH_L), (Joint.FOOT_R, Joint.SHIN_R, Joint.THIGH_R)),
    *((Joint.CLAVICLE_L,), (Joint.CLAVICLE_R,), (Joint.EYE_L, Joint.EYE_R)),
    *((Joint.HEAD,), (Joint.NECK,), (Joint.CHEST,), (Joint.SPINE,), (Joint.HIPS,)),
)
_EYES = (Joint.EYE_L, Joint.EYE_R)
_TRUNK = (Joint.HIPS, Joint.SPINE, Joint.CHEST)
_ENDS = (Joint.HAND_L, Joint.HAND_R, Joint.FOOT_L, Joint.FOOT_R)
_TRACKS = ("DAMPED_TRACK", "TRACK_TO", "LOCKED_TRACK", "IK")
# Of the stature: how far from its joint a control may start.
_JOINT_REACH_SHARE = 0.03
_HAND_OR_FOOT_REACH_SHARE = 0.12
_TRUNK_REACH_SHARE = 0.15
# Errors are as `Trial.error` measures them. This one needs no bettering.
_GOOD_ERROR = 0.04
# Bad enough to look among hidden bones.
_POOR_ERROR = 0.4
# To be taken, even in place of a likelier one, a control must cut the error by both measures.
_BETTER_ERROR_SHARE = 0.75
_LEAST_ERROR_CUT = 0.02
_ERROR_NOISE = 1e-3
_MOST_CONTROLS = 3  # For one joint: a switch may blend IK and FK.
_FINGER_TURN_RADIANS = np.array([0.3, 0.25, 0.2])
# Of that turn: how closely a finger must follow its control.
_FINGER_SLACK_SHARE = 0.25
# Of the stature: an elbow or knee that is this near its place is right.
_PINNED_SHARE = 0.002
# Of the stature: a bone that is this near can show a joint's pose.
_SHOWN_SHIFT_SHARE = 0.004
_SAME_TURN_RADIANS = np.radians(3)


class Search:
    """Under one setting of the rig's switches."""

    def __init__(self, trial: Trial, mechanism: Mechanism, able: Abilities, hidden: Collection[int]) -> None:
        self._trial, self._mechanism, self._able, self._hidden = trial, mechanism, able, hidden
        self._bones, self._own = trial.fit.bones, trial.fit.own_bones
        self.links: list[Link] = []
        for chain in CHAINS:
            joints = [joint for joint in chain if self._own[joint] != NO_BONE]
            for at, joint in enumerate(joints):
                self._settle(joint, trial.moves(joints if joint in _EYES else joints[: at + 1]))

    def readers(self) -> dict[int, int]:
        """By joint. The trunk is read at its controls, so that posing it as it was read changes nothing."""
        found: dict[int, int] = {}
        for chain in CHAINS:
            joints = [joint for joint in chain if self._own[joint] != NO_BONE]
            if len(chain) == 1:
                turning = [link for link in self.links if link.joint in joints and link.turns]
                found |= {link.joint: link.bone for link in turning[:1]}
            elif joints:
                moves = self._trial.moves(joints)
                played = self._trial.play(self.links, moves)
                found |= {joint: self._showing(joint, played, moves[joint]) for joint in joints}
        return found

    def small_control(self, bone: int) -> int:
        """The control that turns a finger's or other small bone, and all that it carries, or NO_BONE."""
        bones, turn = self._bones, np.eye(4)
        turn[:3, :3] = from_rotation_vector(_FINGER_TURN_RADIANS)
        carried, linked = [bone, *self._trial.fit.carried_by(bone)], {link.bone for link in self.links}
        ways = unit(bones.tails - bones.heads)[carried]
        near = self._near(bones.heads[bone], _JOINT_REACH_SHARE / 10, self._mechanism.upstream([bone]))
        for control in (one for one in near if one in self._able.turning and one not in linked):
            turn[:3, 3] = bones.heads[control] - turn[:3, :3] @ bones.heads[control]
            played = self._trial.play([Link(control, 0, "turn")], {0: turn})[carried, :3, :3]
            wanted = rotate(turn[:3, :3], ways)
            if length(rotate(played, ways) - wanted).sum() < _FINGER_SLACK_SHARE * length(wanted - ways).sum():
                return control
        return NO_BONE

    def _settle(self, joint: int, moves: Floats) -> None:
        error = self._trial.error(self.links, moves)
        if any(link.joint == joint + 2 and link.joint in _ENDS and link.moves for link in self.links):
            self._add_pole(joint, moves, error)
            self._pin_middle(joint + 1, moves)
            error = self._trial.error(self.links, moves)
        for _ in range(_MOST_CONTROLS):
            best, least = self._best(joint, moves, error, among_hidden=False)
            if least > _POOR_ERROR:
                best, least = self._best(joint, moves, error, among_hidden=True)
            if best is self.links:
                return
            self.links, error = best, least

    def _add_pole(self, joint: int, moves: Floats, error: float) -> None:
        """A limb in IK gets its pole however little that helps in this one pose."""
        leading = self._leading(joint)
        poles = [Link(bone, joint, "move") for bone in self._aimed_at(leading, ("POLE",)) if bone in self._able.moving]
        near = self._near(self._trial.points[joint], _JOINT_REACH_SHARE, leading)
        for pole in poles + [Link(bone, joint, "swivel") for bone in near if bone in self._able.swivelling]:
            is_free = all(link.bone != pole.bone for link in self.links)
            if is_free and self._trial.error([*self.links, pole], moves) < error - _ERROR_NOISE:
                self.links = [*self.links, pole]
                return

    def _pin_middle(self, joint: int, moves: Floats) -> None:
        """IK that may stretch also shortens a limb as it bends it. A control on the elbow or knee can undo that."""

        def is_off(links: list[Link]) -> bool:
            played = self._trial.play(links, moves)[self._own[joint]]
            return self._trial.miss(played, moves[joint], joint)[0] > _PINNED_SHARE

        if is_off(self.links):
            near = self._near(self._trial.points[joint], _JOINT_REACH_SHARE / 10, self._leading(joint))
            options = ([*self.links, Link(bone, joint, "move")] for bone in near if bone in self._able.moving)
            self.links = next((links for links in options if not is_off(links)), self.links)

    def _best(self, joint: int, moves: Floats, error: float, among_hidden: bool) -> tuple[list[Link], float]:
        best, before, idle = self.links, error, set[int]()
        for option in self._options(joint):
            if error < _GOOD_ERROR:
                break
            if (option.bone in self._hidden and not among_hidden) or (option.bone in idle and option.turns):
                continue
            links = [link for link in self.links if link.bone != option.bone] + [option]
            tried = self._trial.error(links, moves)
            if tried < min(_BETTER_ERROR_SHARE * error, error - _LEAST_ERROR_CUT):
                best, error = links, tried
            elif abs(tried - before) < _ERROR_NOISE:
                idle.add(option.bone)
        return best, error

    def _options(self, joint: int) -> Iterator[Link]:
        """The likeliest first: those that only turn cannot stretch anything."""
        able, linked = self._able, {link.bone for link in self.links}
        leading = [bone for bone in self._leading(joint) if bone not in linked]
        reach = (
            _TRUNK_REACH_SHARE
            if joint in _TRUNK
            else _HAND_OR_FOOT_REACH_SHARE
            if joint in _ENDS
            else _JOINT_REACH_SHARE
        )
        near = self._near(self._trial.points[joint], reach, leading)
        if joint != Joint.HIPS:
            yield from (Link(bone, joint, "turn") for bone in near if bone in able.turning)
        # The target of an IK, which so far only turns the end of its chain.
        for link in self.links:
            if link.mode == "turn" and link.bone in able.moving and link.joint in (joint, joint + 1):
                yield Link(link.bone, link.joint, "place")
        if joint in (*_TRUNK, *_ENDS, Joint.HEAD):
            yield from (Link(bone, joint, "place") for bone in near if bone in able.turning and bone in able.moving)
        if joint in (*_EYES, Joint.HEAD):
            aims = self._aimed_at(self._leading(joint), _TRACKS)
            yield from (Link(bone, joint, "move") for bone in aims if bone in able.moving and bone not in linked)
        if joint + 1 in _ENDS:
            # An IK target that does not turn the hand or foot.
            near_end = self._near(self._trial.points[joint + 1], _HAND_OR_FOOT_REACH_SHARE, leading)
            yield from (Link(bone, joint + 1, "move") for bone in near_end if bone in able.moving)

    def _leading(self, joint: int) -> list[int]:
        """The bones that can move a joint's, or the end of its limb."""
        own = [int(self._own[joint])]
        own += [int(self._own[end]) for end in _ENDS if joint < end <= joint + 2 and self._own[end] != NO_BONE]
        return list(self._mechanism.upstream(own))

    def _aimed_at(self, leading: Sequence[int], kinds: Sequence[str]) -> list[int]:
        """The targets of their constraints of those kinds, and the bones near each that carry it."""
        mechanism = self._mechanism
        targets = dict.fromkeys(tie.target for bone in leading for tie in mechanism.ties[bone] if tie.kind in kinds)
        carriers = (
            self._near(self._bones.heads[one], _JOINT_REACH_SHARE, mechanism.upstream([one], True)) for one in targets
        )
        return list(dict.fromkeys(bone for near in carriers for bone in near))

    def _near(self, point: Floats, reach: float, among: Iterator[int] | Sequence[int]) -> list[int]:
        """Named as controls first, then those that do not deform, the nearest, and the outermost."""
        bones = self._bones
        away = length(bones.heads - point) / self._trial.stature

        def rank(bone: int) -> tuple[bool, bool, bool, int, int]:
            is_called = is_called_control(bones.names[bone])
            nearness = round(away[bone] / (_JOINT_REACH_SHARE / 3))
            return bone in self._hidden, not is_called, bool(bones.deforms[bone]), nearness, len(bones.lineage(bone))

        return sorted((bone for bone in among if away[bone] < reach), key=rank)

    def _showing(self, joint: int, played: Floats, move: Floats) -> int:
        """The first bone, from the skin up, that has best moved with the joint. The skin of a limb often rolls less."""
        own, turned = int(self._own[joint]), {link.bone for link in self.links if link.turns}
        turns = {own: self._trial.miss(played[own], move, joint)[1]}
        for bone in self._mechanism.upstream([own]):
            if bone not in turned and self._bones.distance(bone, own) < _SHOWN_SHIFT_SHARE * self._trial.stature:
                shift, turn = self._trial.miss(played[bone], move, joint)
                turns |= {bone: turn} if shift < _SHOWN_SHIFT_SHARE else {}
        # An FK or IK chain shows it only while the switch is its way, so nearer bones get the benefit of the doubt.
        return next(bone for bone, turn in turns.items() if turn < min(turns.values()) + _SAME_TURN_RADIANS)
