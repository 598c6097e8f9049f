"""The optimiser and the learning-rate schedule of the neural networks."""

import numpy as np

WARMUP_SHARE = 0.1  # of the steps
# Adam's usual settings (Kingma and Ba 2015).
FIRST_MOMENT_DECAY = 0.9
SECOND_MOMENT_DECAY = 0.999
DIVISOR_SMOOTHING = 1e-8


def rate_share(step: int, n_steps: int) -> float:
    """Give the learning rate as a share of its peak. It rises linearly during the warm-up, and then falls to zero."""
    progress = (step + 0.5) / n_steps
    return min(progress / WARMUP_SHARE, (1 - progress) / (1 - WARMUP_SHARE))


class AdamW:
    """Adam with decoupled weight decay (Loshchilov and Hutter 2019).

    Args:
        parameters: One array of all that is fitted, which is updated in place.
        n_steps: How many steps will be taken.
        peak_rate: The learning rate at the end of the warm-up.
        weight_decay: The share by which the parameters shrink in a step, for a learning rate of 1.
    """

    def __init__(self, parameters: np.ndarray, *, n_steps: int, peak_rate: float, weight_decay: float) -> None:
        self._parameters = parameters
        self._n_steps = n_steps
        self._peak_rate = peak_rate
        self._weight_decay = weight_decay
        self._first_moments = np.zeros_like(parameters)
        self._second_moments = np.zeros_like(parameters)
        self._steps_taken = 0

    def step(self, gradient: np.ndarray) -> None:
        """Update the parameters, given the gradient of one batch's loss."""
        rate = self._peak_rate * rate_share(self._steps_taken, self._n_steps)
        self._steps_taken += 1
        self._first_moments += (1 - FIRST_MOMENT_DECAY) * (gradient - self._first_moments)
        self._second_moments += (1 - SECOND_MOMENT_DECAY) * (gradient**2 - self._second_moments)
        # The moments start at 0, and so are too small at first.
        means = self._first_moments / (1 - FIRST_MOMENT_DECAY**self._steps_taken)
        mean_squares = self._second_moments / (1 - SECOND_MOMENT_DECAY**self._steps_taken)
        self._parameters *= 1 - rate * self._weight_decay
        self._parameters -= rate * means / (np.sqrt(mean_squares) + DIVISOR_SMOOTHING)
