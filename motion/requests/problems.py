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
    SEATED = 12
    NO_SEAT = 13
    SEAT_TOO_HIGH = 14
    NO_ROOM = 15
    TOO_HARD = 16
    SEAT_TAKEN = 17
    HELD_BY_ANOTHER = 18
    IN_THE_WAY = 19
    TOO_FAR_TO_WALK = 20
    NO_TAKER = 21
    OFFER_UNSEEN = 22
    TAKER_FULL = 23
    TAKER_BUSY = 24
    TOO_FAR_APART = 25
    HANDS_BUSY = 26
    BEHIND = 27


EXPLANATIONS = {
    Problem.NO_TAKER: "only another agent with arms can take it",
    Problem.OFFER_UNSEEN: "the taker did not see the offer. Turn it to the giver, and check its vision and its filters",
    Problem.TAKER_FULL: "the taker has no hand free for it. Have it put something down first",
    Problem.TAKER_BUSY: "the taker was busy with something else. Leave more time after its last beat",
    Problem.TOO_FAR_APART: "the two cannot reach each other. Move them nearer, or have one stand first",
    Problem.HANDS_BUSY: "its hands are busy with another beat. Move one of the two",
    Problem.BEHIND: "that is too far behind it, and it cannot turn just then. Have it stand, or face that first",
    Problem.NO_WAY: "it knows of no way there",
    Problem.IN_THE_WAY: "someone is in its way",
    Problem.TOO_FAR_TO_WALK: "that is over a kilometre off. Check the scene's units, or add stops between",
    Problem.OUT_OF_REACH: "that is out of its reach",
    Problem.UNKNOWN: "it does not know where that is",
    Problem.FIXED: "that cannot be moved; turn on its Take Over",
    Problem.HANDS_FULL: "its hands are full",
    Problem.HELD_BY_ANOTHER: "someone else is holding that",
    Problem.HANDS_EMPTY: "it holds nothing",
    Problem.TOO_FAR: "that is too far to throw",
    Problem.TOO_HARD: "that is too far to kick",
    Problem.NO_ARMS: "no pair of arms with elbows was found in its rig. Name their bones under Character > Rig",
    Problem.NO_LEGS: "it cannot walk. It must stand upright on two legs with knees, which Character > Rig lists",
    Problem.OUT_OF_VIEW: "it cannot turn its gaze that far in the time",
    Problem.TOO_LATE: "it cannot get to the ball in time",
    Problem.SEATED: "it cannot do that from where it sits. Move the target nearer, or have it stand first",
    Problem.NO_SEAT: "there is nothing to sit on there. Aim it at a seat, or at a place on top of one",
    Problem.SEAT_TOO_HIGH: "that is too high for it to sit on",
    Problem.SEAT_TAKEN: "someone else is on that seat",
    Problem.NO_ROOM: "there is no room there for its legs. Move the seat clear of what stands before it",
}
