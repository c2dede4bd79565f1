"""How people walk and run, by speed and through a foot's swing. In the body's own units, and degrees.

The timing is a fit to 58 recorded walks and to runs. The shapes are fitted by eye to the walk and the run of the Open
Motion Project (ACCAD, The Ohio State University; CC BY 3.0).
"""

import cython

from ...basics.table import rounded

if not cython.compiled:
    from ...basics.table import Table

# By speed.
STEP_TIME = Table({0: 0.37, 0.25: 0.5, 0.5: 0.62, 0.8: 0.66, 1.3: 0.552, 1.8: 0.468, 2.3: 0.4, 3.2: 0.37, 8: 0.26})
HURRIED_STEP_TIME = Table({0: 0.21, 1.5: 0.25, 3.2: 0.33, 8: 0.26})
WALKING_SWING = Table({0.8: 0.78, 1.3: 0.83, 1.8: 0.9})  # As a share of a step, with the last roll over the toes.
RUNNING = Table({1.95: 0.0, 2.5: 1.0})
PELVIS_BOB = Table({0.25: 0.0, 1.8: 0.02, 2.1: 0.0, 2.6: -0.036, 3.2: -0.047, 8: -0.025})  # Up at mid-stance.
PELVIS_SINK = Table({0.0: 0.0, 0.8: 0.014, 1.3: 0.027, 1.8: 0.054, 2.6: 0.07, 8: 0.085})
PELVIS_SWAY = Table({0.0: 0.022, 0.8: 0.024, 1.8: 0.015, 3.2: 0.008})
PELVIS_SWIVEL = Table({0.0: 0.0, 1.2: 6.5, 4: 9.0})
PELVIS_DROP = Table({0.0: 1.5, 1.2: 4.0, 4: 8.0})
CHEST_SWIVEL = Table({0.0: 0.0, 1.2: 3.0, 3.2: 9.0})  # In the world, against the pelvis.
LEAN = Table({0.0: 0.0, 1.8: 3.5, 3.2: 10.0, 8: 17.0})
SHOULDER = Table({0.0: 0.0, 1.2: -6.0, 1.9: -10.0, 2.6: -29.0})  # Forward of where the upper arm hangs.
SHOULDER_SWING = Table({0.1: 0.0, 0.8: 9.0, 1.8: 19.0, 3.2: 26.0, 8: 45.0})
ELBOW = Table({0.0: 0.0, 1.2: 6.0, 1.9: 14.0, 2.6: 62.0, 5: 70.0})  # More than when it hangs.
ELBOW_SWING = Table({0.1: 0.0, 1.2: 13.0, 3.2: 17.0})
KICK_BACK = Table({1.95: 0.0, 2.6: 0.05, 3.2: 0.08, 4.4: 0.22, 8: 0.36})  # What a run adds to the foot's lift.

# What a lively body adds to those, so that its weight shows. An animator's walk has twice a capture's shoulders.
HEFT_BOB_SHARE = Table({0.8: 0.17, 1.8: 0.12, 3.2: 0.15, 5: 0.35})
HEFT_SWAY = Table({0.8: 0.0, 1.2: 0.006, 3.2: 0.008})
HEFT_CHEST_SWIVEL = Table({0.0: 0.0, 1.0: 4.5, 1.8: 4.5, 3.2: 7.0})
HEFT_SHOULDER_DIP = Table({0.2: 0.0, 1.0: 1.7, 3.2: 2.0})  # Toward the leg that bears the weight.
HEFT_NOD = Table({0.2: 0.0, 1.0: 0.8, 1.9: 1.0, 2.6: -2.0})  # By which the chest gives as the pelvis comes down.
HEFT_LEAN = Table({1.8: 0.0, 2.6: 4.0, 5: 5.0})

# By how far a planted foot is behind the pelvis.
HEEL_RISE = Table({0.11: 0.0, 0.18: 4.0, 0.25: 12.0, 0.33: 25.0, 0.41: 44.0, 0.48: 60.0, 0.56: 70.0})

# By how far a foot steps to the side. A long, low step would skim the ground as it landed.
SIDE_STEP_LIFT = Table({0.4: 0.0, 0.7: 0.02})

# Through a swing, from 0 to 1.
LIFT = rounded({0: 0.0, 0.1: 0.5, 0.27: 1.05, 0.55: 0.45, 0.72: 0.24, 0.88: 0.24, 1: 0.0})
STEP_LIFT = rounded({0: 0.0, 0.14: 0.75, 0.45: 1.05, 0.84: 0.8, 1: 0.0})  # Of a short step.
KICK = rounded({0: 0.0, 0.1: 0.25, 0.34: 1.1, 0.7: 0.35, 0.92: 0.03, 1: 0.0})
PUSH_KEPT = rounded({0: 1.0, 0.12: 1.14, 0.4: 0.72, 0.7: 0.12, 0.85: 0.0, 1: 0.0})  # Of the heel's rise at lift-off.
LANDING_TAKEN = rounded({0: 0.0, 0.55: 0.0, 0.88: 1.15, 1: 1.0})  # Of the pitch with which it lands.

# A turn on the spot: soft knees, the weight on the ball of each foot in turn, a rounded back, and bent elbows.
PIVOT_SINK = 0.021
PIVOT_SWAY = 0.018
PIVOT_FORWARD = 0.05
PIVOT_PELVIS_PITCH = -8.0
PIVOT_CHEST_PITCH = 20.0
PIVOT_BANK_PER_TURN_RATE = 0.8
PIVOT_SHOULDER = -15.0
PIVOT_ELBOW = 27.0
PIVOT_INNER_ELBOW = 6.0
PIVOT_INNER_HAND_OUT = 0.03  # In arm lengths.
PIVOT_ELBOW_OUT = -0.3
PIVOT_OUTER_FOOT_LIFT = 0.02
PIVOT_OUTER_FOOT_PITCH = 22.0

FULL_STRIDE = 1.4
FOOT_LIFT = 0.1
SHORT_STEP_LIFT = 0.036
HEEL_STRIKE_PITCH = -20.0
FOREFOOT_STRIKE_PITCH = 10.0
PITCH_PER_KICK_HEIGHT = 150.0
