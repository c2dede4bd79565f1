"""How often each policy keeps the agent viable, in the full simulation, on seeds that the table was not trained on."""

import sys
from pathlib import Path

import numpy as np
from ava_perception.files import q_tables
from ava_perception.perception.regulation.homeostasis import ACTIONS

SEEDS = (1, 2)
SCENES_PER_SEED = 16
WORDS = {-1: "lower", 0: "hold", 1: "raise"}


def main() -> None:
    sys.path.append(str(Path(__file__).resolve().parents[2] / "tests"))
    from support.policies import viable_shares

    shares = np.array([np.hstack(viable_shares(q_tables.shipped(), seed, SCENES_PER_SEED)) for seed in SEEDS])
    constants = [f"always {WORDS[effort]} effort, {WORDS[distance]} distance" for effort, distance in ACTIONS]
    print(f"Viable steps in {len(SEEDS) * SCENES_PER_SEED} scenes: mean (worst seed)")
    for name, share in zip(["learned", "random", *constants], shares.T, strict=True):
        print(f"{name:38}{share.mean():6.1%} ({share.min():.1%})")


if __name__ == "__main__":
    main()
