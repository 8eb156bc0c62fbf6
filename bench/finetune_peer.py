"""Time transformers' fine-tuning of mBERT, whole steps in batches of 8: python finetune_peer.py SENTENCES"""

import sys

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from common import Sentence, fastest, has_bfloat16, read_sentences, report

MBERT = "google-bert/bert-base-multilingual-cased"


def rate(sentences: list[Sentence], tuned: bool) -> float:
    """Step as Trainer does: fused AdamW and clipping. tuned adds bf16 and batches grouped by length."""
    tokenizer = AutoTokenizer.from_pretrained(MBERT)
    model = AutoModelForTokenClassification.from_pretrained(MBERT, num_labels=13).train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=5e-5, fused=True)
    halves = tuned and has_bfloat16()
    words = [s.words for s in sentences]
    if tuned:
        words.sort(key=lambda w: len(tokenizer(w, is_split_into_words=True).input_ids))
    batches = [
        tokenizer(words[first : first + 8], is_split_into_words=True, padding=True, return_tensors="pt")
        for first in range(0, len(words), 8)
    ]

    def steps(count: int) -> None:
        for batch in batches[:count]:
            with torch.autocast("cpu", torch.bfloat16, enabled=halves):
                loss = model(**batch, labels=torch.where(batch.attention_mask == 1, 0, -100)).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()

    steps(len(batches) if halves else 1)  # bf16 is quicker once every shape is known
    return len(sentences) / fastest(1, lambda: steps(len(batches)))


def main() -> None:
    sentences = read_sentences(sys.argv[1])
    report({"default": rate(sentences, tuned=False), "best": rate(sentences, tuned=True)})


if __name__ == "__main__":
    main()
