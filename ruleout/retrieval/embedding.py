"""MiniLM on onnxruntime: unit vectors whose dot product says how near two texts are in meaning."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ruleout.files.download import download, loading, prepared
from ruleout.files.forking import per_process

EMBEDDER = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_WEIGHTS = "onnx/model_quantized.onnx"
_WINDOW = 256  # What the model was trained on; its tokenizer file says 128.

Vector = NDArray[np.float32]


def _fetch(scratch: Path, target: Path) -> None:
    files = ["tokenizer.json", _WEIGHTS]
    download(EMBEDDER, files, scratch)
    for file in files:
        (scratch / file).rename(target / Path(file).name)


def open_session(model: Path) -> Any:
    """An ONNX model, ready to run on the caller's thread."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # For Windows, and for an app that imported it before ruleout.
    options = onnxruntime.SessionOptions()
    # Callers bring their own threads. A second pool would fight the language model for the cores.
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


@per_process
def _load() -> tuple[Any, Any]:
    from tokenizers import Tokenizer

    folder = prepared(EMBEDDER.replace("/", "--"), _fetch)
    with loading(folder):
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        session = open_session(folder / Path(_WEIGHTS).name)
    tokenizer.no_padding()
    tokenizer.enable_truncation(_WINDOW)
    return tokenizer, session


def is_common_word(word: str) -> bool:
    """Whether it is among the 20,000 or so English words that the embedder's vocabulary holds whole."""
    tokenizer, _ = _load()
    return tokenizer.token_to_id(word.lower()) is not None


@lru_cache(maxsize=4096)
def embed(text: str) -> Vector:
    """The text's unit vector. It runs alone: the quantized model scales a batch as a whole, which would shift it."""
    tokenizer, session = _load()
    ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    mean = session.run(None, inputs)[0][0].mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)
