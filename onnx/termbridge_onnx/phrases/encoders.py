"""The tree-free phrase encoder, and the four that it is compared with.

Each takes phrases of one length, as phrases × words × width, and gives a vector for each.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional


class Encoder(nn.Module):  # type: ignore[misc]
    outputs: int


class TreeFree(Encoder):
    """TF-RNN, equation 3 of Liu et al. (2020). Their U is misprinted: it is p × 2d."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.outputs = outputs
        self.left, self.right = nn.Linear(width, width), nn.Linear(width, width)
        self.join = nn.Linear(2 * width, outputs)
        # The paper states no start. This one is close to the sum of the words, so that a short
        # training improves on that instead of first having to find it.
        with torch.no_grad():
            for layer in (self.left, self.right, self.join):
                nn.init.zeros_(layer.bias)
            nn.init.eye_(self.left.weight)
            nn.init.eye_(self.right.weight)
            self.join.weight[:, :width] *= 0.1
            self.join.weight[:, width:] = nn.init.orthogonal_(torch.empty(outputs, width))

    def forward(self, words: Tensor) -> Tensor:
        left, right = torch.tanh(self.left(words)), torch.tanh(self.right(words))
        # The first word's neighbour is zero.
        neighbours = functional.pad(right, (0, 0, 1, 0))[:, :-1]
        return torch.tanh(self.join(torch.cat([neighbours, left], dim=2))).sum(dim=1)


class Recurrent(Encoder):
    """The last state of an Elman network or an LSTM."""

    def __init__(self, network: nn.RNNBase) -> None:
        super().__init__()
        self.network, self.outputs = network, network.hidden_size

    def forward(self, words: Tensor) -> Tensor:
        return self.network(words)[0][:, -1]


class Convolutional(Encoder):
    """A kernel of two words with zero padding, and the mean over positions."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.kernel, self.outputs = nn.Conv1d(width, outputs, 2, padding=1), outputs

    def forward(self, words: Tensor) -> Tensor:
        return torch.tanh(self.kernel(words.transpose(1, 2))).mean(dim=2)


class Attention(nn.Module):  # type: ignore[misc]
    """One Transformer layer. PyTorch's own is traced for one length only."""

    HEADS = 4

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.feed = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width))
        self.norms = nn.ModuleList([nn.LayerNorm(width), nn.LayerNorm(width)])

    def forward(self, states: Tensor) -> Tensor:
        heads = []
        for head in self.project(states).chunk(self.HEADS, dim=2):
            query, key, value = head.chunk(3, dim=2)
            scores = query @ key.transpose(1, 2) / math.sqrt(self.merge.in_features / self.HEADS)
            heads.append(scores.softmax(dim=2) @ value)
        states = self.norms[0](states + self.merge(torch.cat(heads, dim=2)))
        return self.norms[1](states + self.feed(states))


class Transformer(Encoder):
    """Four layers of four heads, and the mean over positions. It is as wide as its input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        if width % Attention.HEADS:
            raise ValueError(f"a Transformer needs a width that 4 divides, not {width}")
        self.layers, self.outputs = nn.Sequential(*(Attention(width) for _ in range(4))), width
        self.register_buffer("rates", 10_000 ** (-torch.arange(0, width, 2) / width))

    def forward(self, words: Tensor) -> Tensor:
        angles = torch.ones_like(words[:, :, :1]).cumsum(dim=1) * self.rates
        places = torch.cat([angles.sin(), angles.cos()], dim=2)
        return self.layers(words * math.sqrt(self.outputs) + places).mean(dim=1)


def make(kind: str, width: int, outputs: int) -> Encoder:
    match kind:
        case "tf-rnn":
            return TreeFree(width, outputs)
        case "rnn":
            return Recurrent(nn.RNN(width, outputs, batch_first=True))
        case "lstm":
            return Recurrent(nn.LSTM(width, outputs, batch_first=True))
        case "cnn":
            return Convolutional(width, outputs)
        case "transformer":
            return Transformer(width)
    raise ValueError(f"{kind!r} is not an encoder")
