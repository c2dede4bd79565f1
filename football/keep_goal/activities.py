"""The names of what a keeper does."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import dot
from ...motion.actor import Actor
from ...motion.requests.kinds import Save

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
    "smother",
)
# The heights of the ball that part low, middle and high dives; and scoops, standing catches and high catches.
_DIVE_HEIGHTS = (0.7, 1.6)
_CATCH_HEIGHTS = (0.65, 1.6)


def saves_made(body: Actor, pitchward: Floats) -> dict[str, Bools]:
    """Who is making each save. `pitchward` (A, 3) tells a punch from a tip."""
    save = body.save
    if not np.count_nonzero(save):
        return {}
    dive, height = body.dive, (body.intercept.point - body.position)[:, 2] / body.build.scale
    kind = np.where(dive.is_collapse, 0, 1 + np.digitize(dive.height, _DIVE_HEIGHTS))
    made = ACTIVITIES.index("collapse left") + 4 * kind + 2 * (dive.side > 0) + dive.is_one_handed
    catches = save == int(Save.CATCH)
    made[catches] = ACTIVITIES.index("low scoop") + np.digitize(height[catches], _CATCH_HEIGHTS)
    made[save == int(Save.JUMP)] = ACTIVITIES.index("high catch")
    made[save == int(Save.BLOCK)] = ACTIVITIES.index("foot block")
    parry = dot(body.parry, pitchward)  # NaN where it does not parry.
    made[parry > 0], made[parry <= 0] = ACTIVITIES.index("punch"), ACTIVITIES.index("tip over")
    saving = save != int(Save.NONE)
    return {ACTIVITIES[one]: saving & (made == one) for one in set(made[saving].tolist())}
