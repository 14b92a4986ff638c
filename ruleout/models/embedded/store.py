"""Finds the converted form of an embedded model, making it on first use."""

import hashlib
import json
from functools import partial
from pathlib import Path

from safetensors import SafetensorError

from ruleout.errors import ModelError
from ruleout.files.download import download, prepared

_SHARD_INDEX = "model.safetensors.index.json"


def converted_model(name: str) -> Path:
    """`name` is a Hugging Face repository, or a folder with the same files."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return prepared(f"{name.replace('/', '--')}-int8", partial(_fetch, name))
    weights = sorted(folder.resolve().glob("*.safetensors"))
    if not (weights and (folder / "config.json").is_file() and (folder / "tokenizer.json").is_file()):
        raise ModelError(f"The model folder {folder} needs config.json, tokenizer.json and safetensors weights.")
    version = repr([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in weights])
    digest = hashlib.sha256(version.encode()).hexdigest()[:16]
    return prepared(f"folder-{digest}-int8", lambda _, target: _convert(folder, target))


def _fetch(repository: str, scratch: Path, target: Path) -> None:
    from ruleout.models.embedded.convert import read_config

    # The settings come first, so that a model of another family is refused before its weights are fetched.
    download(repository, ["config.json"], scratch, announce=False)
    read_config(scratch)
    try:
        download(repository, [_SHARD_INDEX], scratch, announce=False)
        weights = sorted(set(json.loads((scratch / _SHARD_INDEX).read_bytes())["weight_map"].values()))
    except ModelError:
        weights = ["model.safetensors"]
    download(repository, ["tokenizer.json", *weights], scratch)
    _convert(scratch, target)


def _convert(checkpoint: Path, target: Path) -> None:
    # CTranslate2's specs import torch where it is installed, which only a first use should pay for.
    from ruleout.models.embedded.convert import convert

    try:
        convert(checkpoint, target)
    except (SafetensorError, TypeError, KeyError) as error:
        raise ModelError(
            f"Cannot read the model in {checkpoint}, which must be float32 or float16: {error}."
        ) from error
