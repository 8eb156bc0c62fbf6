"""encoder/ulmfit's networks in PyTorch, with the same names for their tensors."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn

State = tuple[Tensor, Tensor]


class Stack(nn.Module):
    """One direction of the AWD-LSTM. strength scales ULMFiT's dropouts."""

    def __init__(self, pieces: int, embedding: int, hidden: int, layers: int, strength: float) -> None:
        super().__init__()
        widths = [embedding] + [hidden] * (layers - 1) + [embedding]
        self.embedding = nn.Linear(embedding, pieces)  # its weight is also the table
        self.lstm = nn.ModuleList(nn.LSTM(widths[i], widths[i + 1], batch_first=True) for i in range(layers))
        self.strength = strength

    def locked(self, x: Tensor, rate: float) -> Tensor:
        if not self.training:
            return x
        return x * functional.dropout(torch.ones(x.size(0), 1, x.size(2)), rate * self.strength)

    def forward(self, ids: Tensor, states: list[State | None]) -> list[Tensor]:
        """Return the embeddings and each layer's output, and replace the states."""
        kept = functional.dropout(torch.ones(self.embedding.out_features, 1), 0.05 * self.strength, self.training)
        levels = [functional.embedding(ids, self.embedding.weight) * kept[ids]]
        for i, lstm in enumerate(self.lstm):
            connected = {"weight_hh_l0": functional.dropout(lstm.weight_hh_l0, 0.5 * self.strength, self.training)}
            x = self.locked(levels[i], 0.3 if i else 0.4)
            output, (hidden, cell) = torch.func.functional_call(lstm, connected, (x, states[i]))
            levels.append(output)
            states[i] = hidden.detach(), cell.detach()
        return levels

    def losses(self, window: Tensor, states: list[State | None]) -> tuple[Tensor, Tensor]:
        """Return the loss of predicting each row's next pieces, and the penalties AR and TAR."""
        raw = self(window[:, :-1], states)[-1]
        dropped = self.locked(raw, 0.4)
        loss = functional.cross_entropy(self.embedding(dropped).flatten(0, 1), window[:, 1:].flatten())
        return loss, 2 * dropped.square().mean() + (raw[:, 1:] - raw[:, :-1]).square().mean()


class Tagger(nn.Module):
    def __init__(self, stacks: list[Stack], join: int, tags: int) -> None:
        super().__init__()
        self.stacks = nn.ModuleList(stacks)
        width = sum(stack.embedding.in_features + sum(lstm.hidden_size for lstm in stack.lstm) for stack in stacks)
        self.join = nn.LSTM(width, join, batch_first=True, bidirectional=True)
        self.head = nn.Linear(2 * join, tags)

    def forward(self, sentences: list[list[list[int]]], end: int) -> Tensor:
        """Score sentences, given as each word's pieces. The result is padded."""
        parts = []
        for stack, step in zip(self.stacks, (1, -1), strict=True):
            ids, lasts = [], []
            for words in sentences:
                ids.append(torch.tensor([end, *(piece for word in words for piece in word), end][::step]))
                ends = torch.tensor([len(word) for word in words][::step]).cumsum(0)
                lasts.append(ends if step == 1 else ends.flip(0))
            levels = torch.cat(stack(rnn.pad_sequence(ids, batch_first=True), [None] * len(stack.lstm)), 2)
            parts.append(levels[torch.arange(len(ids))[:, None], rnn.pad_sequence(lasts, batch_first=True)])
        rate = 0.4 * self.stacks[0].strength
        x = functional.dropout(torch.cat(parts, 2), rate, self.training)
        packed = rnn.pack_padded_sequence(x, [len(s) for s in sentences], batch_first=True, enforce_sorted=False)
        joined, _ = rnn.pad_packed_sequence(self.join(packed)[0], batch_first=True)
        return self.head(functional.dropout(joined, rate, self.training))
