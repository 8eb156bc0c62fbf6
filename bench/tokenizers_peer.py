"""Time Hugging Face's tokenizers on sentences, each run with an empty cache.

python tokenizers_peer.py TOKENIZER_JSON SENTENCES
"""

import sys
from typing import Any

from tokenizers import Tokenizer

from common import fastest, read_sentences, report


def measure(path: str, batch: list[Any], already_split: bool) -> tuple[float, int]:
    """Return the seconds and the number of pieces. Loading is not timed."""
    encodings: list[Any] = []
    fresh = [Tokenizer.from_file(path) for _ in range(3)]
    unused = iter(fresh)
    for tokenizer in fresh:
        tokenizer.no_truncation()
        tokenizer.no_padding()

    def encode() -> None:
        encodings.append(next(unused).encode_batch_fast(batch, is_pretokenized=already_split, add_special_tokens=False))

    return fastest(len(fresh), encode), sum(map(len, encodings[0]))


def main() -> None:
    path, words = sys.argv[1], [sentence.words for sentence in read_sentences(sys.argv[2])]
    split_seconds, pieces = measure(path, words, True)
    # Whole sentences can be quicker, though their pieces are then not matched to words.
    joined_seconds, _ = measure(path, [" ".join(sentence) for sentence in words], False)
    report({"seconds": min(split_seconds, joined_seconds), "pieces": pieces})


if __name__ == "__main__":
    main()
