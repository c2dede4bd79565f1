"""How large a take may be. Past a limit we refuse before that much is allocated."""

from ..basics.errors import AvaError

MOST_AGENTS = 2_000
MOST_STIMULI = 1_000
MOST_PAIRS = 200_000
MOST_FRAMES = 100_000
MOST_FILTERS = 100  # In one sense.
LARGEST_STORED_TAKE = 500_000_000  # Bytes before compression, in a .blend file.
LARGEST_TAKE = 8e9  # Bytes.

# Measured on takes of whole-body agents that have animation of their own, and rounded up.
_BYTES_PER_AGENT_TICK = 400
_BYTES_PER_AGENT_FRAME = 1_100
_BYTES_PER_PAIR_FRAME = 110


def check_counts(agents: int, stimuli: int) -> None:
    if agents > MOST_AGENTS:
        raise AvaError(f"There would be {agents:,} agents, and the limit is {MOST_AGENTS:,}. Split them over scenes.")
    if stimuli > MOST_STIMULI:
        raise AvaError(
            f"There would be {stimuli:,} stimuli, and the limit is {MOST_STIMULI:,}. "
            "Mark only what agents should attend to; other meshes block sight anyway."
        )
    if agents * stimuli > MOST_PAIRS:
        raise AvaError(
            f"{agents:,} agents times {stimuli:,} stimuli is over the limit of {MOST_PAIRS:,} pairs. "
            "Use fewer of either."
        )


def check_filters(sense: str, filters: int) -> None:
    if filters > MOST_FILTERS:
        raise AvaError(f"'{sense}' has {filters} filters. Use at most {MOST_FILTERS}.")


def take_size(agents: int, stimuli: int, frames: int, ticks: int) -> int:
    """In bytes."""
    return agents * (
        ticks * _BYTES_PER_AGENT_TICK + frames * (_BYTES_PER_AGENT_FRAME + stimuli * _BYTES_PER_PAIR_FRAME)
    )


def check_take(agents: int, stimuli: int, frames: int, ticks: int, scenery: float = 0.0) -> None:
    """`scenery` is in bytes."""
    check_counts(agents, stimuli)
    if frames > MOST_FRAMES:
        raise AvaError(
            f"The take would be {frames:,} frames, and the limit is {MOST_FRAMES:,}. Shorten the frame range."
        )
    acting = take_size(agents, stimuli, frames, ticks)
    if (size := acting + scenery) > LARGEST_TAKE:
        remedy = "simplify the meshes that move or deform" if scenery > acting else "use fewer agents or stimuli"
        raise AvaError(
            f"The take would need about {size / 1e9:.0f} GB, and the limit is {LARGEST_TAKE / 1e9:.0f} GB. "
            f"Shorten the frame range, or {remedy}."
        )
