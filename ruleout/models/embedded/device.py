"""Loads a converted model on a GPU where one works, and otherwise on the CPU."""

import os
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from numpy.typing import NDArray

from ruleout.errors import ModelError
from ruleout.files.progress import notify
from ruleout.language.sentences import one_line

_MOST_THREADS = 8


def load_translator(folder: Path) -> Any:
    if ctranslate2.get_cuda_device_count():
        try:
            return _on_gpu(folder)
        except (RuntimeError, ValueError) as error:
            notify(f"The GPU cannot be used ({one_line(str(error))}), so the model runs on the CPU.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads = 0 if os.environ.get("OMP_NUM_THREADS") else min(cores, _MOST_THREADS)  # 0 leaves it to that variable.
    try:
        return ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=threads)
    except RuntimeError as error:
        raise ModelError(f"Cannot load the model in {folder} ({error}); delete that folder to redo it.") from error


def first_logits(output: Any) -> NDArray[np.float32]:
    return np.array(output.logits[0][0].to_device(ctranslate2.Device.cpu))


def _on_gpu(folder: Path) -> Any:
    # Never float16, in which T5 overflows.
    has_int8 = "int8_float32" in ctranslate2.get_supported_compute_types("cuda")
    translator = ctranslate2.Translator(str(folder), "cuda", compute_type="int8_float32" if has_int8 else "float32")
    # cuBLAS is loaded by the first multiplication, so only a trial shows that it is there.
    prompt = ["▁Yes", "</s>"]  # An empty one is answered without running the model.
    (trial,) = translator.translate_batch([prompt], beam_size=1, max_decoding_length=1, return_logits_vocab=True)
    first_logits(trial)
    return translator
