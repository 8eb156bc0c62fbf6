"""Write tiny checkpoints with torch and safetensors, for internal/checkpoint's tests.

    python bench/checkpoint_fixture.py

Every folder under "same" holds the tensors of expected.json. Every file under
"refused" must give an error.
"""

import json
import os
import shutil
from pathlib import Path

import torch
from huggingface_hub import save_torch_state_dict

FIXTURES = Path(__file__).resolve().parents[1] / "internal/checkpoint/testdata"

StateDict = dict[str, torch.Tensor]


class MakesFolder:
    """Unpickling this in Python would leave a trace."""

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return os.mkdir, ("made-by-pickle",)


def state_dict(dtype: torch.dtype = torch.float32) -> StateDict:
    """Return views of every kind, with values that every dtype holds exactly."""
    table = ((torch.arange(24) - 10) / 4).reshape(2, 3, 4).to(dtype)
    state: StateDict = torch.nn.LayerNorm(2, dtype=dtype).state_dict()  # with its _metadata
    state.update(
        table=table,
        tied=table,
        permuted=table.permute(2, 0, 1),
        second=table[1],
        stepped=table[:, 1:, ::2],
        expanded=table[0, 1, 2:].expand(3, 2),
        scalar=table[1, 2, 3],
        empty=table[:0],
        transposed=table[0].clone().t(),
        parameter=torch.nn.Parameter(table[1, 0].clone()),
        position_ids=torch.arange(5).expand(1, -1),
        mask=torch.tensor([True, False]),
    )
    return state


def folder(name: str) -> Path:
    path = FIXTURES / name
    path.mkdir(parents=True, exist_ok=True)
    return path


def unshared(state: StateDict) -> StateDict:
    return {name: tensor.detach().contiguous().clone() for name, tensor in state.items()}


def write_same() -> None:
    for name, dtype in {"f32": torch.float32, "f16": torch.float16, "bf16": torch.bfloat16}.items():
        save_torch_state_dict(unshared(state_dict(dtype)), folder(f"same/safetensors-{name}"))
        torch.save(state_dict(dtype), folder(f"same/zip-{name}") / "pytorch_model.bin")
    for name, dtype in {"f32": torch.float32, "f64": torch.float64}.items():
        path = folder(f"same/legacy-{name}") / "pytorch_model.bin"
        torch.save(state_dict(dtype), path, _use_new_zipfile_serialization=False)
    with_plain_values = {**state_dict(), "epoch": 3, "loss": 0.5, "seed": 2**70, "notes": ["a", None, (True, 70000)]}
    torch.save(with_plain_values, folder("same/zip-protocol4") / "pytorch_model.bin", pickle_protocol=4)
    for name, safe in {"safetensors": True, "zip": False}.items():
        path = folder(f"same/{name}-sharded")
        save_torch_state_dict(unshared(state_dict()), path, max_shard_size=320, safe_serialization=safe)

    floats = {name: t for name, t in state_dict().items() if t.is_floating_point()}
    expected = {name: {"Shape": list(t.shape), "Floats": t.flatten().tolist()} for name, t in floats.items()}
    (FIXTURES / "expected.json").write_text(json.dumps(expected) + "\n")


def write_refused() -> None:
    path, weight = folder("refused"), {"weight": torch.ones(2)}
    for name, value in {
        "code": {**weight, "extra": MakesFolder()},
        "nested-code": {**weight, "extra": [{1: MakesFolder()}]},
        "whole-model": torch.nn.Linear(1, 1),
        "complex": {"weight": torch.ones(1, dtype=torch.complex64)},
        "list": [torch.ones(2)],
        "blown-up": {"weight": torch.ones(1).expand(10**6, 10**6)},
    }.items():
        torch.save(value, path / f"{name}.bin")
    torch.save({**weight, "extra": MakesFolder()}, path / "legacy-code.bin", _use_new_zipfile_serialization=False)


def main() -> None:
    for name in ("same", "refused"):
        shutil.rmtree(FIXTURES / name, ignore_errors=True)
    write_same()
    write_refused()


if __name__ == "__main__":
    main()
