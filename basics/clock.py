"""The simulation's own clock. Time is in seconds from the start of the take."""

# 24, 30 and 60 frames a second all fall on ticks.
TICKS_PER_SECOND = 120
TICK = 1 / TICKS_PER_SECOND

# Sight, hearing and thought run on every second tick, which is already faster than human flicker fusion.
TICKS_PER_THOUGHT = 2
THOUGHT = TICK * TICKS_PER_THOUGHT

# Behaviours and skills decide less often still.
TICKS_PER_DECISION = 2 * TICKS_PER_THOUGHT
DECISION = TICK * TICKS_PER_DECISION
