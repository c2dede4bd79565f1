"""Limits hold however the scene was made."""

import pytest
from ava_perception import api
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
