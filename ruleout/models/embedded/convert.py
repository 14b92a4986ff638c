"""Turns a T5 checkpoint in safetensors form into an int8 CTranslate2 model, without torch."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from ruleout.errors import ModelError
from ruleout.files.progress import track

Weight = Callable[[str], NDArray[np.float32]]


def read_config(checkpoint: Path) -> dict[str, Any]:
    config: dict[str, Any] = json.loads((checkpoint / "config.json").read_text(encoding="utf-8"))
    if config.get("feed_forward_proj") != "gated-gelu" or config.get("model_type") != "t5":
        raise ModelError("The embedded engine runs models of the Flan-T5 family only; name one with --model.")
    return config


def convert(checkpoint: Path, target: Path) -> None:
    config = read_config(checkpoint)
    weight = _weight_reader(checkpoint)
    spec = transformer_spec.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=common_spec.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    stacks = {"encoder": spec.encoder, "decoder": spec.decoder}
    blocks = [(name, number, block) for name, stack in stacks.items() for number, block in enumerate(stack.layer)]
    for name, number, block in track(blocks, "Converting to int8"):
        _fill_block(block, weight, name, number)
        block.self_attention.relative_attention_max_distance = np.int32(
            config.get("relative_attention_max_distance", 128)
        )
    for name, stack in stacks.items():
        stack.scale_embeddings = False
        stack.layer_norm.gamma = weight(f"{name}.final_layer_norm.weight")
    _store(spec.encoder.embeddings[0], weight("shared.weight"))
    _store(spec.decoder.embeddings, weight("shared.weight"))
    _store(spec.decoder.projection, weight("lm_head.weight"))

    tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
    # The weights have more rows than the tokenizer has tokens.
    vocabulary = [tokenizer.id_to_token(row) or f"<unused_{row}>" for row in range(config["vocab_size"])]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = vocabulary[config["decoder_start_token_id"]]
    spec.config.layer_norm_epsilon = config["layer_norm_epsilon"]
    spec.validate()
    spec.save(str(target))
    shutil.copyfile(checkpoint / "tokenizer.json", target / "tokenizer.json")


def _weight_reader(checkpoint: Path) -> Weight:
    homes: dict[str, Path] = {}
    for path in checkpoint.glob("*.safetensors"):
        with safe_open(path, "numpy") as tensors:
            homes.update(dict.fromkeys(tensors.keys(), path))

    def weight(name: str) -> NDArray[np.float32]:
        if name not in homes:
            raise ModelError(f"{checkpoint} has no safetensors file with the weight {name}.")
        # Opened anew each time: pages read through one mapping would stay resident, 3 GB in all.
        with safe_open(homes[name], "numpy") as tensors:
            return np.asarray(tensors.get_tensor(name), dtype=np.float32)

    return weight


def _fill_block(block: Any, weight: Weight, stack: str, number: int) -> None:
    def matrix(part: str, *names: str) -> NDArray[np.float32]:
        return np.concatenate([weight(f"{stack}.block.{number}.layer.{part}.{name}.weight") for name in names])

    attentions = [(block.self_attention, "0", "SelfAttention", ["qkv", "o"])]
    if stack == "decoder":
        attentions.append((block.attention, "1", "EncDecAttention", ["q", "kv", "o"]))
    for attention, part, kind, fused in attentions:
        attention.queries_scale = 1.0
        attention.layer_norm.gamma = matrix(part, "layer_norm")
        for linear, letters in zip(attention.linear, fused, strict=True):
            _store(linear, matrix(f"{part}.{kind}", *letters))
    # T5 keeps one position bias, in its first block, for the whole stack.
    block.self_attention.relative_attention_bias = weight(
        f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
    )

    last = str(len(attentions))
    block.ffn.layer_norm.gamma = matrix(last, "layer_norm")
    _store(block.ffn.linear_0, matrix(last, "DenseReluDense.wi_0"))
    _store(block.ffn.linear_0_noact, matrix(last, "DenseReluDense.wi_1"))
    _store(block.ffn.linear_1, matrix(last, "DenseReluDense.wo"))


def _store(layer: Any, matrix: NDArray[np.float32]) -> None:
    """Quantizes at once, so that the full-precision model is never in memory as a whole."""
    layer.weight = matrix
    layer.validate()
    layer.optimize("int8")
