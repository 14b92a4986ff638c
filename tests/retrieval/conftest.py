import pytest

from ruleout.files.cache import cache_folder
from ruleout.retrieval.formats.registry import read_document


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """An empty index for each test, beside the models that are already there."""
    home = tmp_path_factory.mktemp("cache")
    (home / "models").symlink_to(cache_folder("models", private=False), target_is_directory=True)
    monkeypatch.setenv("RULEOUT_CACHE", str(home))
    return home


@pytest.fixture
def read(tmp_path):
    """The headings and texts of a file, given as text, as bytes or as something that can save itself."""

    def read(name, content):
        path = tmp_path / name
        if hasattr(content, "save"):
            content.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [(passage["heading"], passage["text"]) for passage in read_document(path).passages]

    return read
