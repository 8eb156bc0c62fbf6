"""Time pytorch-crf: python crf_peer.py loss|viterbi SENTENCES"""

import itertools
import sys

import torch
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from common import fastest, read_sentences, report


def main() -> None:
    job, sentences = sys.argv[1], read_sentences(sys.argv[2])
    numbers = {tag: i for i, tag in enumerate(sorted(set(itertools.chain(*(s.tags for s in sentences)))))}
    crf, batches = CRF(len(numbers)), []
    for first in range(0, len(sentences), 8):
        gold = [torch.tensor([numbers[tag] for tag in s.tags]) for s in sentences[first : first + 8]]
        padded = pad_sequence(gold, padding_value=-1)
        batches.append((torch.randn(*padded.shape, len(numbers), requires_grad=True), padded.clamp(0), padded >= 0))

    def loss() -> None:
        for scores, tags, mask in batches:
            (-crf(scores, tags, mask)).backward()

    def viterbi() -> None:
        with torch.inference_mode():
            for scores, _, mask in batches:
                crf.decode(scores, mask)

    report({"pytorch-crf": sum(len(s.words) for s in sentences) / fastest(2, loss if job == "loss" else viterbi)})


if __name__ == "__main__":
    main()
