"""The networks of PIST and DCOM (Huang, Jia and Zhang; IJCAI 2024 and ICML 2025), on PyTorch.

Where a paper and its authors' program differ, this follows the program. baselines/neural/neural.cpp declares
the parameters, and _worker.py seeds the generators. The command line has this file built in, so it must not
import the rest of the package.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

try:
    import torch
    from torch import Tensor, nn
except ModuleNotFoundError as error:
    raise ImportError("PIST and DCOM need PyTorch; install it with `pip install torch`") from error

BATCH_ROWS = 512


class Dropout(nn.Module):
    """Dropout of half the values. A random byte decides eight, as a draw for each is slow on a CPU."""

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("masks", 2.0 * (torch.arange(256)[:, None] >> torch.arange(8) & 1))

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        draws = torch.randint(256, (x.numel() // 8 + 1,), device=x.device)
        return x * self.masks.index_select(0, draws).flatten()[: x.numel()].view_as(x)


def affine(inputs: int, outputs: int) -> nn.Module:
    layer = nn.Linear(inputs, outputs)
    nn.init.xavier_uniform_(layer.weight)
    return layer


def hidden(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(affine(inputs, outputs), nn.ReLU(inplace=True), Dropout())


def scatter_ratio(embeddings: Tensor) -> Tensor:
    """The scatter of a K x L x t table of vectors within its K rows, over that between them."""
    means = embeddings.mean(1, keepdim=True)
    between = embeddings.shape[1] * (means - means.mean(0)).square().sum()
    return (embeddings - means).square().sum() / between


class PistNetwork(nn.Module):
    """Each pair of targets, and each single one, gates the shared features by the embeddings of its classes.

    These units predict their combinations of classes. A target's votes are the sum of their marginals.
    """

    EMBEDDING = 32
    KEPT = 0.8  # the chance that an embedding takes part in a training step

    def __init__(self, features: int, y: Tensor, counts: Sequence[int], width: int) -> None:
        super().__init__()
        self.targets = len(counts)
        self.units = list(combinations_with_replacement(range(self.targets), 2))
        self.trunk, self.mixer = hidden(features, width), hidden(width, width)
        self.gate = nn.Sequential(nn.Linear(self.EMBEDDING, width), nn.Sigmoid())
        self.heads, self.embeddings, self.shares = nn.ModuleList(), nn.ParameterList(), []
        for r, s in self.units:
            shape = (counts[r], 1 if r == s else counts[s])
            cells = y[:, r] if r == s else y[:, r] * counts[s] + y[:, s]
            self.shares.append(cells.bincount(minlength=shape[0] * shape[1]) / len(y))
            self.embeddings.append(nn.Parameter(torch.randn(*shape, self.EMBEDDING)))
            self.heads.append(affine(width, shape[0] * shape[1]))

    def votes(self, x: Tensor) -> list[Tensor]:
        trunk = self.trunk(x)
        votes: list[Any] = [0] * self.targets
        for (r, s), shares, embeddings, head in zip(self.units, self.shares, self.embeddings, self.heads):
            if self.training:
                kept = torch.full_like(shares, self.KEPT)
                kept = kept.cumprod(0) if r == s else kept  # the program's masks pile up from class to class
                shares = shares * kept.bernoulli() / kept
            gate = self.gate(shares @ embeddings.flatten(0, 1))
            cells = head(self.mixer(trunk * gate)).softmax(1).unflatten(1, embeddings.shape[:2])
            votes[r] = votes[r] + cells.sum(2)
            if r != s:
                votes[s] = votes[s] + cells.sum(1)
        return votes

    def forward(self, x: Tensor) -> list[Tensor]:
        return [votes / self.targets for votes in self.votes(x)]

    def loss(self, x: Tensor, y: Tensor) -> Tensor:
        """The votes serve as logits, as published."""
        loss = torch.stack([*map(nn.functional.cross_entropy, self.votes(x), y.T)]).mean()
        scatters = [
            (scatter_ratio(table) + scatter_ratio(table.transpose(0, 1))) / (2 * table.shape[:2].numel())
            for (r, s), table in zip(self.units, self.embeddings)
            if r != s
        ]
        return loss + torch.stack(scatters).mean() if scatters else loss


class DcomNetwork(nn.Module):
    """An autoencoder's latent vector, given which the targets should be independent, and a head for each.

    One more head predicts the frequent combinations of classes, and the loss draws the two towards agreement.
    """

    NOISE = 1e-5
    FLOOR = 1e-8  # keeps the logarithms finite

    def __init__(self, features: int, y: Tensor, counts: Sequence[int], width: int) -> None:
        super().__init__()
        combinations, rows = y.unique(dim=0, return_counts=True)
        self.frequent = combinations[rows > (1 if len(y) < 1000 else 10 if len(y) < 10_000 else 100)]
        self.encoder = nn.Sequential(hidden(features, width), affine(width, width), nn.ReLU())
        self.decoder = nn.Sequential(hidden(width, width), affine(width, features), nn.Sigmoid())
        self.joint, *heads = (
            nn.Sequential(hidden(features + width, width), affine(width, classes))
            for classes in (len(self.frequent) + 1, *counts)
        )
        self.heads = nn.ModuleList(heads)

    def forward(self, x: Tensor) -> list[Tensor]:
        inputs = torch.cat([x, self.encoder(x)], 1)
        return [head(inputs).softmax(1) for head in self.heads]

    def loss(self, x: Tensor, y: Tensor) -> Tensor:
        noisy = (x + self.NOISE * torch.randn_like(x)).clamp(0, 1)
        latent = self.encoder(noisy)
        inputs = torch.cat([noisy, latent], 1)
        errors = (self.decoder(latent) - x).square()
        logits = [head(inputs) for head in self.heads]
        log_marginals = -torch.stack(
            [nn.functional.cross_entropy(own, truth, reduction="none") for own, truth in zip(logits, y.T)], 1
        )
        loss = errors.mean() - log_marginals.mean()

        rows, combinations = (y[:, None] == self.frequent).all(2).nonzero().T
        if len(rows) == 0:
            return loss
        joint = self.joint(inputs[rows])  # its last logit is never a target
        chances = (-nn.functional.cross_entropy(joint[:, :-1], combinations, reduction="none")).exp()
        weights = (-(latent.square().sum(1) + errors.sum(1)) / 2).exp()[rows]
        gaps = (chances + self.FLOOR).log() - (log_marginals[rows].exp() + self.FLOOR).log().sum(1)
        dependence = (weights * chances * gaps).mean().abs()
        return loss + nn.functional.cross_entropy(joint, combinations) + dependence


@contextmanager
def repeatable() -> Iterator[None]:
    """One thread, so that sums have one order, and no denormal numbers, which are a hundred times slower."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)


class Trainer:
    """Stochastic gradient descent with momentum, over the same batches in every epoch."""

    network_class: Any

    def __init__(self, epochs: int, rate: float, width: int, device: str) -> None:
        self.epochs, self.rate, self.width, self.device = epochs, rate, width, device
        try:
            torch.zeros(1, device=device).item()
        except (AssertionError, RuntimeError) as error:
            raise ValueError(f"PyTorch cannot use the device '{device}': {error}") from error

    def _scaled(self, X: Any) -> Tensor:
        return torch.as_tensor((X - self.low) / self.span, dtype=torch.float32, device=self.device)

    @repeatable()
    def fit(self, X: Any, Y: Any) -> None:
        self.low = np.minimum(X.min(0), 0)  # a column within [0, 1] stays as it is
        self.span = np.maximum(X.max(0), 1) - self.low
        self.classes_, codes = zip(*(np.unique(y, return_inverse=True) for y in Y.reshape(len(Y), -1).T))
        self.varied = [j for j, classes in enumerate(self.classes_) if len(classes) > 1]
        if not self.varied:
            return
        order = torch.randperm(len(X)).numpy()  # the rows may be sorted by class
        x = self._scaled(X[order])
        y = torch.as_tensor(np.column_stack(codes)[order][:, self.varied], device=self.device)
        counts = [len(self.classes_[j]) for j in self.varied]
        self.network = self.network_class(x.shape[1], y, counts, self.width).to(self.device)
        descent = torch.optim.SGD(self.network.parameters(), self.rate, momentum=0.9, weight_decay=1e-4)
        for epoch in range(self.epochs):
            for batch in zip(x.split(BATCH_ROWS), y.split(BATCH_ROWS)):
                loss = self.network.loss(*batch)
                if not loss.isfinite():
                    raise FloatingPointError(f"the loss is not finite in epoch {epoch + 1}; lower the rate")
                loss.backward()
                descent.step()
                descent.zero_grad(set_to_none=True)
        self.network.eval()
        logging.getLogger("mdcbench").info("trained on %d rows at rate %g", len(x), self.rate)

    @repeatable()
    def predict_proba(self, X: Any) -> list[Any]:
        shares = [np.ones((len(X), 1)) for _ in self.classes_]
        with torch.no_grad():
            batches = map(self.network, self._scaled(X).split(BATCH_ROWS)) if self.varied else ()
            for j, parts in zip(self.varied, zip(*batches)):
                own = torch.cat(parts).cpu().double().numpy()
                shares[j] = own / own.sum(1, keepdims=True)
        return shares


class PIST(Trainer):
    network_class = PistNetwork


class DCOM(Trainer):
    network_class = DcomNetwork
