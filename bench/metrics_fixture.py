"""Write seqeval's and scikit-learn's scores for seeded random tags, which the tests of package metrics replay.

Run it in this folder: python metrics_fixture.py
"""

import json
import random
from pathlib import Path
from typing import Any

from seqeval import metrics as phrases
from seqeval import scheme
from sklearn import metrics as words

FIXTURE = Path(__file__).parent.parent / "metrics" / "testdata" / "peers.jsonl"
# The prefixes of an entity's first, inner and last words, and of a lone word.
SCHEMES = {"IOB2": "BIIB", "IOBES": "BIES", "BILOU": "BILU"}
TYPES = ["PER", "LOC", "ORG"]

Tags = list[list[str]]


def legal_sentence(rng: random.Random, prefixes: str) -> list[str]:
    first, inner, last, lone = list(prefixes)
    tags = []
    for _ in range(rng.randint(1, 5)):
        length, kind = rng.randint(0, 3), rng.choice(TYPES)
        letters = lone if length == 1 else first + inner * (length - 2) + last
        tags += [f"{letter}-{kind}" for letter in letters] if length else ["O"] * rng.randint(1, 3)
    return tags


def spoil(rng: random.Random, sentences: Tags, prefixes: str, rate: float, extra_type: str) -> Tags:
    choices = ["O"] * 3 + [f"{letter}-{kind}" for letter in prefixes for kind in [*TYPES, extra_type]]
    return [[rng.choice(choices) if rng.random() < rate else tag for tag in tags] for tags in sentences]


def rows(report: dict[str, Any]) -> dict[str, list[float]]:
    """Keep precision, recall, F1 and the gold count of each row."""
    return {
        name: [*(round(100 * row[key], 8) for key in ("precision", "recall", "f1-score")), int(row["support"])]
        for name, row in report.items()
        if name != "accuracy"
    }


def case(seed: int, name: str, rate: float) -> dict[str, Any]:
    rng = random.Random(seed)
    legal = [legal_sentence(rng, SCHEMES[name]) for _ in range(25)]
    # Each side has illegal sequences, and a type of its own.
    gold = spoil(rng, legal, SCHEMES[name], 0.05, "DAT")
    predicted = spoil(rng, legal, SCHEMES[name], rate, "EVE")
    flat = [[tag for tags in side for tag in tags] for side in (gold, predicted)]
    tags = sorted({*flat[0], *flat[1]})
    common = {"output_dict": True, "zero_division": 0}
    strict = phrases.classification_report(gold, predicted, mode="strict", scheme=getattr(scheme, name), **common)
    return {
        "name": f"{name} {rate}",
        "gold": [" ".join(tags) for tags in gold],
        "predicted": [" ".join(tags) for tags in predicted],
        "word": rows(words.classification_report(*flat, labels=[tag for tag in tags if tag != "O"], **common)),
        "with_outside": rows(words.classification_report(*flat, **common)),
        "accuracy": 100 * words.accuracy_score(*flat),
        "confusion": {"tags": tags, "counts": words.confusion_matrix(*flat, labels=tags).tolist()},
        # seqeval's default mode does not know L- and U-.
        "phrase": None if name == "BILOU" else rows(phrases.classification_report(gold, predicted, **common)),
        "strict": rows(strict),
    }


def main() -> None:
    settings = [(name, rate) for name in SCHEMES for rate in (0.03, 0.15, 0.5, 1.0)]
    lines = [json.dumps(case(seed, *setting), separators=(",", ":")) + "\n" for seed, setting in enumerate(settings)]
    FIXTURE.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
