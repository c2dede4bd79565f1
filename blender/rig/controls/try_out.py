"""Finds a rig's controls, and tries a look, a reach and a step with them. What it shows is stored with the agent."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha1
from typing import Any

import numpy as np

from ....basics.geometry import length
from ....motion.body.parts import PART_OF_JOINT, Part
from ....motion.body.skeleton import Joint
from ...data import edits, nla, stamps
from ...data.animated import working_drivers
from ...data.members import stored
from ..armature.bones import NO_BONE, read_all
from ..armature.mechanism import Mechanism, own_constraints, ties_of
from ..armature.names import BAKE_TRACK
from ..armature.own_animation import animated_paths, own_curves
from ..armature.rig_map import JOINT_ROLES
from ..armature.wiring import STUCK, Wiring
from ..detection.rigify import is_rigify, rigify_controls
from ..fitting.drive import Drive
from ..fitting.fit import Fit, untried_fit
from ..fitting.flexes import small_bones
from ..fitting.links import Link, links_of
from ..fitting.properties import survey, wiring_of
from .bench import bench_for
from .candidates import abilities_of, hidden_among, possible_controls
from .search import CHAINS, Search
from .trial import Trial

Switches = dict[str, float]  # Values by data path.

_SWITCHED = re.compile(r"\.constraints\[.*\.(influence|mute|enabled|weight)$")
_ARM_L, _ARM_R, _LEG_L, _LEG_R = CHAINS[:4]
_EYES = (Joint.EYE_L, Joint.EYE_R)
# By the keys of `STUCK`, in the order in which they are tried: the joints to turn, and those that must follow.
_EXERCISES: dict[str, tuple[Sequence[int], Sequence[int]]] = {
    "upper_arm_l": (_ARM_L, _ARM_L),
    "upper_arm_r": (_ARM_R, _ARM_R),
    "clavicle_l": ([Joint.CLAVICLE_L], [Joint.CLAVICLE_L, Joint.UPPER_ARM_L]),
    "clavicle_r": ([Joint.CLAVICLE_R], [Joint.CLAVICLE_R, Joint.UPPER_ARM_R]),
    "thigh_l": (_LEG_L, _LEG_L),
    "thigh_r": (_LEG_R, _LEG_R),
    "head": ([Joint.HEAD], [Joint.HEAD]),
    "eye_l": (_EYES, _EYES),
    "neck": ([Joint.NECK], [Joint.NECK, Joint.HEAD]),
    "chest": ([Joint.CHEST, Joint.SPINE], [Joint.HEAD, Joint.UPPER_ARM_L, Joint.UPPER_ARM_R]),
    "hips": ([*_LEG_L, Joint.HIPS], [Joint.CHEST, Joint.UPPER_ARM_L, Joint.UPPER_ARM_R, *_LEG_L, *_LEG_R]),
}
_ALL_LIMBS = Drive(limbs=(Part.LEGS, Part.ARM_L, Part.ARM_R))

# By digest, for the members of a crowd.
_known: dict[str, Wiring] = {}


@contextmanager
def tried(objects: Sequence[Any]) -> Iterator[None]:
    """Try each rig that has controls, unless it is as it was last tried. If what follows fails, that is forgotten."""
    rigs = [obj for obj in objects if obj.type == "ARMATURE" and (_has_controls(obj) or wiring_of(obj).digest)]
    before = {obj: group.wiring if (group := stored(obj, "ava_rig")) else None for obj in rigs}
    try:
        with edits.ignored(), nla.track_muted(rigs, BAKE_TRACK):
            for obj in rigs:
                if (wiring := _wiring_for(obj) if _has_controls(obj) else Wiring()) != wiring_of(obj):
                    obj.ava_rig.wiring = wiring.to_text()
        yield
    except BaseException:
        for obj, text in before.items():
            if text is None:
                obj.property_unset("ava_rig")
            elif obj.ava_rig.wiring != text:
                obj.ava_rig.wiring = text
        raise


def _has_controls(obj: Any) -> bool:
    """The bones of any other rig are driven themselves, so they cannot fail to follow."""
    seen = survey(obj)
    return seen.found.is_control_rig or is_rigify(seen.bones)


def _wiring_for(obj: Any) -> Wiring:
    fit = untried_fit(obj)
    ties, states = ties_of(obj, fit.bones), _switch_states(obj)
    controls = possible_controls(obj, fit.bones)
    locks = [read_all(obj.pose.bones, name, 3, bool).tobytes() for name in ("lock_location", "lock_rotation")]
    facts = fit.bones.names, fit.bones.matrices.round(4).tobytes(), fit.rig_map, ties, states, sorted(controls), locks
    digest = sha1(repr((facts, _unswitched_constraints(obj))).encode()).hexdigest()
    if wiring_of(obj).digest == digest:
        return wiring_of(obj)
    if digest not in _known:
        if fit.rig_map.is_control_rig:
            found = _search(obj, fit, Mechanism(fit.bones, ties), controls, states)
        else:
            found = _try_by_names(obj, fit, states)
        _known[digest] = replace(found, digest=digest, roles=fit.rig_map.bones)
    return _known[digest]


def _try_by_names(obj: Any, fit: Fit, states: Sequence[Switches]) -> Wiring:
    links, stuck = links_of(fit, _ALL_LIMBS), dict[str, None]()
    # Bones that the user has picked in place of Rigify's own are driven as they are.
    if not all(rigify_controls(fit.bones, bone) for bone in fit.own_bones[[*_ARM_L, *_LEG_L]] if bone != NO_BONE):
        return Wiring()
    with bench_for(obj, fit.bones, possible_controls(obj, fit.bones) | {link.bone for link in links}) as bench:
        trial = Trial(bench, fit)
        for switches in states:
            bench.switch(switches)
            stuck |= dict.fromkeys(_stuck(trial, links))
    return Wiring(stuck=tuple(stuck))


def _search(obj: Any, fit: Fit, mechanism: Mechanism, controls: set[int], states: Sequence[Switches]) -> Wiring:
    names, hidden, small = fit.bones.names, hidden_among(obj, fit.bones, controls), small_bones(fit)
    links, stuck, turned = dict[int, Link](), dict[str, None](), dict[tuple[str, str], None]()
    readings = []
    with bench_for(obj, fit.bones, controls) as bench:
        trial = Trial(bench, fit)
        for switches in states:
            search = Search(trial, mechanism, abilities_of(bench.switch(switches), fit.bones, controls), hidden)
            stuck |= dict.fromkeys(_stuck(trial, search.links))
            links |= {link.bone: link for link in search.links if link.moves or link.bone not in links}
            readings.append(search.readers())
            pairs = ((bone, search.small_control(bone)) for bone in small)
            turned |= {(names[bone], names[control]): None for bone, control in pairs if control != NO_BONE}
    left_alone = {role for part in stuck for role in (part, *STUCK[part][2])}
    kept = [link for link in links.values() if JOINT_ROLES[link.joint] not in left_alone]
    # A bone that shows a joint under one setting of the switches only is no use.
    readers = [(joint, bone) for joint, bone in readings[0].items() if all(one.get(joint) == bone for one in readings)]
    return Wiring(
        links=tuple((names[link.bone], int(link.joint), link.mode) for link in kept),
        readers=tuple((int(joint), names[bone]) for joint, bone in readers if JOINT_ROLES[joint] not in left_alone),
        small=tuple(turned),
        parts=tuple((names[bone], int(part)) for bone, part in _parts(fit, mechanism, controls, kept).items()),
        stuck=tuple(stuck),
    )


def _stuck(trial: Trial, links: Sequence[Link]) -> Iterator[str]:
    """What a stuck part fails to do is not held against those that carry it."""
    able = {joint for joint, bone in enumerate(trial.fit.own_bones) if bone != NO_BONE}
    if not trial.fit.rig_map.has_legs:
        able.discard(Joint.HIPS)
    if not (trial.fit.rig_map.has_legs or trial.fit.rig_map.has_arms):
        able -= {Joint.SPINE, Joint.CHEST}
    for part, (turned, measured) in _EXERCISES.items():
        if JOINT_ROLES.index(part) in able and not trial.follows(links, _of(turned, able), _of(measured, able)):
            yield part
            able -= {JOINT_ROLES.index(role) for role in (part, *STUCK[part][2]) if part[-2:] in (role[-2:], part)}


def _of(joints: Sequence[int], able: Collection[int]) -> list[int]:
    return [joint for joint in joints if joint in able]


def _parts(fit: Fit, mechanism: Mechanism, controls: set[int], links: Sequence[Link]) -> dict[int, Part]:
    """The part that each control poses. Those of neck, head and face, fingers and toes have none."""

    def leading(*joints: int) -> set[int]:
        return controls.intersection(mechanism.upstream(bone for bone in fit.own_bones[[*joints]] if bone != NO_BONE))

    trunk = leading(Joint.HIPS, Joint.SPINE, Joint.CHEST) | (leading(*_ARM_L) & leading(*_ARM_R))
    parts = dict.fromkeys(leading(*_LEG_L, *_LEG_R), Part.LEGS)
    parts |= dict.fromkeys(leading(*_ARM_L, Joint.CLAVICLE_L) - trunk, Part.ARM_L)
    parts |= dict.fromkeys(leading(*_ARM_R, Joint.CLAVICLE_R) - trunk, Part.ARM_R)
    placing_legs = set(mechanism.upstream((bone for bone in fit.own_bones[[Joint.THIGH_L]] if bone != NO_BONE), True))
    places = fit.rests[:, :3, 3]
    is_low = length(places - fit.body.rest[0, Joint.HIPS]) < length(places - fit.body.rest[0, Joint.SPINE])
    parts |= {bone: Part.LEGS if is_low[bone] or bone in placing_legs else Part.SPINE for bone in trunk}
    posed = {link.bone: Part(PART_OF_JOINT[link.joint]) for link in links}
    gazing = {link.bone for link in links if Joint.NECK <= link.joint <= Joint.EYE_R}
    return {bone: part for bone, part in sorted((parts | posed).items()) if bone not in gazing}


def _switch_states(obj: Any) -> list[Switches]:
    """The properties that switch its constraints: as they are, or those that are keyed at their least and greatest."""
    drivers = [curve for curve in working_drivers(obj) if _SWITCHED.search(curve.data_path)]
    targets = (target for curve in drivers for one in curve.driver.variables for target in one.targets)
    paths = {target.data_path for target in targets if target.id == obj and target.data_path.endswith('"]')}
    keyed: dict[str, list[float]] = {}
    for curve in (curve for curves in own_curves(obj) for curve in curves):
        if curve.data_path in paths or _SWITCHED.search(curve.data_path):
            keyed.setdefault(curve.data_path, []).extend(read_all(curve.keyframe_points, "co", 2)[:, 1].tolist())
    values = {path: stamps.resolved(obj, path) for path in sorted({*paths, *keyed})}
    numbers = {path: keyed.get(path) or [value] for path, value in values.items() if isinstance(value, int | float)}
    least, greatest = ({path: float(pick(some)) for path, some in numbers.items()} for pick in (np.min, np.max))
    return [least] if least == greatest else [least, greatest]


def _unswitched_constraints(obj: Any) -> list[tuple[bool, float]]:
    """The state of those that no key or driver switches. A bake's own switches do not count."""
    animated = {path.rpartition(".")[0] for path in animated_paths(obj)}
    constraints = (one for holder in obj.pose.bones for one in own_constraints(holder))
    return [(one.mute, one.influence) for one in constraints if one.path_from_id() not in animated]
