"""Store what Hugging Face's tokenizers answers, for package tokenize's tests.

    python bench/tokenizer_fixture.py DATA

DATA is the folder of corpora. For the words in tokenize/testdata/subwords/inputs.json
this writes each tiny checkpoint's ids.json, and digests.json, which covers the
corpora and the published checkpoints too. The tiny checkpoints are cut from
mBERT and BERT (Apache 2.0), and XLM-R and RoBERTa (MIT).
It needs transformers, sentencepiece and protobuf.
"""

import argparse
import base64
import hashlib
import itertools
import json
from pathlib import Path
from typing import Any

from sentencepiece import SentencePieceNormalizer, sentencepiece_model_pb2
from tokenizers import Tokenizer
from transformers import AutoTokenizer

Json = dict[str, Any]

FIXTURES = Path(__file__).resolve().parents[1] / "tokenize/testdata/subwords"
MBERT = "google-bert/bert-base-multilingual-cased"
UNCASED = "google-bert/bert-base-uncased"
XLMR = "FacebookAI/xlm-roberta-base"
ROBERTA = "FacebookAI/roberta-base"
PUBLISHED = [
    MBERT,
    UNCASED,
    "dslim/bert-base-NER",
    XLMR,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    ROBERTA,
]

# A few of each kind of rule in XLM-R's character map, which is too large to store.
CHARACTER_RULES = {
    "\u200c": " ",
    "\u00a0": " ",
    "\t": " ",
    "\r": " ",
    "\x1b": "",
    "\u200f": "",
    "ﻻ": "لا",
    "ﷲ": "الله",
    "e\u0301": "é",
    "ا\u0653": "آ",
    "ｶﾞ": "ガ",
}


def load(checkpoint: str | Path) -> Tokenizer:
    """Return the tokenizer that transformers uses for words already split."""
    options = {"add_prefix_space": True} if checkpoint == ROBERTA else {}
    loaded = AutoTokenizer.from_pretrained(checkpoint, **options)
    tokenizer: Tokenizer = loaded.backend_tokenizer
    return tokenizer


def encode(tokenizer: Tokenizer, words: list[str]) -> list[list[int]]:
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a typed "[SEP]" is plain text
    encodings = tokenizer.encode_batch([[word] for word in words], is_pretokenized=True, add_special_tokens=False)
    return [encoding.ids for encoding in encodings]


def digest(tokenizer: Tokenizer, words: list[str]) -> str:
    """Hash a line such as "[5 17]" for each word."""
    lines = (f"[{' '.join(map(str, ids))}]\n" for ids in encode(tokenizer, words))
    return hashlib.sha256("".join(lines).encode()).hexdigest()[:16]


def distinct_words(paths: list[Path], separator: str) -> list[str]:
    """Return the words of column files as they are written, sorted."""
    lines = (line for p in paths for line in p.read_bytes().decode().split("\n"))
    return sorted({line.rpartition(separator)[0] for line in lines})


def write_json(path: Path, value: object, indent: int | None = None) -> None:
    path.parent.mkdir(exist_ok=True)
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    path.write_text(text + "\n", encoding="utf-8")


def shrink(checkpoint: str, words: list[str]) -> Json:
    """Return a checkpoint's tokenizer.json with only the pieces that words use."""
    tokenizer = load(checkpoint)
    file: Json = json.loads(tokenizer.to_str())
    model = file["model"]
    used = {token["id"] for token in file["added_tokens"]}
    used.update(*encode(tokenizer, words))
    if model["type"] == "Unigram":
        model["vocab"] = [model["vocab"][i] for i in sorted(used)]
        pieces = [piece for piece, _ in model["vocab"]]
    else:
        kept = {piece for piece, i in model["vocab"].items() if i in used}
        if model["type"] == "BPE":
            kept.update(piece for piece in model["vocab"] if len(piece) == 1)
            for left, right in reversed(model["merges"]):
                if left + right in kept:
                    kept.update((left, right))
            model["merges"] = [m for m in model["merges"] if "".join(m) in kept]
        pieces = sorted(kept, key=model["vocab"].get)
        model["vocab"] = {piece: i for i, piece in enumerate(pieces)}
    for token in file["added_tokens"]:
        token["id"] = pieces.index(token["content"])
    return file


def with_added_words(file: Json) -> Json:
    """Add a token that is matched after normalising, and one matched before."""
    size = len(file["model"]["vocab"])
    flags = dict.fromkeys(["special", "single_word", "lstrip", "rstrip"], False)
    added = [
        {"id": size, "content": "covid", "normalized": True, **flags},
        {"id": size + 1, "content": "<ENT>", "normalized": False, **flags},
    ]
    return {**file, "added_tokens": file["added_tokens"] + added}


def tiny_character_map() -> Json:
    normalizer = SentencePieceNormalizer(norm_map=list(CHARACTER_RULES.items()))
    messages: Any = sentencepiece_model_pb2  # it makes its classes at import
    spec = messages.NormalizerSpec()
    spec.ParseFromString(normalizer.serialized_normalizer_spec())
    encoded = base64.b64encode(spec.precompiled_charsmap).decode()
    return {"type": "Precompiled", "precompiled_charsmap": encoded}


def write_tiny_checkpoints(words: list[str]) -> None:
    unigram = {**shrink(XLMR, words), "normalizer": tiny_character_map()}
    steps = [
        unigram["normalizer"],
        {"type": "Strip", "strip_left": False, "strip_right": True},
        {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": "▁"},
    ]
    files = {
        "wordpiece": shrink(MBERT, words),
        "unigram": unigram,
        # XLM-R as transformers 4 saves it after fine-tuning.
        "unigram-resaved": {
            **with_added_words(unigram),
            "normalizer": {"type": "Sequence", "normalizers": steps},
            "pre_tokenizer": unigram["pre_tokenizer"]["pretokenizers"][1],
        },
        "bpe": with_added_words(shrink(ROBERTA, words)),
    }
    for name, file in files.items():
        write_json(FIXTURES / name / "tokenizer.json", file)

    folder = FIXTURES / "wordpiece-uncased"
    uncased = with_added_words(shrink(UNCASED, words))
    config = {
        "tokenizer_class": "BertTokenizer",
        "do_lower_case": True,
        "tokenize_chinese_chars": False,
        "added_tokens_decoder": {t.pop("id"): t for t in uncased["added_tokens"]},
    }
    write_json(folder / "tokenizer_config.json", config)
    lines = "".join(piece + "\n" for piece in uncased["model"]["vocab"])
    (folder / "vocab.txt").write_bytes(lines.encode())


def load_tiny(folder: Path) -> Tokenizer:
    file = folder / "tokenizer.json"
    return Tokenizer.from_file(str(file)) if file.exists() else load(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument(
        "--checkpoints",
        action="store_true",
        help="also remake the tiny checkpoints, which each format1.bin must match",
    )
    args = parser.parse_args()
    data: Path = args.data

    inputs = json.loads((FIXTURES / "inputs.json").read_bytes())
    points = (c for first, last in inputs["code_points"] for c in range(first, last + 1))
    sets: dict[str, list[str]] = {
        "awkward": inputs["awkward"],
        "triples": ["".join(t) for t in itertools.product(inputs["alphabet"], repeat=3)],
        "code_points": [f"a{chr(c)}a" for c in points],
        "arman": distinct_words(list(data.glob("arman/test_fold?.txt")), " "),
        "peyma": distinct_words(list(data.glob("peyma/fold?/*.txt")), "\t"),
    }

    if args.checkpoints:
        write_tiny_checkpoints(sets["awkward"])
    digests = {}
    for folder in sorted(path for path in FIXTURES.iterdir() if path.is_dir()):
        tokenizer = load_tiny(folder)
        write_json(folder / "ids.json", encode(tokenizer, sets["awkward"]))
        digests[folder.name] = {"triples": digest(tokenizer, sets["triples"])}
    for name in PUBLISHED:
        tokenizer = load(name)
        digests[name] = {key: digest(tokenizer, words) for key, words in sets.items()}
    write_json(FIXTURES / "digests.json", digests, indent=1)


if __name__ == "__main__":
    main()
