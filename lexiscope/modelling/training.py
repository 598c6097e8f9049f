"""Train the ensemble of small networks that turns a model's signals, or input features, into a score.

The networks are so small that importing torch would take longer than training them, so this is done in numpy.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import prod

import numpy as np

from lexiscope.core.matrices import sigmoid
from lexiscope.modelling.network import NetworkEnsemble, standardize
from lexiscope.modelling.optimizer import AdamW

N_MEMBERS = 3
HIDDEN_UNITS = (64, 32)
# A weight starts with this variance over the number of its layer's inputs. That is below the 2 which would keep the
# activations' size (He et al. 2015), so the first outputs are near 0, which stands for the mean target.
INITIAL_VARIANCE = 0.5

BATCH_SIZE = 512
MIN_STEPS = 150
PEAK_LEARNING_RATE = 0.01
WEIGHT_DECAY = 0.1

NOISE_POOL_ROWS = 8 * BATCH_SIZE  # noise is drawn once, and each batch takes a random window of it
NOISE_COEFFICIENT = 20  # the noise is at least this over √n_examples, since few examples are easily overfitted

MAX_SCALING_EXAMPLES = 50_000
MIN_SIGNAL_DEVIATION = 1e-6  # a signal that varies less is taken to be constant
ODDS_SMOOTHING = 1e-6  # keeps the log-odds finite if all targets are alike


def train_network(
    signals: np.ndarray,
    targets: np.ndarray,
    example_weights: np.ndarray | None = None,
    *,
    epochs: float,
    noise: float = 0.1,
) -> NetworkEnsemble:
    """Train the ensemble's members side by side, each on its own random batches.

    Gaussian noise on the inputs regularises them (Bishop 1995).

    Args:
        signals: Shape (n_examples, n_signals), with NaN where a signal is missing.
        targets: Shape (n_examples,). Booleans are fitted by cross-entropy, so that the network gives log-odds. Numbers
            are fitted by squared error.
        example_weights: How much each example counts in the loss, of shape (n_examples,). By default all count alike.
        epochs: How many times each member sees an example, on average.
        noise: The least standard deviation of the noise, in standard deviations of each signal.
    """
    center, scale = _signal_scaling(signals)
    inputs = standardize(signals.astype(np.float32, order="C", copy=False), center, scale)
    objective = _Objective.for_targets(targets, example_weights)
    n_examples, n_signals = signals.shape
    n_steps = max(int(epochs * n_examples / BATCH_SIZE), MIN_STEPS)

    random = np.random.default_rng(0)
    ensemble = _TrainableEnsemble(n_signals, random)
    optimizer = AdamW(ensemble.parameters, n_steps=n_steps, peak_rate=PEAK_LEARNING_RATE, weight_decay=WEIGHT_DECAY)
    noise_deviation = max(noise, NOISE_COEFFICIENT / n_examples**0.5)
    noise_pool = random.standard_normal((NOISE_POOL_ROWS, n_signals), np.float32) * noise_deviation
    for _ in range(n_steps):
        rows = random.integers(n_examples, size=(N_MEMBERS, BATCH_SIZE))
        noise_start = random.integers(NOISE_POOL_ROWS - BATCH_SIZE)
        batch = inputs.take(rows, axis=0)
        batch += noise_pool[noise_start : noise_start + BATCH_SIZE]
        *layer_inputs, outputs = ensemble.forward(batch)
        optimizer.step(ensemble.gradient(layer_inputs, objective.gradient(outputs[..., 0], rows)))

    ensemble.rescale_output(objective.output_scale, objective.output_offset)
    return NetworkEnsemble(center, scale, ensemble.weights, ensemble.biases)


def _signal_scaling(signals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each signal's mean and standard deviation over a sample of the examples, ignoring missing values."""
    stride = 1 + len(signals) // MAX_SCALING_EXAMPLES
    known = np.ma.masked_invalid(signals[::stride])
    means = known.mean(axis=0).filled(0)
    deviations = known.std(axis=0).filled(0)
    # Dividing by infinity silences a signal that never varied in training, whatever values it takes later.
    deviations = np.where(deviations > MIN_SIGNAL_DEVIATION, deviations, np.inf)
    return means.astype(np.float32), deviations.astype(np.float32)


@dataclass(frozen=True)
class _Objective:
    """The weighted loss. An output y stands for y · output_scale + output_offset, so 0 predicts the mean target."""

    is_binary: bool
    targets: np.ndarray  # 0 or 1, or else z-scores, (n_examples,)
    example_weights: np.ndarray  # with a mean of 1, (n_examples,)
    output_scale: float
    output_offset: float

    @classmethod
    def for_targets(cls, targets: np.ndarray, example_weights: np.ndarray | None) -> "_Objective":
        """Choose cross-entropy for boolean targets, and squared error on z-scores for numbers."""
        if example_weights is None:
            example_weights = np.ones(len(targets))
        example_weights = example_weights / example_weights.mean()
        mean = float(np.average(targets, weights=example_weights))
        is_binary = targets.dtype == bool
        if is_binary:
            scale = 1.0
            offset = float(np.log((mean + ODDS_SMOOTHING) / (1 - mean + ODDS_SMOOTHING)))
        else:
            scale = float(targets.std()) or 1.0
            offset = mean
            targets = (targets - offset) / scale
        return cls(
            is_binary=is_binary,
            targets=targets.astype(np.float32),
            example_weights=example_weights.astype(np.float32),
            output_scale=scale,
            output_offset=offset,
        )

    def gradient(self, outputs: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Differentiate the mean loss by the outputs for the examples at `rows`. All are (n_members, batch_size)."""
        if self.is_binary:
            slopes = sigmoid(outputs + self.output_offset) - self.targets[rows]
        else:
            slopes = 2 * (outputs - self.targets[rows])
        return slopes * self.example_weights[rows] / rows.size


class _TrainableEnsemble:
    """The members' parameters, stacked so that one batched matrix product runs a layer of all members.

    Attributes:
        parameters: All the weights and biases in one flat array, so that the optimiser updates them at once.
        weights: Views of it, for each layer of shape (n_members, n_inputs, n_outputs).
        biases: Views of it, for each layer of shape (n_members, 1, n_outputs).
    """

    def __init__(self, n_signals: int, random: np.random.Generator) -> None:
        layers = list(pairwise([n_signals, *HIDDEN_UNITS, 1]))
        weight_shapes = [(N_MEMBERS, n_inputs, n_outputs) for n_inputs, n_outputs in layers]
        bias_shapes = [(N_MEMBERS, 1, n_outputs) for _, n_outputs in layers]
        shapes = weight_shapes + bias_shapes
        ends = np.cumsum([prod(shape) for shape in shapes])
        self.parameters = np.zeros(ends[-1], np.float32)
        views = [part.reshape(shape) for part, shape in zip(np.split(self.parameters, ends[:-1]), shapes, strict=True)]
        self.weights = views[: len(layers)]
        self.biases = views[len(layers) :]
        for weight, (n_inputs, _) in zip(self.weights, layers, strict=True):
            weight[:] = random.normal(scale=(INITIAL_VARIANCE / n_inputs) ** 0.5, size=weight.shape)

    def forward(self, inputs: np.ndarray) -> list[np.ndarray]:
        """List each layer's inputs, and last the outputs. Each has the shape (n_members, batch_size, n_units)."""
        activations = [inputs]
        for layer, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            outputs = activations[-1] @ weight
            outputs += bias
            if layer < len(HIDDEN_UNITS):
                outputs.clip(0, np.inf, out=outputs)  # ReLU, for which `np.maximum` is slower
            activations.append(outputs)
        return activations

    def gradient(self, layer_inputs: Sequence[np.ndarray], by_outputs: np.ndarray) -> np.ndarray:
        """Backpropagate the loss's derivatives by the outputs, to give those by the `parameters`."""
        by_weights: list[np.ndarray] = []
        by_biases: list[np.ndarray] = []
        errors = by_outputs[..., None]
        for layer, inputs in reversed(list(enumerate(layer_inputs))):
            by_weights.insert(0, inputs.swapaxes(1, 2) @ errors)
            by_biases.insert(0, np.ones((1, BATCH_SIZE), np.float32) @ errors)  # far quicker than `sum`
            if layer > 0:
                weights = self.weights[layer].swapaxes(1, 2)
                # For the single output, the matrix product is an outer one, which broadcasting does faster.
                errors = errors * weights if layer == len(HIDDEN_UNITS) else errors @ weights
                errors *= inputs > 0
        return np.concatenate([part.ravel() for part in (*by_weights, *by_biases)])

    def rescale_output(self, scale: float, offset: float) -> None:
        """Change the last layer, so that an output y becomes y · scale + offset."""
        self.weights[-1] *= scale
        self.biases[-1] *= scale
        self.biases[-1] += offset
