"""Time mBERT from words to each piece's label: python inference_peer.py SENTENCES WORK_FOLDER"""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nncf
import numpy as np
import onnx
import onnxruntime
import openvino
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from torch import Tensor
from transformers import AutoModelForTokenClassification, AutoTokenizer, PreTrainedModel

from common import THREADS, fastest, has_bfloat16, read_sentences, report

MBERT = "google-bert/bert-base-multilingual-cased"
INPUTS = ["input_ids", "attention_mask", "token_type_ids"]
Batch = dict[str, np.ndarray]
Engine = Callable[[Batch], np.ndarray]
# An engine for a number of streams, among which the cores are shared.
Engines = Callable[[int], Engine]

tokenizer = AutoTokenizer.from_pretrained(MBERT)


def batches_of(sentences: list[list[str]], size: int) -> list[Batch]:
    """Sort by length, so that there is little padding."""
    rows = sorted(tokenizer(sentences, is_split_into_words=True).input_ids, key=len)
    batches = []
    for first in range(0, len(rows), size):
        part = rows[first : first + size]
        ids = np.array([row + [0] * (len(part[-1]) - len(row)) for row in part])
        batches.append(dict(zip(INPUTS, (ids, (ids != 0).astype(np.int64), np.zeros_like(ids)), strict=True)))
    return batches


class Exportable(torch.nn.Module):
    """BERT with the additive mask that ONNX Runtime's attention fusion looks for."""

    def __init__(self, model: PreTrainedModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        bert = self.model.bert
        mask = (1.0 - attention_mask[:, None, None, :].float()) * -10000.0
        x = bert.embeddings(input_ids=input_ids, token_type_ids=token_type_ids)
        for layer in bert.encoder.layer:
            own = layer.attention.self
            shape = x.size()[:-1] + (own.num_attention_heads, own.attention_head_size)
            q, k, v = (linear(x).view(shape).permute(0, 2, 1, 3) for linear in (own.query, own.key, own.value))
            weights = (q @ k.transpose(-1, -2) / own.attention_head_size**0.5 + mask).softmax(-1)
            x = layer.attention.output((weights @ v).permute(0, 2, 1, 3).reshape(x.size()[:-1] + (768,)), x)
            x = layer.output(layer.intermediate(x), x)
        return self.model.classifier(x)


def onnx_runtime(path: Path) -> Engines:
    def engines(streams: int) -> Engine:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = THREADS // streams
        session = onnxruntime.InferenceSession(path, options)
        return lambda batch: session.run(None, batch)[0]

    return engines


def open_vino(model: openvino.Model) -> Engines:
    def engines(streams: int) -> Engine:
        config = {"NUM_STREAMS": streams, "INFERENCE_NUM_THREADS": THREADS, "ENABLE_HYPER_THREADING": True}
        compiled = openvino.compile_model(model, "CPU", config)
        idle = [compiled.create_infer_request() for _ in range(streams)]

        def run(batch: Batch) -> np.ndarray:
            request = idle.pop()
            logits = request.infer(batch)[0]
            idle.append(request)
            return logits

        return run

    return engines


def pytorch(model: PreTrainedModel) -> Engines:
    def run(batch: Batch) -> np.ndarray:
        with torch.inference_mode():
            return model(**{name: torch.from_numpy(x) for name, x in batch.items()}).logits.float().numpy()

    def engines(streams: int) -> Engine:
        torch.set_num_threads(THREADS // streams)
        return run

    return engines


def peers(sentences: list[list[str]], work: Path) -> dict[str, Engines]:
    model = AutoModelForTokenClassification.from_pretrained(MBERT, num_labels=13).eval()
    example = tuple(torch.from_numpy(x) for x in batches_of(sentences[:2], 2)[0].values())
    axes = {name: {0: "batch", 1: "piece"} for name in INPUTS}
    plain, fused, int8 = work / "plain.onnx", work / "fused.onnx", work / "int8.onnx"
    torch.onnx.export(
        Exportable(model).eval(), example, plain, input_names=INPUTS, dynamic_axes=axes, opset_version=14, dynamo=False
    )
    optimized = optimize_model(str(plain), "bert", num_heads=12, hidden_size=768)
    if optimized.get_fused_operator_statistics()["Attention"] != 12:
        sys.exit("ONNX Runtime did not fuse the attention, so the comparison would be unfair")
    optimized.save_model_to_file(str(fused))
    types = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(fused, int8, per_channel=True, weight_type=QuantType.QInt8, extra_options=types)
    calibration = nncf.Dataset(batches_of(sentences[:16], 1))
    calibrated = nncf.quantize(openvino.convert_model(plain), calibration, model_type=nncf.ModelType.TRANSFORMER)
    precision, dtype = ("bf16", torch.bfloat16) if has_bfloat16() else ("fp32", torch.float32)
    return {
        "ort-fp32": onnx_runtime(fused),
        "ort-int8": onnx_runtime(int8),
        "openvino-int8": open_vino(calibrated),
        f"pytorch-{precision}": pytorch(model.to(dtype)),
    }


def rate(engine: Engine, sentences: list[list[str]], size: int, streams: int, runs: int) -> float:
    with ThreadPoolExecutor(streams) as pool:
        seconds = fastest(runs, lambda: list(pool.map(lambda b: engine(b).argmax(-1), batches_of(sentences, size))))
    return sum(map(len, sentences)) / seconds


def main() -> None:
    sentences = [s.words for s in read_sentences(sys.argv[1])]
    figures = {}
    for name, engines in peers(sentences, Path(sys.argv[2])).items():
        figures[f"sentence/{name}"] = rate(engines(1), sentences[:100], size=1, streams=1, runs=2)
        ways = [(8, 1), (4, THREADS), (16, THREADS)] if name.endswith("int8") else [(8, THREADS)]
        figures[f"corpus/{name}"] = max(rate(engines(streams), sentences, size, streams, 2) for size, streams in ways)
    report(figures)


if __name__ == "__main__":
    main()
