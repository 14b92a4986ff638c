"""Fetches a model from the Hugging Face hub into the cache, once."""

import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ruleout.errors import ModelError
from ruleout.files.cache import cache_folder
from ruleout.files.locks import locked
from ruleout.files.progress import notify
from ruleout.language.sentences import one_line


def prepared(name: str, prepare: Callable[[Path, Path], None]) -> Path:
    """The cache folder `name`, filled by `prepare(scratch, target)` if this is its first use.

    The folder appears in one rename, so it is whole or absent. Scratch outlives an interruption,
    which spares the next run the files that were already downloaded.
    """
    home = cache_folder("models", private=False)
    folder = home / name
    if folder.is_dir():
        return folder
    try:
        with locked(folder, f"preparing {name}"):
            if not folder.is_dir():
                scratch = home / f"{name}.partial"
                target = scratch / "prepared"
                shutil.rmtree(target, ignore_errors=True)
                target.mkdir(parents=True)
                prepare(scratch, target)
                target.rename(folder)
                shutil.rmtree(scratch)
    except OSError as error:
        raise ModelError(f"Cannot prepare {name} in {home}: {error.strerror or error}.") from error
    return folder


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Blames a failure to load a prepared model on its folder, and gives the remedy."""
    try:
        yield
    except Exception as error:  # tokenizers and onnxruntime raise plain exceptions.
        cause = one_line(str(error))[:200]
        raise ModelError(f"Cannot load the model in {folder} ({cause}); delete that folder to redo it.") from error


def download(repository: str, files: Sequence[str], folder: Path, announce: bool = True) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    # Its retries and hints would bury the one line that names the cause.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    # The hub's own bar hides outside a terminal, where a 3 GB download would look like a hang.
    bar: Any = partial(tqdm, delay=1.0, mininterval=0.5)
    try:
        size = sum(get_hf_file_metadata(hf_hub_url(repository, file)).size or 0 for file in files)
        if announce:
            notify(f"Downloading {repository} ({size / 1e6:,.0f} MB) from Hugging Face. This happens once.")
        for file in files:
            hf_hub_download(repository, file, local_dir=folder, tqdm_class=bar)
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        raise ModelError(f"Cannot download the model {repository}: {one_line(str(error))[:200]}") from error
