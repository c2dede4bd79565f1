"""Plain rigs are keyed straight from the take, and others as Blender poses them. Both play as they did live."""

import pytest
from ava_perception import api
from ava_perception.blender.bake.recording import Recording
from support.scenes import assert_same, key, passing_ball, played, watcher


def _still(rig):
    pass


def _animated(rig):
    key(rig, {1: (0, 0, 0), 16: (0.3, -0.4, 0)})
    key(rig, {1: (1, 1, 1), 16: (1.05, 1.05, 1.05)}, "scale")
    key(rig, {1: (1, 0, 0, 0), 16: (1, 0.1, 0.2, 0)}, 'pose.bones["spine"].rotation_quaternion')


def _constrained(rig):
    limit = rig.pose.bones["spine"].constraints.new("LIMIT_SCALE")
    limit.use_max_y, limit.max_y = True, 2


def _squashed(rig):
    eye = next(bone for bone in rig.pose.bones if "eye" in bone.name)
    key(rig, {1: (1, 1, 1), 16: (1.1, 0.9, 1.1)}, eye.path_from_id("scale"))


@pytest.mark.parametrize(
    ("edit", "is_plain"), [(_still, True), (_animated, True), (_constrained, False), (_squashed, False)]
)
def test_only_rigs_that_need_it_are_posed_on_every_frame(scene, monkeypatch, edit, is_plain):
    rig, sampled, sample = watcher(scene, 16, "catcher"), [], Recording.sample
    passing_ball(scene, (-1, -3, 1.9), (0.3, 0, 1.3))
    edit(rig)
    live = played(scene, rig)
    monkeypatch.setattr(Recording, "sample", lambda *arguments: sampled.append(sample(*arguments)))
    api.bake()
    assert len(sampled) == (0 if is_plain else 16)
    assert_same(played(scene, rig), live, 1e-3, 0.1)
