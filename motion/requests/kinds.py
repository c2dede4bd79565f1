"""The words that requests and the body's state are put in."""

from enum import IntEnum

# How urgently it moves over the ground. Any value between these will do.
CALM = 0.0
URGENT = 1.0


class Priority(IntEnum):
    """Who asks, in rising order."""

    BEHAVIOUR = 0
    REACTION = 1
    BEAT = 2
    ASIDE = 3  # A beat for one arm, which leaves the rest of the body to the others.


class Movement(IntEnum):
    """What has a part of the body. A later one may take it from an earlier. NONE leaves it to idling and walking."""

    NONE = 0
    POSTURE = 1  # Such as sitting, with the ways into it and out of it.
    GESTURE = 2
    HOP = 3
    REACH = 4
    HANDLE = 5  # Picking up or putting down.
    THROW = 6
    SPREAD = 7  # On one knee, with the arms wide.
    JUMP = 8  # Or blocking with a foot.
    KICK = 9  # Or heading.
    DIVE = 10
    GET_UP = 11


class Stance(IntEnum):
    AT_EASE = 0
    ALERT = 1  # Expecting a throw.
    EASY = 2  # A keeper between shots.
    READY = 3  # A keeper who is set.
    SPREAD = 4  # A keeper who makes itself big.


class Save(IntEnum):
    NONE = 0
    CATCH = 1
    JUMP = 2
    BLOCK = 3
    DIVE = 4


class Technique(IntEnum):
    """Of playing a ball. Left to it, it heads a high one and kicks any other."""

    USUAL = 0
    HEADER = 1
    DIVING_HEADER = 2
    OVERHEAD = 3
    BACKHEEL = 4
    TOUCH = 5  # In its stride, as it dribbles.
    BLOCK = 6  # The velocity is that at which the ball comes.


class Manner(IntEnum):
    """Of a throw or a kick. Left to it, far throws go overarm, and it kicks with its right foot."""

    USUAL = 0
    UNDERARM = 1
    OVERARM = 2
    ROLLED = 3  # With one hand, along the ground.
    LEFT_FOOT = 4
    SLUNG = 5  # With one hand, however large the ball, as a keeper throws.
