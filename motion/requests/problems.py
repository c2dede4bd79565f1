"""Why a request could not be met."""

from enum import IntEnum


class Problem(IntEnum):
    NONE = 0
    NO_WAY = 1
    OUT_OF_REACH = 2
    UNKNOWN = 3
    FIXED = 4
    HANDS_FULL = 5
    HANDS_EMPTY = 6
    TOO_FAR = 7
    NO_ARMS = 8
    NO_LEGS = 9
    OUT_OF_VIEW = 10
    TOO_LATE = 11


EXPLANATIONS = {
    Problem.NO_WAY: "it knows of no way there",
    Problem.OUT_OF_REACH: "that is out of its reach",
    Problem.UNKNOWN: "it does not know where that is",
    Problem.FIXED: "that cannot be moved; turn on its Take Over",
    Problem.HANDS_FULL: "its hands are full",
    Problem.HANDS_EMPTY: "it holds nothing",
    Problem.TOO_FAR: "that is too far to throw",
    Problem.NO_ARMS: "no pair of arms with elbows was found in its rig. Name their bones under Character > Rig",
    Problem.NO_LEGS: "it cannot walk. It must stand upright on two legs with knees, which Character > Rig lists",
    Problem.OUT_OF_VIEW: "it cannot turn its gaze that far in the time",
    Problem.TOO_LATE: "it cannot get to the ball in time",
}
