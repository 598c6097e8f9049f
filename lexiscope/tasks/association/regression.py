"""Train the two tables of the bilinear model."""

import numpy as np
import torch
from torch.nn.functional import embedding

from lexiscope.modelling.adam import Adam
from lexiscope.modelling.hardware import device
from lexiscope.modelling.resources import Arrays

ORIGINAL_BATCH, ORIGINAL_RATE = 32, 0.001
VALIDATION_SHARE = 0.2


def train(
    out: np.ndarray,
    into: np.ndarray,
    cues: np.ndarray,
    targets: np.ndarray,
    strengths: np.ndarray,
    *,
    freeze: str,
    affine: bool,
    epochs: int,
    keep_best: bool,
    l2: float,
    retrofit: float,
) -> Arrays:
    """`l2` pulls a pair's vectors to zero, and `retrofit` to where they started."""
    # Adam's steps do not scale with the target, so fit it in standard units.
    mean, unit = (float(strengths.mean()), float(strengths.std()) or 1.0) if affine else (0.0, 1.0)
    wanted = torch.tensor((strengths - mean) / unit, dtype=torch.float32, device=device())
    ends = [torch.tensor(end, device=device()) for end in (cues, targets)]
    starts = [torch.tensor(table, dtype=torch.float32, device=device()) for table in (out, into)]
    tables = [start.clone().requires_grad_(name != freeze) for name, start in zip(("out", "into"), starts, strict=True)]
    w = torch.tensor(0.01 if affine else 1.0, device=device(), requires_grad=affine)
    b = torch.zeros((), device=device(), requires_grad=affine)
    optimizer = Adam([parameter for parameter in (*tables, w, b) if parameter.requires_grad])

    def error(rows: torch.Tensor, penalized: bool) -> torch.Tensor:
        vectors = [embedding(end[rows], table) for end, table in zip(ends, tables, strict=True)]
        loss = ((w * (vectors[0] * vectors[1]).sum(dim=1) + b - wanted[rows]) ** 2).mean()
        for vector, end, start in zip(vectors, ends, starts, strict=True) if penalized else ():
            loss = loss + (l2 * vector**2 + retrofit * (vector - start[end[rows]]) ** 2).sum(dim=1).mean()
        return loss

    def snapshot() -> Arrays:
        trained = {
            name: table.detach().cpu().numpy().copy() for name, table in zip(("out", "into"), tables, strict=True)
        }
        return {**trained, "w": np.array(w.item() * unit), "b": np.array(b.item() * unit + mean)}

    size = len(cues) - (int(VALIDATION_SHARE * len(cues)) if keep_best else 0)
    # Larger batches, with the rate raised to match, reach the original's fit in a fraction of its steps.
    batch = max(ORIGINAL_BATCH, size // 150)
    rate = ORIGINAL_RATE * (batch / ORIGINAL_BATCH) ** 0.43
    generator = torch.Generator().manual_seed(0)
    best: Arrays = {}
    lowest = np.inf
    for _ in range(epochs):
        for rows in torch.randperm(size, generator=generator).to(device()).split(batch):
            error(rows, penalized=bool(l2 or retrofit)).backward()
            optimizer.step(rate)
            w.data.clamp_(min=0)
        if keep_best:
            with torch.no_grad():
                validation = error(torch.arange(size, len(cues), device=device()), penalized=False).item()
            best, lowest = (snapshot(), validation) if validation < lowest else (best, lowest)
    return best or snapshot()
