"""Converts and runs encoders of the BERT family (BERT, RoBERTa) on CTranslate2, without torch."""

import json
import os
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ruleout.errors import ModelError
from ruleout.files.download import download, loading, prepared
from ruleout.files.forking import on_new_thread, per_process

Array = NDArray[np.float32]

_WINDOW = 512  # tokens
_HEADS = "heads.safetensors"
_MOST_WORKERS = 4
_VOCABULARY_FILES = {"bert": ["tokenizer.json"], "roberta": ["vocab.json", "merges.txt"]}


class Encoder:
    """One model. Any thread may use it."""

    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        with loading(folder):
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._heads = load_file(folder / _HEADS)
            # Callers bring their own threads, as they do for the embedder.
            workers = min(_MOST_WORKERS, os.cpu_count() or 1)
            self._model = on_new_thread(
                partial(ctranslate2.Encoder, str(folder), compute_type="int8", inter_threads=workers, intra_threads=1)
            )
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(_WINDOW)

    def hidden_states(self, encoding: Any) -> Array:
        """A row for each token of what `tokenizer.encode` gave. It runs alone, so no other text can shift it."""
        output = self._model.forward_batch([encoding.ids], token_type_ids=[encoding.type_ids])
        return np.array(output.last_hidden_state, dtype=np.float32).squeeze(0)

    def head(self, name: str, states: Array) -> Array:
        """Applies one of the checkpoint's linear layers above the encoder: "pooler.dense", "qa_outputs"."""
        return np.asarray(states @ self._heads[f"{name}.weight"].T + self._heads[f"{name}.bias"], dtype=np.float32)


@per_process
def load_encoder(repository: str, layers: int | None = None) -> Encoder:
    """The model in a Hugging Face repository, downloaded and converted on first use, or only its first layers."""
    name = repository.replace("/", "--") + (f"-{layers}-layers" if layers else "")
    return Encoder(prepared(f"{name}-int8", partial(_fetch, repository, layers)))


def _fetch(repository: str, layers: int | None, scratch: Path, target: Path) -> None:
    download(repository, ["config.json"], scratch, announce=False)
    download(repository, [*_VOCABULARY_FILES[_read_config(scratch)["model_type"]], "model.safetensors"], scratch)
    convert(scratch, target, layers)


def convert(checkpoint: Path, target: Path, layers: int | None = None) -> None:
    """Writes the encoder in int8, and beside it the tokenizer and the heads as they are."""
    from ctranslate2.specs import common_spec, transformer_spec
    from safetensors.numpy import load_file, save_file

    config = _read_config(checkpoint)
    family = config["model_type"]
    weights = {
        name.removeprefix(f"{family}."): np.asarray(tensor, dtype=np.float32)
        for name, tensor in load_file(checkpoint / "model.safetensors").items()
    }
    encoder = transformer_spec.TransformerEncoderSpec(
        layers or config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    # RoBERTa numbers its positions from the one after the padding token's.
    _fill(encoder, weights, first_position=config["pad_token_id"] + 1 if family == "roberta" else 0)
    spec = transformer_spec.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary([str(row) for row in range(config["vocab_size"])])  # It is only ever given ids.
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize("int8")
    spec.save(str(target))
    heads = {name: tensor for name, tensor in weights.items() if not name.startswith(("embeddings.", "encoder."))}
    save_file(heads, target / _HEADS)
    _tokenizer(checkpoint, family).save(str(target / "tokenizer.json"))


def _read_config(checkpoint: Path) -> dict[str, Any]:
    config: dict[str, Any] = json.loads((checkpoint / "config.json").read_bytes())
    if config.get("model_type") not in _VOCABULARY_FILES or config.get("hidden_act") != "gelu":
        raise ModelError(f"The model in {checkpoint} is neither BERT nor RoBERTa.")
    return config


def _tokenizer(checkpoint: Path, family: str) -> Any:
    from tokenizers import ByteLevelBPETokenizer, Tokenizer, processors

    files = [str(checkpoint / name) for name in _VOCABULARY_FILES[family]]
    if family == "bert":
        return Tokenizer.from_file(*files)
    tokenizer = ByteLevelBPETokenizer(*files)
    end, start = ((token, tokenizer.token_to_id(token)) for token in ("</s>", "<s>"))
    tokenizer.post_processor = processors.RobertaProcessing(end, start, add_prefix_space=False)
    return tokenizer


def _fill(encoder: Any, weights: dict[str, Array], first_position: int) -> None:
    def linear(layer: Any, *names: str) -> None:
        layer.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        layer.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"][first_position:]
    norm(encoder.layernorm_embedding, "embeddings")
    for number, block in enumerate(encoder.layer):
        layer = f"encoder.layer.{number}"
        attention = block.self_attention
        linear(attention.linear[0], *(f"{layer}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(attention.linear[1], f"{layer}.attention.output.dense")
        norm(attention.layer_norm, f"{layer}.attention.output")
        linear(block.ffn.linear_0, f"{layer}.intermediate.dense")
        linear(block.ffn.linear_1, f"{layer}.output.dense")
        norm(block.ffn.layer_norm, f"{layer}.output")
