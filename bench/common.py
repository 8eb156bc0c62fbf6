"""What the peers' scripts share."""

import json
import os
import time
from collections.abc import Callable
from typing import NamedTuple

THREADS = int(os.environ.get("OMP_NUM_THREADS", os.cpu_count() or 1))


class Sentence(NamedTuple):
    words: list[str]
    tags: list[str]


def read_sentences(path: str) -> list[Sentence]:
    with open(path, encoding="utf-8") as file:
        records = [json.loads(line) for line in file]
    return [Sentence(r["tokens"], r.get("ner_tags") or []) for r in records]


def fastest(runs: int, work: Callable[[], object]) -> float:
    """Return the seconds that the quickest of some runs took."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def has_bfloat16() -> bool:
    """Say whether the processor has it. Emulated, it would only slow a peer down."""
    import torch  # which some peers' environments lack

    return any(present for name, present in torch.cpu.get_capabilities().items() if "bf16" in name)


def report(figures: dict[str, float]) -> None:
    """Print the line that the Go benchmark reads."""
    print(json.dumps(figures))
