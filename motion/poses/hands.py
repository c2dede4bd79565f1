"""The shapes that hands take."""

from .key_pose import hand

HANGING_HAND = hand(wrist=(0.115, 0.08, -0.968), fingers=(-0.03, 0.22, -1.0), palm=(-0.92, -0.38, 0.0))
EASY_HAND = hand(wrist=(0.2, 0.18, -0.9), fingers=(0.05, 0.35, -0.9), palm=(-0.95, -0.2, 0.0))
LOW_HAND = hand(wrist=(0.32, 0.42, -0.68), fingers=(0.2, 0.7, -0.6), palm=(-0.9, 0.3, 0.0))
ALERT_HAND = hand(wrist=(0.1, 0.56, -0.45), fingers=(0.1, 0.9, 0.35), palm=(-0.85, 0.4, 0.2))
READY_HAND = hand(wrist=(0.28, 0.74, -0.2), fingers=(0.35, 0.7, 0.6), palm=(-0.75, 0.65, -0.1))
CARRYING_HAND = hand(wrist=(-0.03, 0.47, -0.5), fingers=(-0.3, 1.0, 0.1), palm=(-0.95, -0.27, 0.15))
RAISED_HAND = hand(wrist=(0.12, 0.4, -0.46), fingers=(0.0, 1.0, 0.2), palm=(-0.95, 0.1, -0.1))
GUARD_HAND = hand(wrist=(-0.02, 0.66, -0.1), fingers=(-0.1, 0.7, 0.7), palm=(-0.7, 0.5, -0.4))
# The upper hand of a body on its side, out of the way of its face and ready to push on the ground.
FENDING_HAND = hand(wrist=(-0.2, 0.72, -0.3), fingers=(-0.4, 0.8, 0.3), palm=(-0.9, -0.3, -0.2))
STRETCHED_HAND = hand(wrist=(0.02, 0.42, 0.82), fingers=(0.0, 0.25, 1.0), palm=(-0.3, 0.9, -0.2))
BRACED_HAND = hand(wrist=(0.0, 0.72, 0.42), fingers=(-0.1, 0.6, 0.8), palm=(-0.5, 0.7, -0.5))
TRAILING_HAND = hand(wrist=(0.58, 0.36, -0.55), fingers=(0.6, 0.5, -0.6), palm=(-0.6, 0.6, -0.3))
SPREAD_HAND = hand(wrist=(0.6, 0.42, -0.6), fingers=(0.6, 0.4, -0.7), palm=(-0.3, 0.9, 0.2))
SWUNG_BACK_HAND = hand(wrist=(0.42, -0.36, -0.72), fingers=(0.4, -0.2, -0.9), palm=(-0.9, -0.3, -0.2))
STARTLED_HAND = hand(wrist=(0.1, 0.5, -0.34), fingers=(-0.1, 0.8, 0.55), palm=(-0.8, 0.1, -0.5))
SHIELDING_HAND = hand(wrist=(-0.06, 0.5, 0.36), fingers=(-0.45, 0.05, 0.9), palm=(-0.3, 0.9, -0.1))

# Where two hands hold a thing, as the CARRY control has it.
AT_CHEST = (0.0, 0.46, -0.2)
AT_WAIST = (0.0, 0.52, -0.52)
BEFORE_FACE = (0.1, 0.68, 0.36)
