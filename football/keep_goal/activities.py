"""The names of what a keeper does."""

import numpy as np

from ...basics.arrays import Ints
from ...motion.controller import Controller
from ...motion.moves.interceptor import Save

# Left and right are the keeper's own.
ACTIVITIES = (
    *("ready", "hop", "side step", "getting up", "throw", "walking back"),
    *("low scoop", "standing catch", "high catch", "foot block", "tip over", "punch"),
    *("coming for it", "spreading", "gathering", "reacting"),
    *(
        f"{save} {side}{hands}"
        for save in ("collapse", "low dive", "middle dive", "high dive")
        for side in ("left", "right")
        for hands in ("", ", one hand")
    ),
)
# The heights of the ball that part low, middle and high dives; and scoops, standing catches and high catches.
_DIVE_HEIGHTS = (0.7, 1.6)
_CATCH_HEIGHTS = (0.65, 1.6)


def saves_made(body: Controller) -> Ints:
    """(A,) The activity of each keeper that is making a save, or 0."""
    save, diving, height = body.interceptor.save, body.diving, body.interceptor.offset[:, 2]
    kind = np.where(diving.push.collapse, 0, 1 + np.digitize(diving.height, _DIVE_HEIGHTS))
    dive = ACTIVITIES.index("collapse left") + 4 * kind + 2 * (diving.side > 0) + diving.one_hand
    catch = ACTIVITIES.index("low scoop") + np.digitize(height, _CATCH_HEIGHTS)
    made = {
        Save.CATCH: catch,
        Save.JUMP: ACTIVITIES.index("high catch"),
        Save.BLOCK: ACTIVITIES.index("foot block"),
        Save.DIVE: dive,
    }
    return np.select([save == one for one in made], list(made.values()), 0)
