"""Limits hold however the scene was made."""

import bpy
import pytest
from ava_perception import api
from ava_perception.simulation import limits
from support.scenes import inventory, still_ball, watcher


def test_too_many_filters_from_a_script_are_refused(scene, tmp_path):
    rig, _ = watcher(scene, 2), still_ball(scene)
    filters = rig.ava.hearing_filters
    while len(filters) <= 100:
        filters.add().kind = "range"
    before = inventory()
    for call in (api.bake, api.events, lambda: api.save_preset(rig, tmp_path / "mine.toml")):
        with pytest.raises(api.AvaError, match="'hearing' has 101 filters"):
            call()
    assert inventory() == before
    filters.remove(100)
    api.bake()


def test_scenery_that_deforms_counts_toward_a_takes_size(scene, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_TAKE", 4e6)
    watcher(scene, 60), still_ball(scene)
    # 120 kB a frame, once it deforms.
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=99, y_subdivisions=99, location=(0, 9, 0))
    sea = bpy.context.object
    assert api.events()
    sea.modifiers.new("Wave", "WAVE")
    before, visited = inventory(), []
    bpy.app.handlers.frame_change_post.append(note := lambda scene, *unused: visited.append(scene.frame_current))
    try:
        with pytest.raises(api.AvaError, match="meshes that move or deform"):
            api.bake()
    finally:
        bpy.app.handlers.frame_change_post.remove(note)
    assert 1 < max(visited) < 10
    assert inventory() == before
    scene.frame_end = 12
    assert api.events()
