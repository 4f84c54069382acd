"""Training the analysis's networks with PyTorch."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import torch

from stilo.networks import Network, Operations, perceptron, spectra

Parameters = dict[str, torch.Tensor]
UNKNOWN = -100
"""A target that counts for nothing, as PyTorch has it."""
WARM_UP, ROWS = 40, 2048

torch.set_num_threads(1)  # These networks are too small to gain by more.


def drawn(rows: int, columns: int, gain: float = 1) -> torch.Tensor:
    return torch.randn(rows, columns) * gain / rows**0.5


def convolutions(
    network: Network, pitch_classes: int, cues: int, width: int, outputs: int, seed: int = 0, narrow: int = 0
) -> Parameters:
    """The layers that hear every step cost most, and may be `narrow` inside."""
    torch.manual_seed(seed)
    weights = {"in": drawn((3 if network.first else 1) * cues, width), "out": drawn(width, outputs, 0.1)}
    weights["offset"] = torch.zeros(outputs)
    fine = narrow or width
    inside = [fine] * len(network.early) + [width] * len(network.coarse) + [fine] * len(network.late) + [width]
    for layer, inner in enumerate(inside):
        weights[f"{'kernel' if pitch_classes > 1 else 'dense'}{layer}"] = drawn(pitch_classes * width, inner)
        weights[f"bias{layer}"] = torch.zeros(inner)
        if pitch_classes == 1:
            weights[f"gate{layer}"], weights[f"opening{layer}"] = drawn(width, inner), torch.zeros(inner)
        if layer < network.layers:
            weights[f"taps{layer}"] = drawn(3 * inner, width, 0.3)
    return weights


def _along_time(signal: torch.Tensor, taps: torch.Tensor, reach: int) -> torch.Tensor:
    kernel = taps.reshape(1, 3, signal.shape[-1], -1).permute(3, 2, 0, 1)
    heard = torch.conv2d(signal.permute(0, 3, 1, 2), kernel, padding=(0, reach), dilation=(1, reach))
    return heard.permute(0, 2, 3, 1)


TORCH = Operations(torch.asarray, torch.relu, torch.tanh, _along_time)


@cache
def _kept(dropout: float) -> torch.Tensor:
    """Masks are cut from this, since drawing each anew costs a third of the time."""
    return torch.dropout(torch.ones(1 << 22), dropout, True).bfloat16()


def outputs(network: Network, weights: Parameters, cues: np.ndarray, dropout: float = 0) -> torch.Tensor:
    """In bfloat16, which is several times faster on processors that have it."""

    def thinned(signal: torch.Tensor, taps: torch.Tensor, reach: int) -> torch.Tensor:
        kept, size = _kept(dropout), signal[0].numel()
        first = torch.randint(len(kept) - size, ())
        return _along_time(signal * kept[first : first + size].view_as(signal[0]), taps, reach)

    ops = TORCH._replace(along_time=thinned) if dropout else TORCH
    with torch.autocast("cpu", torch.bfloat16):
        halved = {name: each.bfloat16() for name, each in spectra(weights, TORCH).items()}
        return network.forward(halved, torch.from_numpy(cues).bfloat16(), ops).float()


def descend(
    weights: Parameters, loss: Callable[[float], torch.Tensor], steps: int, rate: float, decay: float
) -> dict[str, np.ndarray]:
    """Muon for the inner matrices and Adam for the rest, at a falling rate. `loss` is told the progress."""
    inner = [name for name in weights if name.startswith(("kernel", "dense", "gate", "taps"))]
    for each in weights.values():
        each.requires_grad_()
    optimisers = [torch.optim.AdamW([weights[name] for name in weights if name not in inner], rate, weight_decay=0.01)]
    if inner:
        matrices = [weights[name] for name in inner]
        optimisers.append(torch.optim.Muon(matrices, rate, weight_decay=decay, adjust_lr_fn="match_rms_adamw"))
    lately = 0.0
    for step in range(1, steps + 1):
        (value := loss(step / steps)).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 2)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(step / WARM_UP, 1) * (1 - (step - 1) / steps)
            optimiser.step()
            optimiser.zero_grad()
        lately += value.item()
        if step % (tenth := max(steps // 10, 1)) == 0:
            print(f"  step {step} of {steps}: loss {lately / tenth:.4f}", flush=True)
            lately = 0.0
    return {name: each.detach().numpy().astype(np.float16) for name, each in weights.items()}


def excerpts(
    examples: Sequence[tuple[np.ndarray, np.ndarray]], steps: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A stretch of the cues and targets of each. Some begin or end in silence, as a piece does."""
    cues, targets = examples[0]
    cues = np.zeros((len(cues), len(examples), steps, cues.shape[2]), np.float16)
    targets = np.full((len(examples), steps, targets.shape[1]), UNKNOWN, np.float32)
    for row, (heard, truth) in enumerate(examples):
        slack = len(truth) - steps
        first = int(
            np.clip(random.integers(min(slack, 0) - steps // 3, max(slack, 0) + steps // 3), -8, max(slack + 8, -1))
        )
        taken = slice(max(first, 0), first + steps)
        placed = slice(max(-first, 0), min(len(truth) - first, steps))
        cues[:, row, placed], targets[row, placed] = heard[:, taken], truth[taken]
    return cues, targets


def choice(scores: torch.Tensor, truth: torch.Tensor, weight: torch.Tensor | float = 1) -> torch.Tensor:
    """Cross entropy along the last axis."""
    losses = torch.nn.functional.cross_entropy(scores.flatten(0, -2), truth.long().flatten(), reduction="none")
    return (losses.reshape(truth.shape) * weight).mean()


def whether(scores: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.binary_cross_entropy_with_logits(scores, truth.clip(min=0), (truth >= 0).float())


def trained_perceptron(
    cues: np.ndarray, truth: np.ndarray, width: int, steps: int, rate: float = 0.02, shrinking: float = 0
) -> dict[str, np.ndarray]:
    """For a question of yes or no about each row, or a choice among classes that are numbered from 0."""
    torch.manual_seed(0)
    weights = {"hidden": drawn(cues.shape[1], width), "bias": torch.zeros(width)}
    yes_or_no = truth.dtype == bool
    weights["out"] = drawn(width, 1)[:, 0].clone() if yes_or_no else drawn(width, truth.max() + 1, 0.1)
    table, wanted = torch.from_numpy(cues), torch.from_numpy(truth)

    def loss(_: float) -> torch.Tensor:
        rows = torch.randint(len(table), (ROWS,))
        misfit = (whether if yes_or_no else choice)(
            perceptron(weights, table[rows].float(), TORCH), wanted[rows].float()
        )
        return misfit + shrinking * weights["hidden"].square().sum()

    return descend(weights, loss, steps, rate, 0)
