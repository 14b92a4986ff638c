import pytest
from scripted import CONTRADICTED, ENTAILED, Scripted


@pytest.fixture
def model():
    """Believes in Oslo, and finds Lima contradicted."""
    return Scripted({"Oslo": 99}, {"Oslo": ENTAILED, "Lima": CONTRADICTED})


@pytest.fixture
def asked():
    return {"question": "Where is the depot?", "options": ["Lima", "Oslo", "Cairo"]}


@pytest.fixture
def thread():
    return {"configurable": {"thread_id": "1"}}
