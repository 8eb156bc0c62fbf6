"""Store what PyTorch computes for a tiny AWD-LSTM, for encoder/ulmfit's tests.

python bench/ulmfit_fixture.py
"""

import json
from pathlib import Path

import torch
from torch import Tensor, nn

from awd_lstm import Stack, State, Tagger

FIXTURE = Path(__file__).resolve().parents[1] / "encoder/ulmfit/testdata/expected.json"
SIZE = {"embedding": 4, "hidden": 6, "layers": 3}
END = 1
PIECES = {"a": [3], "ab": [3, 4], "cba": [5, 4, 6], "z": [2]}
SENTENCES = [["ab", "z", "cba", "a"], ["cba"], ["a", "a", "ab", "cba", "z", "ab"]]
ROWS, LENGTH, WINDOWS = 2, 17, [(0, 9), (9, 17)]


def lstm_tensors(name: str, lstm: nn.LSTM, suffix: str = "") -> dict[str, Tensor]:
    with torch.no_grad():
        getattr(lstm, "bias_hh_l0" + suffix).zero_()  # persner has one bias
    ours = {"input.weight": "weight_ih_l0", "input.bias": "bias_ih_l0", "hidden.weight": "weight_hh_l0"}
    return {f"{name}.{part}": getattr(lstm, theirs + suffix) for part, theirs in ours.items()}


def numbers(tensor: Tensor) -> list[float]:
    return [round(x, 7) for x in tensor.flatten().tolist()]


def main() -> None:
    torch.manual_seed(1)
    stacks = {name: Stack(7, **SIZE, strength=0) for name in ("forward", "backward")}
    tagger = Tagger(list(stacks.values()), join=3, tags=5)
    with torch.no_grad():
        for parameter in tagger.parameters():
            parameter.uniform_(-1, 1)
    language: dict[str, Tensor] = {}
    for name, stack in stacks.items():
        language |= {f"{name}.embedding.weight": stack.embedding.weight, f"{name}.embedding.bias": stack.embedding.bias}
        for i, lstm in enumerate(stack.lstm):
            language |= lstm_tensors(f"{name}.lstm.{i}", lstm)
    top = lstm_tensors("join.forward", tagger.join) | lstm_tensors("join.backward", tagger.join, "_reverse")
    top |= {"head.weight": tagger.head.weight, "head.bias": tagger.head.bias}

    ids = torch.randint(7, (ROWS * LENGTH + 1,))
    states: dict[str, list[State | None]] = {name: [None] * SIZE["layers"] for name in stacks}
    steps = []
    for start, end in WINDOWS:
        tagger.zero_grad()
        mean = 0.0
        for name, text in (("forward", ids), ("backward", ids.flip(0))):
            window = torch.stack([text[row * LENGTH + start : row * LENGTH + end + 1] for row in range(ROWS)])
            loss, penalty = stacks[name].losses(window, states[name])
            (loss + penalty).backward()
            mean += loss.item() / 2
        gradients = {name: numbers(tensor.grad) for name, tensor in language.items()}
        steps.append({"start": start, "end": end, "loss": mean, "gradients": gradients})

    scores = tagger([[PIECES[word] for word in words] for words in SENTENCES], END)
    result = SIZE | {
        "weights": {name: {"shape": list(t.shape), "floats": numbers(t)} for name, t in (language | top).items()},
        "ids": ids.tolist(),
        "rows": ROWS,
        "steps": steps,
        "sentences": SENTENCES,
        "scores": numbers(torch.cat([scores[i, : len(words)] for i, words in enumerate(SENTENCES)])),
    }
    FIXTURE.parent.mkdir(exist_ok=True)
    FIXTURE.write_text(json.dumps(result) + "\n")


if __name__ == "__main__":
    main()
