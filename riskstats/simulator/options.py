"""The options that `play` and the simulations share."""

import numpy as np

from ..inputs import checks

Seed = int | np.random.Generator | None


def check_seed(seed: Seed) -> int | None:
    """The `seed=` argument as a number. A Generator gives one from its raw stream, and so moves on."""
    if isinstance(seed, np.random.Generator):
        return int.from_bytes(np.random.RandomState(seed.bit_generator).bytes(16))
    return None if seed is None else checks.whole("seed", seed, 0, None, " or a NumPy Generator")


def refuse_blitz(balanced_blitz: bool) -> None:
    """Whoever passes a solved battle's options to the simulator is told why this one cannot be had."""
    if checks.flag("balanced_blitz", balanced_blitz):
        raise ValueError("Balanced Blitz is no way to roll dice, so it cannot be simulated; ask for its odds instead")
