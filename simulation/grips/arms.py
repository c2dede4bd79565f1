"""The least change to a pose that puts a hand at a given place."""

import cython

from ...motion.body.limbs import Limbs
from ...motion.body.skeleton import Body, Pose
from .places import Place

if not cython.compiled:
    from ...basics.rotations import angle_between, from_rotation_vector, rotation_between, to_rotation_vector
    from ...basics.scalars import radians, ramp
    from ...basics.vectors import Index, Vec, bool_at, float_at, mat_at, put_mat, put_vec, vec_at
    from ...motion.body.limbs import bend_limb
    from ...motion.body.skeleton import arm_joints

_EASY_EXTENSION = 0.95  # Of the arm. Beyond it the shoulder comes forward.
_MOST_SHRUG_RADIANS = 0.4
_MOST_WRIST_BEND_CHORD = 1.45  # Of the unit circle: 93 degrees.
# An elbow swings round to ease a wrist that is bent by more than the first of these, and fully at the second.
_EASY_WRIST_RADIANS = radians(35)
_STRAINED_WRIST_RADIANS = radians(75)
_MOST_ELBOW_SWING_RADIANS = 0.6
_FOREARM_TWIST_SHARE = 0.5


def put_hand(body: Body, arms: Limbs, pose: Pose, agent: Index, side: Index, place: Place) -> None:
    """In place, as nearly as the arm and the wrist allow."""
    shoulder, elbow, wrist = arm_joints(side)
    target, turn, finger = vec_at(place.position), mat_at(place.rotation), vec_at(body.fingertip, agent, side).unit()
    if bool_at(body.present, agent, shoulder - 1):
        _lend_shoulder(pose, agent, side, target, float_at(arms.span, agent, side))
    along, before = turn * finger, mat_at(pose.rotation, agent, wrist) * finger
    bend_limb(pose, agent, shoulder, vec_at(arms.hinge, agent, side), target)
    _swing_elbow(pose, agent, side, along, min(angle_between(along, before) / _EASY_WRIST_RADIANS, 1.0))
    if not bool_at(body.present, agent, wrist):
        return
    forearm = (vec_at(pose.position, agent, wrist) - vec_at(pose.position, agent, elbow)).unit()
    posed = mat_at(pose.rotation, agent, wrist)
    most = max((posed * finger - forearm).length(), _MOST_WRIST_BEND_CHORD)
    turn = rotation_between(along, (forearm + (along - forearm).limited(most)).unit()) * turn
    twist = _FOREARM_TWIST_SHARE * to_rotation_vector(turn * posed.inverse()).dot(forearm)
    put_mat(from_rotation_vector(forearm * twist) * mat_at(pose.rotation, agent, elbow), pose.rotation, agent, elbow)
    put_mat(turn, pose.rotation, agent, wrist)


@cython.cfunc
def _swing_elbow(pose: Pose, agent: Index, side: Index, along: Vec, share: float) -> None:
    """About the line from shoulder to wrist, so that the forearm comes nearer to `along`."""
    shoulder, elbow, wrist = arm_joints(side)
    root, middle = vec_at(pose.position, agent, shoulder), vec_at(pose.position, agent, elbow)
    end = vec_at(pose.position, agent, wrist)
    line, forearm = (end - root).unit(), (end - middle).unit()
    strain = ramp(angle_between(forearm, along), _EASY_WRIST_RADIANS, _STRAINED_WRIST_RADIANS)
    gain = forearm.reject(line).unit().cross(along).dot(line)
    turn = from_rotation_vector(line * (_MOST_ELBOW_SWING_RADIANS * share * strain * gain))
    put_vec(root + turn * (middle - root), pose.position, agent, elbow)
    for joint in range(shoulder, wrist + 1):
        put_mat(turn * mat_at(pose.rotation, agent, joint), pose.rotation, agent, joint)


@cython.cfunc
def _lend_shoulder(pose: Pose, agent: Index, side: Index, target: Vec, span: float) -> None:
    shoulder, _, wrist = arm_joints(side)
    root, clavicle = vec_at(pose.position, agent, shoulder), shoulder - 1
    easy = max(_EASY_EXTENSION * span, (vec_at(pose.position, agent, wrist) - root).length())
    lacking = (target - root).length() - easy
    if lacking <= 0:
        return
    collar = root - vec_at(pose.position, agent, clavicle)
    along, swing = collar.unit(), min(lacking / max(collar.length(), lacking), _MOST_SHRUG_RADIANS)
    turn = rotation_between(along, (along + (target - root).unit().reject(along) * swing).unit())
    put_mat(turn * mat_at(pose.rotation, agent, clavicle), pose.rotation, agent, clavicle)
    for joint in range(shoulder, wrist + 1):
        put_vec(vec_at(pose.position, agent, joint) + turn * collar - collar, pose.position, agent, joint)
