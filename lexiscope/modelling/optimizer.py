"""The optimiser and schedule that the networks share."""

from collections.abc import Iterable, Iterator

import torch


def descend(
    losses: Iterator[torch.Tensor], parameters: Iterable[torch.Tensor], steps: int, rate: float, decay: float = 0.0
) -> None:
    """One step of Adam for each loss, at a rate that rises over the first tenth of training and then falls to zero."""
    optimizer = torch.optim.AdamW([own.requires_grad_() for own in parameters], weight_decay=decay, fused=True)
    for step, loss in enumerate(losses):
        progress = (step + 0.5) / steps
        optimizer.param_groups[0]["lr"] = rate * min(progress / 0.1, (1 - progress) / 0.9)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
