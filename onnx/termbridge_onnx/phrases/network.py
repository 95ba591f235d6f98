"""One shared encoder, and a decoder for each language that predicts a phrase's sentence."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import encoders
from .examples import PADDING, SPECIALS, Batch, nearest
from .settings import Settings


class Decoder(nn.Module):  # type: ignore[misc]
    """Two LSTM layers that start from the phrase's vector, and a fully connected one."""

    def __init__(self, words: int, phrase_width: int, settings: Settings) -> None:
        super().__init__()
        width, self.negatives = settings.decoder_width, settings.negatives
        self.bridge = nn.Identity() if phrase_width == width else nn.Linear(phrase_width, width)
        self.embed = nn.Embedding(words + SPECIALS, width)
        self.lstm = nn.LSTM(width, width, num_layers=2, batch_first=True)
        self.predict = nn.Linear(width, words + SPECIALS)
        # Words come commonest first, so this is Zipf's law.
        zipf = 1 / torch.arange(2.0, words + SPECIALS + 2)
        self.register_buffer("noise", zipf / zipf.sum())

    def forward(self, phrases: Tensor, sentences: Tensor) -> Tensor:
        """The mean cross-entropy of the sentences' tokens."""
        start = self.bridge(phrases).expand(2, -1, -1).contiguous()
        states, _ = self.lstm(self.embed(sentences[:, :-1]), (start, start))
        is_token = sentences[:, 1:] != PADDING
        states, right = states[is_token], sentences[:, 1:][is_token]
        if not self.negatives or not self.training:
            return functional.cross_entropy(self.predict(states), right)
        # The right words of the batch are each other's negatives too.
        drawn = torch.multinomial(self.noise, self.negatives, replacement=True)
        words, right = torch.cat([right, drawn]).unique(return_inverse=True)
        chance = 1 - (1 - self.noise[words]) ** len(right)
        bias = self.predict.bias[words] - chance.log()
        logits = functional.linear(states, self.predict.weight[words], bias)
        return functional.cross_entropy(logits, right[: len(states)])


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, kind: str, vectors: list[Tensor], settings: Settings) -> None:
        super().__init__()
        self.encoder = encoders.make(kind, vectors[0].shape[1], settings.outputs)
        decoders = (Decoder(len(table), self.encoder.outputs, settings) for table in vectors)
        self.decoders = nn.ModuleList(decoders)
        # The word vectors are not trained.
        self.vectors = vectors
        self.translated = [other[nearest(own, other)] for own, other in (vectors, vectors[::-1])]

    def forward(self, side: int, batch: Batch) -> Tensor:
        """Equation 4 or 6 and, for single words, the pseudo back-translation of 5 or 7."""
        device = self.vectors[side].device
        phrases, sentences = batch.phrases.to(device), batch.sentences.to(device)
        inputs = [self.vectors[side][phrases]]
        if phrases.shape[1] == 1:
            inputs.append(self.translated[side][phrases])
        encoded = self.encoder(torch.cat(inputs))
        return len(inputs) * self.decoders[side](encoded, sentences.repeat(len(inputs), 1))
