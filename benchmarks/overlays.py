"""What the default overlays add to the goalkeeper demo's replay, and to a crowd's bake and replay.

Replay is the evaluation of each frame. The overlays add what the viewport does before it hands triangles to the GPU.
Drawing itself needs a window and is left out on both sides, which makes the overlays' share look larger than it is.
"""

import os
import sys
import time
from collections.abc import Callable
from typing import Any

import ava_perception
import bpy
from ava_perception import api
from ava_perception.basics.progress import finish
from ava_perception.host import overlays
from ava_perception.host.demo import crowd, goalkeeper
from ava_perception.host.overlays import holder, viewport
from ava_perception.host.overlays.views import camera_view
from ava_perception.host.session import drop, session_of
from ava_perception.overlays.buffers import buffers_for

MOST_ADDED = 0.25
ROUNDS, CROWD_FRAMES = 3, 48


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def replay(scene: Any, how: str) -> float:
    """Seconds a frame, with overlays "off", "drawn" for a viewport, or as the "geometry" of a plain Blender."""
    obj = holder.find(scene)
    obj.hide_viewport, scene.ava_overlays.has_viewport = how == "off", how == "drawn"
    scene.update_tag()
    frames = range(scene.frame_start, scene.frame_end + 1)
    scene.frame_set(frames[-1])

    def play() -> None:
        for frame in frames:
            scene.frame_set(frame)
            if how == "drawn":
                shown = viewport.shapes_on_show(scene, holder.find(scene).data)
                buffers_for(*shown, camera_view(scene, scene.camera), "broadcast")

    return seconds(play) / len(frames)


def compare(label: str, scene: Any, how: str) -> float:
    rounds = [(replay(scene, "off"), replay(scene, how)) for _ in range(ROUNDS)]
    bare, full = map(min, zip(*rounds, strict=True))
    print(f"{label:<44}{1000 * bare:7.2f} ms{1000 * full:7.2f} ms{full / bare - 1:+7.0%}", flush=True)
    return full / bare - 1


def built(demo: Any) -> Any:
    bpy.ops.wm.read_homefile(use_empty=True)
    demo.build(bpy.context.scene)
    return bpy.context.scene


def main() -> int:
    ava_perception.register()
    print(f"{'A frame of':<44}{'without':>10}{'with':>10}")
    scene = built(goalkeeper)
    added = [compare("the goalkeeper, live", scene, "drawn")]
    api.bake(scene)
    added.append(compare("the goalkeeper, baked", scene, "drawn"))
    compare("the goalkeeper, baked, without the extension", scene, "geometry")

    scene = built(crowd)
    scene.frame_end = CROWD_FRAMES
    whole = seconds(lambda: api.bake(scene))
    # A new session has drawn nothing yet.
    drop(scene)
    session, frames = session_of(scene), range(1, CROWD_FRAMES + 1)
    finish(session.extend(frames[-1]))
    share = seconds(lambda: overlays.commit_bake(scene, finish(overlays.prepare_bake(session, frames)))) / whole
    compare(f"{len(session.agents)} agents, baked", scene, "drawn")
    print(f"Overlays take {share:.1%} of the {whole:.1f} s that the crowd's bake takes")
    return int(max(added) > MOST_ADDED)


if __name__ == "__main__":
    status = main()
    sys.stdout.flush()
    os._exit(status)
