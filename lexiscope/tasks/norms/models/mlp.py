"""The perceptron of Li and Summers-Stay: three ReLU layers and a softmax over properties."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lexiscope.modelling.resources import Arrays, Context
from lexiscope.tasks.norms.data import Norms

HIDDEN = (800, 1500, 2000)
PAPER_CONCEPTS = 400
BATCH = 200
INPUT_SPREAD = 0.4  # about that of word2vec and GloVe


def fit(norms: Norms, context: Context, dropout: float, epochs: int, rate: float) -> Arrays:
    return train(context.vectors(norms.concepts), norms.shares, dropout, epochs, rate)


def train(vectors: np.ndarray, shares: np.ndarray, dropout: float, epochs: int, rate: float) -> Arrays:
    import torch
    from torch.nn import functional

    from lexiscope.modelling.adam import Adam, warm_then_fall
    from lexiscope.modelling.hardware import device, has_bfloat16

    torch.manual_seed(0)
    # One learning rate then suits embeddings of any length.
    center = vectors.mean(axis=0)
    scale = np.array((vectors - center).std() / INPUT_SPREAD or 1.0)
    inputs = torch.tensor((vectors - center) / scale, dtype=torch.float32, device=device())
    targets = torch.tensor(shares, device=device())
    # Data sets under half the paper's size get narrower layers.
    width = min(2 * len(vectors) / PAPER_CONCEPTS, 1.0)
    sizes = list(pairwise([vectors.shape[1], *(round(width * units) for units in HIDDEN), shares.shape[1]]))
    weights = [torch.nn.init.xavier_uniform_(torch.empty(b, a, device=device())) for a, b in sizes]
    biases = [torch.zeros(b, device=device()) for _, b in sizes]
    optimizer = Adam([parameter.requires_grad_() for parameter in (*weights, *biases)])
    per_epoch = max(round(len(inputs) / BATCH), 2)
    batches = [rows for _ in range(epochs) for rows in torch.randperm(len(inputs)).tensor_split(per_epoch)]
    for step, rows in enumerate(batches):
        with torch.autocast(device().type, torch.bfloat16, enabled=has_bfloat16()):
            values = inputs[rows]
            for weight, bias in zip(weights[:-1], biases[:-1], strict=True):
                values = functional.linear(values, weight, bias).relu()
                if dropout:
                    values = values * (torch.rand(values.shape, device=device()) >= dropout) / (1 - dropout)
            logits = functional.linear(values, weights[-1], biases[-1])
        functional.cross_entropy(logits.float(), targets[rows]).backward()
        optimizer.step(rate * warm_then_fall(step, len(batches)))
    model = {"center": center, "scale": scale}
    for layer, (weight, bias) in enumerate(zip(weights, biases, strict=True)):
        model |= {
            f"weight{layer}": weight.detach().cpu().numpy(),
            f"bias{layer}": bias.detach().cpu().numpy(),
        }
    return model


def forward(model: Arrays, vectors: np.ndarray) -> np.ndarray:
    values = (vectors - model["center"]) / model["scale"]
    for layer in range(len(HIDDEN) + 1):
        values = (np.maximum(values, 0) if layer else values) @ model[f"weight{layer}"].T + model[f"bias{layer}"]
    values = np.exp(values - values.max(axis=1, keepdims=True))
    return values / values.sum(axis=1, keepdims=True)


def predict(model: Arrays, concepts: Sequence[str], context: Context) -> np.ndarray:
    return forward(model, context.vectors(concepts))
