"""Train a multilayer perceptron with ReLU layers, dropout and a softmax output.

This module imports torch, so it is imported only where a model is fitted.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional
from torch.optim.adamw import adamw

from lexiscope.core.hardware import device, fast_precision, repeatable_training
from lexiscope.modelling.optimizer import DIVISOR_SMOOTHING, FIRST_MOMENT_DECAY, SECOND_MOMENT_DECAY, rate_share

MIN_BATCHES_PER_EPOCH = 2


class Layers(NamedTuple):
    """The parameters of a trained perceptron, with an entry for each layer."""

    weights: list[np.ndarray]  # (n_outputs, n_inputs)
    biases: list[np.ndarray]  # (n_outputs,)


def train_perceptron(
    inputs: np.ndarray,
    targets: np.ndarray,
    *,
    hidden_units: Sequence[int],
    dropout: float,
    epochs: int,
    batch_size: int,
    peak_rate: float,
) -> Layers:
    """Minimise the cross-entropy with the targets, from Glorot and Bengio's (2010) starting weights.

    Args:
        inputs: Shape (n_examples, n_dimensions).
        targets: A probability distribution for each example, of shape (n_examples, n_classes).
        hidden_units: The width of each hidden layer.
        dropout: The probability that a hidden unit is dropped (Srivastava et al. 2014).
        epochs: The number of passes over the examples.
        batch_size: The rough size of a batch. Each epoch is divided into batches of equal size.
        peak_rate: The highest learning rate.
    """
    torch_device = device()  # a GPU if one is to be used, and otherwise the CPU
    input_tensor = torch.tensor(inputs, dtype=torch.float32, device=torch_device)
    target_tensor = torch.tensor(targets, device=torch_device)
    with repeatable_training():  # which fixes the seed and uses one thread
        weights = []
        biases = []
        for n_inputs, n_outputs in pairwise([inputs.shape[1], *hidden_units, targets.shape[1]]):
            weights.append(torch.nn.init.xavier_uniform_(torch.empty(n_outputs, n_inputs, device=torch_device)))
            biases.append(torch.zeros(n_outputs, device=torch_device))
        batches = _shuffled_batches(len(inputs), batch_size, epochs)

        def batch_losses() -> Iterator[torch.Tensor]:
            for rows in batches:
                with fast_precision(torch_device):  # bfloat16, where the device has it natively
                    logits = _logits(input_tensor[rows], weights, biases, dropout)
                yield functional.cross_entropy(logits.float(), target_tensor[rows])

        # This turns the parameters' gradients on, and updates them in place after each batch's loss.
        _minimize_with_adam(batch_losses(), [*weights, *biases], n_steps=len(batches), peak_rate=peak_rate)
    return Layers(
        weights=[weight.detach().cpu().numpy() for weight in weights],
        biases=[bias.detach().cpu().numpy() for bias in biases],
    )


def _shuffled_batches(n_examples: int, batch_size: int, epochs: int) -> list[torch.Tensor]:
    """Return the rows of every batch of every epoch."""
    batches_per_epoch = max(round(n_examples / batch_size), MIN_BATCHES_PER_EPOCH)
    batches: list[torch.Tensor] = []
    for _ in range(epochs):
        batches.extend(torch.randperm(n_examples).tensor_split(batches_per_epoch))
    return batches


def _logits(
    inputs: torch.Tensor, weights: Sequence[torch.Tensor], biases: Sequence[torch.Tensor], dropout: float
) -> torch.Tensor:
    """Run the network with dropout, from (batch_size, n_dimensions) to the softmax's inputs (batch_size, n_classes)."""
    activations = inputs
    for weight, bias in zip(weights[:-1], biases[:-1], strict=True):
        activations = functional.linear(activations, weight, bias).relu()
        if dropout:
            is_kept = torch.rand(activations.shape, device=activations.device) >= dropout
            activations = activations * is_kept / (1 - dropout)
    return functional.linear(activations, weights[-1], biases[-1])


def _minimize_with_adam(
    losses: Iterator[torch.Tensor],
    parameters: Iterable[torch.Tensor],
    *,
    n_steps: int,
    peak_rate: float,
) -> None:
    """Update the parameters in place, by one step of Adam (Kingma and Ba 2015) for each loss.

    Args:
        losses: The loss of each batch. It must be lazy, so that each loss is computed from the updated parameters.
        parameters: The tensors to fit.
        n_steps: How many losses there are.
        peak_rate: The learning rate at the end of the warm-up.
    """
    trainable = [parameter.requires_grad_() for parameter in parameters]
    first_moments = [torch.zeros_like(parameter) for parameter in trainable]
    second_moments = [torch.zeros_like(parameter) for parameter in trainable]
    step_counts = [torch.zeros((), device=parameter.device) for parameter in trainable]
    for step, loss in enumerate(losses):
        gradients = torch.autograd.grad(loss, trainable)
        # The class `torch.optim.AdamW` does the same, but takes a second to import torch's compiler.
        adamw(
            trainable,
            [gradient.contiguous() for gradient in gradients],  # the fused step needs the parameters' layout
            exp_avgs=first_moments,
            exp_avg_sqs=second_moments,
            max_exp_avg_sqs=[],
            state_steps=step_counts,
            lr=peak_rate * rate_share(step, n_steps),
            weight_decay=0.0,
            beta1=FIRST_MOMENT_DECAY,
            beta2=SECOND_MOMENT_DECAY,
            eps=DIVISOR_SMOOTHING,
            amsgrad=False,
            maximize=False,
            fused=True,
        )
