"""What we put on the user's own rig: constraints that copy the helper's bones, and little else."""

import json
from collections.abc import Iterator
from typing import Any

from ...motion.body.skeleton import Joint, Pose
from ..data.members import stored
from ..data.other_add_ons import is_alive
from .armature import names
from .armature.bones import NO_BONE, Bones
from .armature.mechanism import SOLVERS, moved_by, own_constraints
from .armature.own_animation import animated_paths
from .face import Face, give_back_face
from .fitting.flexes import NO_JOINT
from .fitting.links import driven_joints
from .helper_objects import HelperObjects
from .plan import Plan, flex_name, link_name

_TYPES = {names.ROTATION: "COPY_ROTATION", names.LOCATION: "COPY_LOCATION", names.FLEX: "COPY_TRANSFORMS"}
_SCALE_ONLY = ("COPY_SCALE", "LIMIT_SCALE", "MAINTAIN_VOLUME")


class CopyConstraints:
    """Asleep, the rig plays exactly its own animation. New constraints start so."""

    def __init__(self, obj: Any, plan: Plan, meshes: list[Any]) -> None:
        self.obj, self.plan, self._meshes = obj, plan, meshes
        working = [constraint.influence > 0 for constraint in self._constraints]
        self.awake = any(working)
        self.face = Face(obj, plan, meshes)
        self._borrowed = json.loads(obj.ava_rig.borrowed)
        self._solver_names = [(bone, solver.name) for bone, solver in _rival_solvers(obj, plan)]
        if not all(working):
            # `let_go` has left it half awake.
            self.sleep()

    # Constraints are looked up each time, because another add-on may have freed them.
    @property
    def _constraints(self) -> list[Any]:
        return list(filter(None, (_ours(holder, name) for holder, name, _ in _wanted(self.obj, self.plan))))

    @property
    def _solvers(self) -> list[tuple[int, Any]]:
        solvers = ((bone, self.obj.pose.bones[bone].constraints.get(name)) for bone, name in self._solver_names)
        return [(bone, solver) for bone, solver in solvers if solver]

    def wake(self) -> None:
        if self.awake or not is_alive(self.obj):
            return
        for constraint in self._constraints:
            constraint.influence = 1.0
        solvers = [(bone, solver) for bone, solver in self._solvers if not solver.mute]
        if solvers or not self.face.is_empty:
            self._borrowed = {
                "solvers": [(bone, solver.name) for bone, solver in solvers],
                "blinks": self.face.borrow(),
            }
            self.obj.ava_rig.borrowed = json.dumps(self._borrowed)
        for _, solver in solvers:
            solver.mute = True
        self.awake = True

    def sleep(self) -> None:
        if self.awake:
            for constraint in self._constraints:
                constraint.influence = 0.0
            _give_back(self.obj, list(filter(is_alive, self._meshes)))
            self.awake, self._borrowed = False, {}

    def show_face(self, pose: Pose, row: int) -> None:
        self.face.show(pose, row, self._borrowed.get("blinks", {}))

    def overruled(self) -> list[Any]:
        """The user's constraints that ours take the place of, which a bake must therefore switch off."""
        linked = [holder_of(self.obj, self.plan, link.bone) for link in self.plan.links]
        own = [one for holder in linked for one in own_constraints(holder)]
        silenced = {tuple(solver) for solver in self._borrowed.get("solvers", ())}
        solvers = [solver for bone, solver in self._solvers if (bone, solver.name) in silenced]
        animated = animated_paths(self.obj) if own else set()
        working = [one for one in own if not one.mute or _is_animated(one, ("mute", "enabled"), animated)]
        return [one for one in working if one.type not in _SCALE_ONLY] + solvers


def holder_of(obj: Any, plan: Plan, bone: int) -> Any:
    """The pose bone, or the object for NO_BONE."""
    return obj if bone == NO_BONE else obj.pose.bones[plan.fit.bones.names[bone]]


def working_constraints(obj: Any, bones: Bones, animated: set[str]) -> list[tuple[int, Any]]:
    """Each constraint of the user's that acts on some frame, with its bone. IK that we have muted counts."""
    group = stored(obj, "ava_rig")
    silenced = json.loads(group.borrowed).get("solvers", ()) if group else ()
    found = []
    for at, holder in enumerate(obj.pose.bones):
        for one in own_constraints(holder):
            is_on = not one.mute or [at, one.name] in silenced or _is_animated(one, ("mute", "enabled"), animated)
            if is_on and (one.influence > 0 or _is_animated(one, ("influence",), animated)):
                found.append((bones.index[holder.name], one))
    return found


def is_switched(constraint: Any, animated: set[str]) -> bool:
    """Whether keys or a driver turn it on and off."""
    return _is_animated(constraint, ("influence", "mute", "enabled"), animated)


def _is_animated(constraint: Any, properties: tuple[str, ...], animated: set[str]) -> bool:
    return any(constraint.path_from_id(name) in animated for name in properties)


def constraints_fit(obj: Any, plan: Plan, helper: Any) -> bool:
    found = [(_ours(holder, name), bone) for holder, name, bone in _wanted(obj, plan)]
    return all(one and one.target == helper and one.subtarget == bone for one, bone in found)


def put_on(obj: Any, plan: Plan, helpers: HelperObjects) -> None:
    leading = {flex_name(at) for at, flex in enumerate(plan.flexes) if flex.follows != NO_JOINT}
    for holder, name, bone in _wanted(obj, plan):
        stack = holder.constraints
        active = stack.active
        constraint = stack.new(_TYPES[name])
        constraint.name, constraint.influence, constraint.show_expanded = name, 0.0, False
        constraint.target, constraint.subtarget = helpers[names.HELPER], bone
        if name == names.FLEX:
            constraint.owner_space = constraint.target_space = "LOCAL"
            constraint.mix_mode = "BEFORE_FULL" if bone in leading else "AFTER_FULL"
            # It stands in for the bone's own channels, so the user's constraints come after it.
            if len(stack) > 1 and not obj.override_library:
                stack.move(len(stack) - 1, 0)
        elif name == names.ROTATION and plan.needs_space:
            constraint.owner_space, constraint.target_space, constraint.space_object = (
                "POSE",
                "CUSTOM",
                helpers[names.SPACE],
            )
        if active:
            stack.active = active


def let_go(obj: Any, plan: Plan, bones: set[int]) -> None:
    """Show the user's own pose on these bones. Nothing is removed, since a running tool may point at constraints."""
    for bone in bones:
        for name in names.CONSTRAINTS:
            if (constraint := _ours(holder_of(obj, plan, bone), name)) and constraint.influence:
                constraint.influence = 0.0
    for at, name in json.loads(obj.ava_rig.borrowed).get("solvers", ()):
        holder = obj.pose.bones[at]
        solver = holder.constraints.get(name)
        if (
            solver
            and solver.mute
            and not bones.isdisjoint(moved_by(plan.fit.bones, plan.fit.bones.index[holder.name], solver))
        ):
            solver.mute = False


def take_off(obj: Any, meshes: list[Any]) -> None:
    _give_back(obj, meshes)
    for holder in (obj, *(obj.pose.bones if obj.pose else ())):
        for constraint in [one for one in holder.constraints if one.name.startswith(names.CONSTRAINTS)]:
            if _is_inherited(constraint):
                constraint.influence = 0.0
                continue
            active = holder.constraints.active
            kept = None if active == constraint else active
            holder.constraints.remove(constraint)
            if kept:
                holder.constraints.active = kept


def _is_inherited(constraint: Any) -> bool:
    """An override cannot lose the constraints of an agent that was live in its library."""
    return bool(constraint.id_data.override_library and constraint.is_override_data)


def _ours(holder: Any, name: str) -> Any:
    """Or None."""
    for constraint in reversed(holder.constraints[:]):
        if constraint.name.startswith(name) and not _is_inherited(constraint):
            return constraint
    return None


def _wanted(obj: Any, plan: Plan) -> Iterator[tuple[Any, str, str]]:
    """Each constraint's holder, name and helper bone."""
    for at, link in enumerate(plan.links):
        for name in [names.ROTATION] * link.turns + [names.LOCATION] * link.moves:
            yield holder_of(obj, plan, link.bone), name, link_name(at)
    for at, flex in enumerate(plan.flexes):
        yield holder_of(obj, plan, flex.bone), names.FLEX, flex_name(at)


def _rival_solvers(obj: Any, plan: Plan) -> list[tuple[int, Any]]:
    """The rig's own IK on bones that we drive, with its bone's place in the pose. IK would have the last word."""
    bones = plan.fit.bones
    driven = driven_joints(plan.fit, plan.drive)
    turned = {link.bone: link.joint for link in plan.links if link.mode in ("turn", "place") and link.joint in driven}
    rivals = []
    for at, holder in enumerate(obj.pose.bones if obj.pose else ()):
        for solver in holder.constraints:
            if solver.type in SOLVERS:
                chain = moved_by(bones, bones.index[holder.name], solver)
                if chain[0] in turned or any(turned.get(bone, 0) >= Joint.UPPER_ARM_L for bone in chain):
                    rivals.append((at, solver))
    return rivals


def _give_back(obj: Any, meshes: list[Any]) -> None:
    group = stored(obj, "ava_rig")
    if not group or not (borrowed := json.loads(group.borrowed)):
        return
    for bone, name in borrowed["solvers"]:
        if bone < len(obj.pose.bones) and (solver := obj.pose.bones[bone].constraints.get(name)):
            solver.mute = False
    give_back_face(meshes, borrowed["blinks"])
    group.borrowed = "{}"
