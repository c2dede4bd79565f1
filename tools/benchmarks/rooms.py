"""How deep skins get into each other and the furniture in seeded rooms. `rooms.py [FIRST LAST [KIND KIND]]`."""

import os
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

import ava_perception
from support import acting, rooms

CASTS = (("Mannequin", "Mannequin"), ("Quaternius", "Rocketbox"), ("Fat", "Mannequin"), ("KayKit", "Quaternius"))
SEEDS = 24
FRAME_STEP = 2
TOLD_METRES = 0.02


def measure(seed: int, kinds: tuple[str, ...]) -> dict[str, float]:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    room = rooms.seeded_room(scene, seed, kinds, Path(os.environ["AVA_SAMPLES"]))
    worst = room.depths(range(1, scene.frame_end + 1, FRAME_STEP))
    print("Room", seed, *kinds, *(f"{one}:{kind}@{frame}" for one, kind, frame, _ in room.story))
    for kind, (depth, frame, words) in sorted(worst.items()):
        if depth > TOLD_METRES:
            print(f"    {kind}: {100 * depth:.1f} cm on frame {frame}, {words}")
    for event in acting.misses(scene):
        print(f"    {event.kind} on frame {event.frame:.0f}: {event.detail}")
    sys.stdout.flush()
    return {kind: depth for kind, (depth, *_) in worst.items()}


if __name__ == "__main__":
    ava_perception.register()
    seeds = range(int(sys.argv[1]), int(sys.argv[2]) + 1) if sys.argv[1:] else range(SEEDS)
    found = [measure(seed, tuple(sys.argv[3:]) or CASTS[seed % len(CASTS)]) for seed in seeds]
    for kind in sorted({kind for room in found for kind in room}):
        depths = [room.get(kind, 0.0) for room in found]
        over = sum(depth > TOLD_METRES for depth in depths)
        print(f"Worst {kind}: {100 * max(depths):.1f} cm. Over 2 cm in {over} of {len(found)} rooms")
    sys.stdout.flush()
    os._exit(0)
