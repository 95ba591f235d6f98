"""One shared encoder, and a decoder for each language that predicts a phrase's sentence."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import encoders
from .examples import PADDING, SPECIALS, Batch, nearest
from .settings import Settings

# What turns a cosine into a logit, at most.
SHARPNESS = 40


class Decoder(nn.Module):  # type: ignore[misc]
    """Two LSTM layers that start from the phrase's vector, and a fully connected one."""

    def __init__(self, vectors: Tensor, phrase_width: int, settings: Settings) -> None:
        super().__init__()
        words = len(vectors)
        width, self.negatives = settings.decoder_width, settings.negatives
        self.bridge = nn.Identity() if phrase_width == width else nn.Linear(phrase_width, width)
        self.embed = nn.Embedding(words + SPECIALS, width)
        self.lstm = nn.LSTM(width, width, num_layers=2, batch_first=True)
        self.predict = nn.Linear(width, words + SPECIALS)
        # How far each step goes by the word vectors.
        self.gate = nn.Linear(width, 1) if settings.tied else None
        self.vectors = functional.pad(vectors, (0, 0, SPECIALS, 0))
        # Words come commonest first, so this is Zipf's law.
        zipf = 1 / torch.arange(2.0, words + SPECIALS + 2)
        self.register_buffer("noise", zipf / zipf.sum())

    def forward(self, phrases: Tensor, sentences: Tensor, meanings: Tensor | None) -> Tensor:
        """The mean cross-entropy of the sentences' tokens. A tied decoder also takes `meanings`:
        the phrases in the space of the word vectors."""
        start = self.bridge(phrases).expand(2, -1, -1).contiguous()
        states, _ = self.lstm(self.embed(sentences[:, :-1]), (start, start))
        is_token = sentences[:, 1:] != PADDING
        states, right = states[is_token], sentences[:, 1:][is_token]
        words, bias = slice(None), self.predict.bias
        if self.negatives and self.training:
            # The right words of the batch are each other's negatives too.
            drawn = torch.multinomial(self.noise, self.negatives, replacement=True)
            words, right = torch.cat([right, drawn]).unique(return_inverse=True)
            chance = 1 - (1 - self.noise[words]) ** len(right)
            bias = bias[words] - chance.log()
        logits = functional.linear(states, self.predict.weight[words], bias)
        if self.gate is not None:
            cosines = (meanings @ self.vectors[words].T)[is_token.nonzero()[:, 0]]
            logits = logits.addcmul(SHARPNESS * self.gate(states).sigmoid(), cosines)
        return functional.cross_entropy(logits, right[: len(states)])


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, kind: str, vectors: list[Tensor], settings: Settings) -> None:
        super().__init__()
        width, self.translate_phrases = vectors[0].shape[1], settings.translate_phrases
        self.encoder = encoders.make(kind, width, settings.outputs)
        decoders = (Decoder(table, self.encoder.outputs, settings) for table in vectors)
        self.decoders = nn.ModuleList(decoders)
        # One for both languages. Decoders that share nothing let each language have its own part
        # of the encoder's output, and then cosines across languages mean little.
        self.tie = nn.Linear(self.encoder.outputs, width, bias=False) if settings.tied else None
        if self.tie is not None:
            nn.init.orthogonal_(self.tie.weight)
        # The word vectors are not trained.
        self.vectors = vectors
        self.translated = [other[nearest(own, other)] for own, other in (vectors, vectors[::-1])]

    def forward(self, side: int, batch: Batch) -> Tensor:
        """Equation 4 or 6, and the pseudo back-translation of 5 or 7."""
        device = self.vectors[side].device
        phrases, sentences = batch.phrases.to(device), batch.sentences.to(device)
        inputs = [self.vectors[side][phrases]]
        if self.translate_phrases:
            # Every other one, which costs half as much as giving each phrase twice.
            inputs[0][1::2] = self.translated[side][self.shuffled(phrases[1::2])]
        elif phrases.shape[1] == 1:
            inputs.append(self.translated[side][phrases])
        encoded = self.encoder(torch.cat(inputs))
        meanings = None if self.tie is None else functional.normalize(self.tie(encoded))
        sentences = sentences.repeat(len(inputs), 1)
        return len(inputs) * self.decoders[side](encoded, sentences, meanings)

    def shuffled(self, phrases: Tensor) -> Tensor:
        """Shuffles each phrase's words, since the other language's word order is unknown.

        Held-out phrases keep their order, so that their losses do not vary by chance.
        """
        if not self.training:
            return phrases
        return phrases.gather(1, torch.rand(phrases.shape, device=phrases.device).argsort(dim=1))
