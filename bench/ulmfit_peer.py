"""Time ULMFiT in PyTorch with its default settings: python ulmfit_peer.py PIECES"""

import json
import sys
from pathlib import Path

import torch
from torchcrf import CRF

from awd_lstm import Stack, State, Tagger
from common import fastest, report

END, ROWS, STEPS, BATCH, JOIN, TAGS = 1, 32, 32, 16, 128, 13


def main() -> None:
    given = json.loads(Path(sys.argv[1]).read_text())
    sentences = given["sentences"]
    stacks = [Stack(given["vocabulary"], **given["size"], strength=0.5) for _ in range(2)]
    tagger, crf = Tagger(stacks, JOIN, TAGS), CRF(TAGS, batch_first=True)
    parameters = [*tagger.parameters(), *crf.parameters()]
    optimizer = torch.optim.AdamW(parameters)

    def step(loss: torch.Tensor) -> None:
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()

    ids = torch.tensor([piece for words in sentences for word in [*words, [END]] for piece in word])
    rows = [text[: len(ids) // ROWS * ROWS].view(ROWS, -1) for text in (ids, ids.flip(0))]

    def pretrain() -> None:
        states: list[list[State | None]] = [[None] * len(stack.lstm) for stack in stacks]
        for start in range(0, rows[0].size(1) - 2, STEPS):
            step(sum(sum(stacks[d].losses(rows[d][:, start : start + STEPS + 1], states[d])) for d in range(2)))

    def batches(size: int) -> list[tuple[list[list[list[int]]], torch.Tensor]]:
        ordered = sorted(sentences, key=len)
        parts = [ordered[first : first + size] for first in range(0, len(ordered), size)]
        return [(p, torch.arange(len(p[-1])) < torch.tensor([len(s) for s in p])[:, None]) for p in parts]

    def train() -> None:
        for batch, mask in batches(BATCH):
            step(-crf(tagger(batch, END), torch.zeros_like(mask, dtype=torch.long), mask, reduction="mean"))

    def tag() -> None:
        tagger.eval()
        with torch.inference_mode():
            for batch, mask in batches(2 * BATCH):
                crf.decode(tagger(batch, END), mask)

    report({job.__name__: sum(map(len, sentences)) / fastest(2, job) for job in (pretrain, train, tag)})


if __name__ == "__main__":
    main()
