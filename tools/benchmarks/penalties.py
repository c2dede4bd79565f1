"""Prints the tables in docs/measurements.md. It needs no Blender."""

import time
from itertools import pairwise

import numpy as np
from ava_perception.basics.progress import finish
from ava_perception.football.trials import rates
from ava_perception.football.trials.kicks import (
    MATCH_BAND_EDGES_METRES,
    Kicks,
    draw_kicks,
    draw_match_shots,
    draw_open_play,
)
from ava_perception.football.trials.rates import Rate
from ava_perception.football.trials.run import keeper_profile, run_rows, run_trials

PENALTIES = 2000
KICKS_PER_COMPARISON = 500
UNBATCHED_KICKS = 12
MIXED_RANGE_METRES = (11.0, 25.0)
BAND_EDGES_METRES = (6, 12, 18, 25)
SEED = 2006  # The keeper was tuned with other seeds.
KEEPERS = {
    "`human`": ("human", True),
    "`predictive`": ("predictive", True),
    "`reactive`": ("reactive", True),
    "`paper`": ("paper", True),
    "`paper`, no predictor": ("paper", False),
}


def cell(rate: Rate) -> str:
    low, high = rate.interval
    return f"{rate.share:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def human_and_speed() -> Rate:
    kicks, profile = draw_kicks(PENALTIES, SEED), keeper_profile("human", seed=SEED)
    start = time.process_time()
    trials = finish(run_trials(kicks, profile))
    batched = (time.process_time() - start) / PENALTIES
    figures = rates.by_region(kicks, trials.saved) | rates.by_choice(kicks, trials.saved, trials.dived)
    print("| `human` | Share |\n|---|---|")
    for name, rate in figures.items():
        print(f"| {name} | {cell(rate)} |")
    print(rates.text_map(rates.by_zone(kicks, trials.saved)))

    start = time.process_time()
    alone = [finish(run_rows(kicks, profile, row)) for row in np.arange(UNBATCHED_KICKS)[:, None]]
    single = (time.process_time() - start) / UNBATCHED_KICKS
    same = sum(one.outcome[0] == outcome for one, outcome in zip(alone, trials.outcome, strict=False))
    print(f"A kick costs {1000 * batched:.0f} ms in a batch of {PENALTIES} and {1000 * single:.0f} ms alone: ", end="")
    print(f"1/{single / batched:.0f}. {same} of {UNBATCHED_KICKS} outcomes are the same.", flush=True)
    return figures["on target"]


def open_play(kicks: Kicks, edges: tuple[float, ...]) -> None:
    trials, distance = (
        finish(run_trials(kicks, keeper_profile("human", seed=SEED))),
        np.hypot(kicks.distance, kicks.offset),
    )
    print("\n| From | Saved | Off its line (m) |\n|---|---|---|")
    for near, far in pairwise(edges):
        band = (distance >= near) & (distance < far)
        print(
            f"| {near:g} to {far:g} m | {cell(Rate.of(trials.saved[band]))} | {trials.stood[band, 0].mean():.1f} |",
            flush=True,
        )


def main() -> None:
    human = human_and_speed()
    open_play(draw_open_play(PENALTIES // 2, SEED), BAND_EDGES_METRES)
    open_play(draw_match_shots(PENALTIES // 2, SEED), MATCH_BAND_EDGES_METRES)
    print(
        f"\n| Keeper | Penalties | Shots from {MIXED_RANGE_METRES[0]:g} to {MIXED_RANGE_METRES[1]:g} m |\n|---|---|---|"
    )
    for label, (keeper, predictor) in KEEPERS.items():
        profile = keeper_profile(keeper, seed=SEED, paper_predictor=predictor)
        penalties = (
            human
            if keeper == "human"
            else Rate.of(finish(run_trials(draw_kicks(KICKS_PER_COMPARISON, SEED), profile)).saved)
        )
        mixed = Rate.of(finish(run_trials(draw_kicks(KICKS_PER_COMPARISON, SEED, MIXED_RANGE_METRES), profile)).saved)
        print(f"| {label} | {cell(penalties)} | {cell(mixed)} |", flush=True)


if __name__ == "__main__":
    main()
