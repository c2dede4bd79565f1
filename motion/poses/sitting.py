"""Sitting down, sitting, and getting up. In the body's own units; angles are degrees.

People take about 2 s each way, and lean 35 to 45 degrees as they meet or leave the seat (Kerr et al. 1997).
"""

from dataclasses import replace
from typing import NamedTuple

from ...basics.table import Table
from .hands import CARRYING_HAND, EASY_HAND, RAISED_HAND
from .key_pose import Angles, KeyPose, hand
from .stances import AT_EASE


class Waypoint(NamedTuple):
    """Of the pelvis, between standing at 0 and seated at 1."""

    time: float
    back: float
    down: float


class Path(NamedTuple):
    pelvis: tuple[Waypoint, ...]
    feet_from: float  # The times between which the heels or the feet rise or come down.
    feet_until: float


SEATED = replace(AT_EASE, turn=Angles(), bend=Angles(pitch=7.0), hand=RAISED_HAND, grip=0.15, propped=1.0)

CONTACT_TIME = 1.25
CONTACT_SPEED = 0.3
SINKING_TIME = 0.08
SETTLED_TIME = 2.0
DESCENT = Path((Waypoint(0.45, 0.24, 0.13), Waypoint(0.95, 0.78, 0.7)), feet_from=0.8, feet_until=CONTACT_TIME)
# Onto a seat from which the feet hang, it backs up to the edge and hitches itself over.
HITCH = Path((Waypoint(0.5, 0.17, 0.1), Waypoint(0.9, 0.5, 0.5)), feet_from=0.55, feet_until=1.1)
HITCH_CLEARANCE = 0.035
SITTING_DOWN = (
    KeyPose(0.45, turn=Angles(pitch=14.0), bend=Angles(pitch=11.0)),
    KeyPose(0.95, turn=Angles(pitch=24.0), bend=Angles(pitch=22.0)),
    KeyPose(CONTACT_TIME, turn=Angles(pitch=15.0), bend=Angles(pitch=27.0)),
)
HANDS_LEAVE_TIME = 0.4
HANDS_RAISED_TIME = 0.8
HANDS_DOWN_TIME = 1.35

RISEN_TIME = 1.6
ASCENT = Path((Waypoint(0.42, 0.97, 1.0), Waypoint(0.8, 0.5, 0.76), Waypoint(1.25, 0.08, 0.16)), 0.05, feet_until=0.55)
SLIDING_OFF = Path((Waypoint(0.3, 0.95, 1.0), Waypoint(0.8, 0.32, 1.0), Waypoint(1.2, 0.06, 0.5)), 0.5, feet_until=1.0)
STANDING_UP = (
    KeyPose(0.55, turn=Angles(pitch=20.0), bend=Angles(pitch=28.0)),
    KeyPose(0.95, turn=Angles(pitch=27.0), bend=Angles(pitch=15.0)),
    KeyPose(RISEN_TIME, turn=AT_EASE.turn, bend=AT_EASE.bend),
)
# The share of that lean, by how far it has to rise. The CMU recording leans 21 degrees to leave a high stool.
RISING_LEAN_SHARE = Table({0.15: 0.55, 0.38: 1.0})
HANDS_FOLLOWING = (0.0, 0.95, 0.6)  # Shares of the pelvis's travel.
HANDS_APART = Table({0.4: 0.0, 0.62: 0.13})  # By how far it has to rise: high knees leave no room under the chest.
HANDS_PUSH_TIME = 0.4
HANDS_FREE_TIME = 1.05
TABLE_PUSH_TIMES = (0.95, 1.55)  # Hands stay on a table until the first, and are free at the second.
# A hand that carries something keeps it before the chest as the trunk leans, or that would go into the lap.
_HELD_UP = hand(wrist=(0.0, 0.64, -0.16), fingers=(-0.3, 0.85, 0.55), palm=(-0.95, -0.3, 0.0))
CARRYING_DOWN = ((0.95, _HELD_UP), (CONTACT_TIME, _HELD_UP), (SETTLED_TIME, CARRYING_HAND))
CARRYING_UP = ((0.55, _HELD_UP), (0.95, _HELD_UP), (RISEN_TIME, CARRYING_HAND))
RISING_HANDS = (
    (0.7, hand(wrist=(0.16, 0.55, -0.66), fingers=(0.0, 0.8, -0.6), palm=(-0.7, -0.4, -0.5))),
    (RISEN_TIME, EASY_HAND),
)

# By how steeply the thighs slope down.
HEEL_RISE = Table({12.0: 0.0, 28.0: 24.0})
SHIN_SLOPE = Table({-40.0: 28.0, 0.0: 5.0, 20.0: -6.0})  # Forward, from the knee.
STEEPEST_THIGH = 24.0  # From a higher seat the feet hang.
HANGING_HEEL = 16.0
HIGHEST_PELVIS = 1.08
BALL_SHARE = 0.66  # Of the foot, from the ankle to where it bends.
SUPPORTED_THIGH_SHARE = 0.62
EDGE_PRESS = 0.022  # It perches so far forward that the seat's edge presses no deeper into a sloping thigh.
USUAL_BACK = 0.155  # Behind the hips. One that reaches further sits further forward.
LEAST_PERCH = 0.07
FLESH_GIVE = 0.004
KNEE_SPLAY = 0.2
HEEL_ROOM = 0.17  # From the edge to the ankles.
LEAST_HEEL_ROOM = 0.1  # Where a table leaves no more.
BELLY_ROOM = 0.06  # From a table, since a belly comes forward as the hips bend.
BEHIND_A_TABLE = Table({0.0: 0.0, 0.3: 1.0})  # How far it keeps that room, by how far down it is.
# The share of its leans, by how far the pelvis may come forward before the belly meets a table.
TABLE_LEAN_SHARE = Table({0.05: 0.45, 0.3: 1.0})

# Where the wrists rest.
KNEE_SHARE = 0.85
PAST_THE_BELLY = 0.15  # A share of the thigh.
LAP_THIGH_SHARE = Table({0.0: 0.52, 0.2: KNEE_SHARE})  # From the hip to the knee, by how far that is above it.
LAP_FLESH_SHARE = 0.85  # The top of a thigh is this share of the seat's depth above its bone.
LAP_HAND_OUTWARD = 0.04
WRIST_HEIGHT = 0.028
TABLE_HAND_ACROSS = 0.17
TABLE_HAND_INSET = 0.04  # Past its edge.
FINGERS_INWARD = 46.0
