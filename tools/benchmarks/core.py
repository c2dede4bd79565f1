"""What the simulation costs without Blender, and how that grows with agents, stimuli and frames.

    python tools/benchmarks/core.py [--full]

`--full` also records the largest take, which takes minutes; otherwise its size is scaled up from a short one.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from ava_perception.motion.body.skeleton import rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.simulation import presets
from ava_perception.simulation.scene.samples import SceneSamples
from ava_perception.simulation.scene.source import SceneSample
from ava_perception.simulation.scene_setup import SceneSetup, Stimuli
from ava_perception.simulation.take.checkpoints import MOST_BYTES
from ava_perception.simulation.take.take import Take

FPS = 24
SPACING = 1.5


@dataclass(frozen=True)
class Scene:
    """Agents on a square grid that faces balls; each ball is tossed at the front row every two seconds."""

    agents: int = 1
    stimuli: int = 1
    frames: int = 48
    preset: str = "observer"
    animated: bool = False

    def record(self) -> Take:
        side, index = int(np.ceil(np.sqrt(self.agents))), np.arange(self.agents)
        places = np.stack([index % side - (side - 1) // 2, -(index // side), 0 * index], axis=-1) * SPACING
        body, samples = standard_body(self.agents), SceneSamples(FPS)
        base = rest_pose(body, places, np.tile(np.eye(3), (self.agents, 1, 1)))
        for second in np.arange(self.frames + 1) / FPS:
            sway = np.array([0.02 * np.sin(second), 0.0, 0.0]) * self.animated
            samples.append(SceneSample.plain(replace(base, position=base.position + sway), self._balls(second), 0.11))
        setup = SceneSetup(body, [presets.find(self.preset)] * self.agents, index, Stimuli.plain(self.stimuli))
        take = Take(setup, samples)
        take.extend(self.frames / FPS)
        return take

    def _balls(self, second: float) -> np.ndarray:
        index = np.arange(self.stimuli)
        phase = (second + 0.37 * index) % 2
        flight = phase % 1
        ball = [0.7 * ((index + 5) % 11 - 5), 0.5 + 5 * np.abs(1 - phase), 1.3 + 4.9 * flight * (1 - flight)]
        return np.stack(ball, axis=-1)[None]

    def seconds(self, repeats: int = 1) -> float:
        return min(_cpu_time(self.record) for _ in range(repeats))

    def megabytes(self) -> float:
        """What the finished take holds, with its samples."""
        tracemalloc.start()
        take = self.record()
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        del take
        return held / 1e6


def _cpu_time(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    full = parser.parse_args().full
    Scene(preset="catcher", frames=24).record()

    for preset in ("observer", "catcher"):
        cost = Scene(preset=preset, frames=4 * FPS).seconds(2) / 4
        print(f"One {preset}: {cost / 120 * 1e3:.2f} ms a tick, {1 / cost:.1f} times real time")
    print(f"50 observers, one ball, 120 frames: {Scene(agents=50, frames=120).seconds(2):.2f} s")
    share = Scene().seconds(2) / (Scene(agents=1000).seconds() / 1000)
    print(f"Cost per agent at 1,000 agents: 1/{share:.0f} of that at one (aim: 1/20)")

    small = Scene(agents=100)
    seconds, megabytes = small.seconds(2), small.megabytes()
    for name in ("agents", "stimuli", "frames"):
        large = replace(small, **{name: 10 * getattr(small, name)})
        growth = large.seconds() / seconds, large.megabytes() / megabytes
        print(f"Ten times the {name}: {growth[0]:.1f} times the time, {growth[1]:.1f} times the memory (aim: 12)")

    for preset in ("observer", "catcher"):
        largest = Scene(100, 10, 2500, preset, animated=True)
        if full:
            megabytes = largest.megabytes()
        else:
            first, second = (replace(largest, frames=frames).megabytes() for frames in (4, 22))
            # These end before the first checkpoint.
            megabytes = second + (second - first) / 18 * (largest.frames - 22) + MOST_BYTES / 1e6
        print(f"100 animated {preset}s, 10 stimuli, 2,500 frames: {megabytes:.0f} MB{'' if full else ', scaled up'}")


if __name__ == "__main__":
    main()
