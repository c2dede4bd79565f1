"""The one body, baked on real rigs and measured on their bones. `tools/benchmarks/body_rigs.py` gives the table."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from mathutils import Matrix
from support import living_body as body
from support.living_body import FOOT, SHIN, THIGH, Stage
from support.rig_measures import keyed_bones, throw_at
from support.scenes import add_box, assert_same, bone_matrices, key, played


@pytest.fixture
def stage(open_character):
    return lambda title: Stage(open_character(title).obj, title.split()[0])


def assert_sure_footed(film):
    assert film.slide() < body.MOST_SLIDE
    assert max(film.depth(), film.hover()) < body.MOST_OFF_GROUND


def assert_within(figures, bounds):
    assert not {name: figures[name] for name, (low, high) in bounds.items() if not low <= figures[name] <= high}


def test_it_stands_at_ease_and_turns_round_to_a_sound(stage):
    film = stage("Rocketbox").turn(2.5)
    assert film.arms_out() < body.MOST_ARMS_OUT
    assert abs(film.hips_turn()[-1]) > 135
    assert_within({"turn": film.turn_time()}, {"turn": body.HUMAN_TURN_TIME})
    assert_sure_footed(film)


@pytest.mark.parametrize(
    ("title", "speed", "human"),
    [("Rocketbox", 1.3, body.human_walk(1.3)), ("Quaternius", body.RUNNING_SPEED, body.HUMAN_RUN)],
)
def test_it_walks_or_runs_a_keyed_path_as_people_do(stage, title, speed, human):
    film = stage(title).travel(speed, 3.6)
    assert_within(film.gait(), human)
    assert_sure_footed(film)


@pytest.mark.parametrize(
    ("title", "speed", "ground"), [("KayKit", 1.1, "slope"), ("KayKit", 0.55, "stairs"), ("Quaternius", 0.55, "stairs")]
)
def test_its_feet_meet_a_slope_and_stairs(stage, title, speed, ground):
    staged = stage(title)
    film = staged.travel(speed, 3.5, ground)
    assert film.soles[-1, ..., 2].min() > 0.3 * staged.size
    assert_sure_footed(film)


def test_rigify_s_deforming_bones_walk_as_the_body_does(stage):
    film = stage("Rigify IK").travel(1.3, 1.2)
    thighs = np.linalg.norm(film.joints[SHIN] - film.joints[THIGH], axis=-1)
    assert film.swings() > 1 and np.ptp(thighs) < 0.001
    assert_sure_footed(film)


def test_a_seated_character_stays_seated(stage):
    staged = stage("Rocketbox")
    bones = staged.obj.pose.bones
    for joint, angle in ((THIGH, 1.5), (SHIN, -1.5)):
        for bone in (bones[at] for at in staged.limbs[joint].tolist()):
            bone.matrix_basis = Matrix.Rotation(angle, 4, "Z")
    seated = bone_matrices(staged.obj)[staged.limbs[: FOOT + 1]]
    film = staged.turn(1.5)
    assert_same(seated, film.matrices[:, staged.limbs[: FOOT + 1]], 1e-4, 0.05)
    assert film.arms_out() < body.MOST_ARMS_OUT and abs(film.head_turn()[-1]) > 45


def test_a_walk_cycle_stays_as_it_is(open_character):
    character, scene = open_character("CesiumMan"), bpy.context.scene
    obj = character.obj
    throw_at(scene, character, 16)
    own = played(scene, obj)
    api.make_agent(obj)
    api.bake()
    legs = [at for at, bone in enumerate(obj.pose.bones) if bone.name.startswith("leg")]
    assert_same(own[:, legs], played(scene, obj)[:, legs])
    assert not [name for name in keyed_bones(obj) if "arm" in name or "leg" in name]


def test_one_that_a_parent_carries_stands(stage):
    staged = stage("Quaternius")
    boat = add_box(staged.scene, (0, 0, 0), (1, 1, 1), "Boat")
    boat.data.transform(Matrix.LocRotScale((0, 0, -0.25), None, (3, 3, 0.5)))
    staged.obj.parent = key(
        key(boat, {1: (0, 0, 1), 46: (1, 3, 1.2)}), {1: (0, 0, 0), 46: (0, 0, 0.8)}, "rotation_euler"
    )
    film = staged.bake(1.5)
    decks = [staged.scene.frame_set(frame) or np.array(boat.matrix_world) for frame in range(1, 47)]
    on_deck = np.linalg.inv(decks)[:, None] @ film.matrices[:, staged.limbs[FOOT]]
    assert np.ptp(on_deck[..., :3, 3], axis=0).max() < body.MOST_SLIDE


def test_at_no_liveliness_only_what_looks_is_moved(stage):
    staged = stage("Rocketbox")
    film = staged.turn(1.5, liveliness=0)
    bones = staged.obj.pose.bones
    looking = {f"Bip01 {name}" for name in ("Spine1", "Spine2", "Neck", "Head", "LEye", "REye")}
    # A Biped's clavicles hang from its neck, so it takes keys to hold them still on the chest.
    held = {"Bip01 L Clavicle", "Bip01 R Clavicle"}
    assert looking <= keyed_bones(staged.obj) <= looking | held | {"Bip01 LEyeBlinkTop", "Bip01 REyeBlinkTop"}
    on_chest = np.linalg.inv(film.matrices[:, [bones.find("Bip01 Spine2")]]) @ film.matrices[:, staged.limbs[-1]]
    assert_same(on_chest[0], on_chest, 0.01, 0.05)
    assert_same(staged.rest[staged.limbs[FOOT]], film.matrices[:, staged.limbs[FOOT]])
