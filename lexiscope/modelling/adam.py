"""Torch's fused Adam without `torch.optim.Optimizer`, whose first use spends seconds importing the compiler."""

from collections.abc import Sequence

import torch
from torch.optim.adam import adam


class Adam:
    def __init__(self, parameters: Sequence[torch.Tensor], decay: float = 0.0) -> None:
        torch.set_flush_denormal(True)  # moments of unused weights decay into denormals, which are slow
        self._parameters = list(parameters)
        self._decay = decay
        self._means = [torch.zeros_like(parameter) for parameter in parameters]
        self._squares = [torch.zeros_like(parameter) for parameter in parameters]
        self._steps = [torch.zeros((), device=parameter.device) for parameter in parameters]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Apply the gradients and clear them."""
        gradients = [parameter.grad for parameter in self._parameters if parameter.grad is not None]
        adam(
            self._parameters,
            gradients,
            self._means,
            self._squares,
            [],
            self._steps,
            fused=True,
            decoupled_weight_decay=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=rate,
            weight_decay=self._decay,
            eps=1e-8,
            maximize=False,
        )
        for parameter in self._parameters:
            parameter.grad = None


def warm_then_fall(step: int, steps: int) -> float:
    """A learning-rate factor that rises over the first tenth of training and then falls to zero."""
    progress = (step + 0.5) / steps
    return min(progress / 0.1, (1 - progress) / 0.9)
