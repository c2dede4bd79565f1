"""The keeper on the evaluated bones of baked rigs. tools/benchmarks/keeper_rigs.py does so over many shots."""

import bpy
import pytest
from ava_perception.blender.stock.mannequin import add_mannequin
from support.baked_keeper import BakedKeeper
from support.rigs import import_sample

SHOT = (1.9, 1.3, 21, 17, "none")


@pytest.mark.parametrize("name", ["mannequin", "Quaternius", "Rocketbox"])
def test_a_baked_dive_is_sound_and_ends_as_a_trial_does(scene, request, name):
    rig = add_mannequin(scene) if name == "mannequin" else import_sample(request.getfixturevalue("samples"), name)
    keeper = BakedKeeper(bpy.context.scene, rig)
    measured = keeper.measure(SHOT, 2.6)
    assert measured.slide < 0.02
    assert measured.depth < 0.002
    assert measured.bend > 0
    assert measured.off_parabola < 0.01
    assert measured.gap < 0.03
    assert measured.sideways <= 3.6
    assert measured.bone_turn <= 35
    assert measured.freeze <= 4
    assert [measured.outcome] == keeper.trial_outcomes([SHOT])
