"""A body gets up from where an action leaves it sitting or lying."""

import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.geometry import length
from support.performing import X, Y, action_on, performer, places, slide
from support.scenes import happenings, played

# The turn of the hips and the height at which they end.
FALLS = {"back": (X, -90, 0.12), "front": (X, 90, 0.14), "side": (Y, 90, 0.2)}


def lying(obj, way, frames=6):
    axis, degrees, height = FALLS[way]
    held, drop = (1, frames), height - obj.data.bones["hips"].head_local.z
    return action_on(obj, {"hips": (axis, dict.fromkeys(held, degrees))}, {"hips": dict.fromkeys(held, (0, 0, drop))})


@pytest.mark.parametrize("way", FALLS)
def test_it_gets_up_over_its_feet_in_time_for_the_next_beat(scene, way):
    obj = performer(scene, 140)
    api.make_agent(obj)
    api.add_beat(obj, "play", 1, action=lying(obj, way, 24))
    api.add_beat(obj, "go_to", 136, (0.5, -0.5, 0))
    live = played(scene, obj)[23:]
    hips, head = places(obj, live, "hips"), places(obj, live, "head")
    feet = (places(obj, live, "foot_l") + places(obj, live, "foot_r")) / 2
    rising = (hips[:, 2] > 0.65).argmax()
    assert hips[0, 2] < 0.21 < 0.85 < hips[-1, 2]
    assert 40 < rising < 60, "it takes about two seconds to leave the ground"
    assert length((hips - feet)[rising, :2]) < 0.25, "its weight is over its feet"
    assert head[:, 2].min() > 0.08
    assert slide(obj, live[:75]) < 0.015
    assert length(hips[-1, :2] - (0.5, -0.5)) < 0.1
    assert not happenings(scene, "late")


def test_it_stays_down_for_an_action_that_follows(scene):
    obj = performer(scene, 50)
    api.make_agent(obj)
    api.add_beat(obj, "play", 1, action=lying(obj, "back", 22))
    api.add_beat(obj, "play", 24, action=lying(obj, "back", 30))
    head = places(obj, played(scene, obj), "head")[20:]
    assert np.ptp(head, axis=0).max() < 0.06
