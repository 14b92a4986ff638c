import gzip
import shutil
from pathlib import Path

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver
from scripted import CONTRADICTED, ENTAILED, UNKNOWN, Scripted


@pytest.fixture
def stored(tmp_path):
    """A copy of what the release 0.2.1 wrote; make.py tells how."""
    return shutil.copytree(Path(__file__).with_name("stored"), tmp_path / "stored")


@pytest.fixture
def saver(stored):
    (stored / "runs.sqlite").write_bytes(gzip.decompress((stored / "runs.sqlite.gz").read_bytes()))
    with SqliteSaver.from_conn_string(str(stored / "runs.sqlite")) as saver:
        yield saver


@pytest.fixture
def model():
    """Believes what the model believed that the files were made with."""

    def verdict(premise, _):
        if premise in ("Lima", "No"):
            return CONTRADICTED
        return ENTAILED if "Oslo" in premise or premise == "Yes" else UNKNOWN

    return Scripted({"Oslo": 99, "Yes": 99}, verdict, order=["Open the crate.", "Count the parts.", "Sign the note."])
