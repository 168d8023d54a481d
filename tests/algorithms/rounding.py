"""Tables on which the rounding of a mean matters."""

import numpy as np

CURRENTS = [3.6e-14, 3.2e-14, 1.2e-14, 7.1e-14, 3e-15, 4.6e-14, 7.4e-14, 5.1e-14, 6.9e-14, 7.9e-14]
KMEAN_CYCLES = np.array([[293.15, current] for current in CURRENTS])
FOREL_CYCLES = np.array(
    [[1.700000000123456e18, x] for x in (93, 28, 20, 87, 56, 67, 60, 72, 85, 9, 47)]
)
TIMESTAMPS = np.c_[1.7e12 + 1000 * np.arange(40), np.random.default_rng(0).normal(size=(40, 2))]
