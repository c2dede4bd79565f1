"""Pointing and waving, with the right hand. In the body's own units; angles are degrees.

In the CMU recording of a person who directs traffic, the arm takes 0.6 s to come up, and is 0.98 of its length out.
"""

from .key_pose import hand

RAISING_TIME = 0.62
# The elbow bends on the way up, and again on the way down.
BENT_HAND = hand(wrist=(0.16, 0.5, -0.36), fingers=(0.0, 0.9, 0.45), palm=(-0.9, 0.2, -0.3))
LOWERING_TIME = 0.35

POINTING_STRETCH = 0.99
POINTING_PALM = (-0.6, -0.1, -0.8)
INDEX_DROOP_DEGREES = 11.0  # From the line of the hand, which the wrist makes up for.
POINTED_TIME = 0.9  # After the beat.

WAVING_HAND = hand(wrist=(0.4, 0.42, 0.24), fingers=(0.08, 0.12, 1.0), palm=(-0.15, 1.0, -0.1))
# At the far end of a swing. The forearm swings from the elbow, and the fingers trail it.
WAVE_SWING = hand(wrist=(0.18, -0.02, -0.04), fingers=(0.0, 0.0, 0.0), palm=(0.0, 0.0, 0.0))
WAVE_FLOP = hand(wrist=(0.0, 0.0, 0.0), fingers=(0.5, 0.0, 0.0), palm=(0.0, 0.0, 0.0))
WAVE_FLOP_LAG_DEGREES = 35.0
WAVE_PERIOD = 0.46
WAVING_BEFORE_TIME = 0.3  # For which it has been waving on the beat.
WAVED_TIME = 1.0
