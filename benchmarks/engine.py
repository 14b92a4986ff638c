"""How fast the embedded engine reads, beside the same network on torch and this CPU's int8 multiplication rate.

uv run --with onnx --with torch --with transformers python benchmarks/engine.py

Without those packages it prints the engine's own figures. Weights do not affect speed, so the others use random ones.
"""

import asyncio
import time
from importlib.util import find_spec

import numpy as np
import psutil
from timing import engine_of, row, table

from ruleout.models.embedded.engine import Decoding

WIDTH, HIDDEN, LAYERS, HEADS = 1024, 2816, 24, 16  # flan-t5-large
# For each token read: the encoder's attention and feed-forward layers, and the decoder's keys and values.
MULTIPLICATIONS = LAYERS * (4 * WIDTH**2 + 3 * WIDTH * HIDDEN + 2 * WIDTH**2)
PROMPTS, TOKENS, STEPS = 6, 200, 16
THREADS = min(psutil.cpu_count(), 8)


def best_seconds(work, times=2):
    def once():
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return min(once() for _ in range(times))


def engine_rate():
    engine, prompt = engine_of("local"), "the " * (TOKENS - 1)

    async def read():
        await asyncio.gather(*(engine.score(prompt, ["yes", "no"]) for _ in range(PROMPTS)))

    return PROMPTS * TOKENS / best_seconds(lambda: asyncio.run(read()))


def writing_rate():
    engine, prompt = engine_of("local"), "Write a long story."
    return STEPS / best_seconds(lambda: asyncio.run(engine.generate(prompt, Decoding(length=STEPS))))


def torch_rate():
    import torch
    from transformers import T5Config, T5ForConditionalGeneration

    torch.set_num_threads(THREADS)
    sizes = {"d_model": WIDTH, "d_ff": HIDDEN, "num_layers": LAYERS, "num_heads": HEADS}
    with torch.device("meta"):
        model = T5ForConditionalGeneration(T5Config(**sizes, feed_forward_proj="gated-gelu"))
    model = model.to_empty(device="cpu").eval().requires_grad_(False)
    for weights in model.parameters():
        weights.fill_(0.001)
    tokens = torch.ones((PROMPTS, TOKENS), dtype=torch.long)
    return PROMPTS * TOKENS / best_seconds(lambda: model(tokens, decoder_input_ids=tokens[:, :1]), times=1)


def multiplication_rate():
    """onnxruntime's int8 kernel on one layer's shapes, with its weights packed beforehand."""
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    weights = numpy_helper.from_array(np.ones((WIDTH, HIDDEN), np.int8), "weights")
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["x", "weights"], ["y"])],
        "multiplication",
        [helper.make_tensor_value_info("x", TensorProto.UINT8, None)],
        [helper.make_tensor_value_info("y", TensorProto.INT32, None)],
        [weights],
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    inputs = {"x": np.ones((PROMPTS * TOKENS, WIDTH), np.uint8)}
    return PROMPTS * TOKENS * WIDTH * HIDDEN / best_seconds(lambda: session.run(None, inputs), times=40)


def main():
    table(f"{THREADS} threads", "Tokens a second")
    row("The engine, reading", f"{engine_rate():.0f}")
    row("The engine, writing one reply", f"{writing_rate():.0f}")
    if find_spec("torch") and find_spec("transformers"):
        row("torch in float32, reading", f"{torch_rate():.0f}")
    if find_spec("onnx"):
        rate = multiplication_rate()
        row(f"The limit, at {rate / 1e9:.0f} billion int8 multiply-adds a second", f"{rate / MULTIPLICATIONS:.0f}")


if __name__ == "__main__":
    main()
