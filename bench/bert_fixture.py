"""Store what transformers computes, for encoder/bert's tests.

    python bench/bert_fixture.py

It writes a tiny token classifier of each family with random weights, and the
hidden states and logits of those and of some published checkpoints.
"""

import json
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer, PreTrainedModel

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "encoder/bert/testdata"
LABELS = ["O", "B-LOC", "I-LOC", "B-PER", "I-PER"]
PERSIAN = ["جمهوری اسلامی ایران در خلیج فارس است .", "سارا", "خبرگزاری فارس از Tehran می‌گوید ۱۴۰۰ خانه ساخته شد"]
ENGLISH = ["Angela Merkel flew from Berlin to the United Nations in New York .", "Wolfgang likes Italian food"]
TINY = {"bert": "wordpiece", "distilbert": "wordpiece", "xlm-roberta": "unigram", "roberta": "bpe"}
PUBLISHED = {
    "google-bert/bert-base-multilingual-cased": PERSIAN,
    "FacebookAI/xlm-roberta-base": PERSIAN,
    "dslim/bert-base-NER": ENGLISH,
}
STORED_COLUMNS = 32


def run(model: PreTrainedModel, tokenizer: Tokenizer, sentences: list[list[str]]) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the last hidden state and the logits at each word's first piece."""
    hidden, logits = [], []
    for words in sentences:
        encoding = tokenizer.encode(words, is_pretokenized=True)
        firsts = [encoding.word_ids.index(i) for i in range(len(words))]
        out = model(torch.tensor([encoding.ids]), output_hidden_states=True)
        hidden.append(out.hidden_states[-1][0, firsts])
        logits.append(out.logits[0, firsts])
    return torch.cat(hidden), torch.cat(logits)


def numbers(tensor: torch.Tensor) -> list[float]:
    return [round(x, 6) for x in tensor.flatten().tolist()]


def expected(model: PreTrainedModel, tokenizer: Tokenizer, texts: list[str]) -> dict[str, Any]:
    sentences = [text.split() for text in texts]
    hidden, logits = run(model.eval(), tokenizer, sentences)
    result = {"sentences": sentences, "hidden": numbers(hidden[:, :STORED_COLUMNS])}
    if "ForTokenClassification" in model.config.architectures[0]:
        result["logits"] = numbers(logits)
        result["tags"] = [model.config.id2label[i] for i in logits.argmax(1).tolist()]
    return result


def trained(model: PreTrainedModel, tokenizer: Tokenizer, sentences: list[list[str]]) -> dict[str, Any]:
    """Make three AdamW steps on half the squared logits, whose gradient is the logits."""
    model.bert.embeddings.token_type_embeddings.requires_grad_(False)  # persner folds it into the positions
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3, weight_decay=0)
    norms = []
    for _ in range(3):
        optimizer.zero_grad()
        (run(model, tokenizer, sentences)[1].square().sum() / 2).backward()
        norms.append(float(torch.nn.utils.clip_grad_norm_(model.parameters(), float("inf"))))
        optimizer.step()
    return {"gradient_norms": norms, "trained_logits": numbers(run(model, tokenizer, sentences)[1])}


def tiny(family: str) -> dict[str, Any]:
    folder = FIXTURES / family
    source = ROOT / "tokenize/testdata/subwords" / TINY[family] / "tokenizer.json"
    description = json.loads(source.read_text(encoding="utf-8"))
    for token, special in description["post_processor"].get("special_tokens", {}).items():
        special["ids"] = [Tokenizer.from_file(str(source)).token_to_id(token)]  # cutting the vocabulary moved them
    tokenizer = Tokenizer.from_str(json.dumps(description))
    config = AutoConfig.for_model(
        family,
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=4,
        max_position_embeddings=128,
        initializer_range=0.2,
        id2label=dict(enumerate(LABELS)),
        **{"hidden_dim" if family == "distilbert" else "intermediate_size": 40},
    )
    torch.manual_seed(1)
    model = AutoModelForTokenClassification.from_config(config)
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.dim() == 1:  # biases and gains start equal, which would hide a mix-up
                parameter += 0.1 * torch.randn_like(parameter)
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    result = expected(model, tokenizer, PERSIAN)
    return result | trained(model, tokenizer, result["sentences"]) if family == "bert" else result


def main() -> None:
    results = {f"testdata/{family}": tiny(family) for family in TINY}
    for name, texts in PUBLISHED.items():
        model = AutoModelForTokenClassification.from_pretrained(name)
        results[name] = expected(model, AutoTokenizer.from_pretrained(name).backend_tokenizer, texts)
    (FIXTURES / "expected.json").write_text(json.dumps(results, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
