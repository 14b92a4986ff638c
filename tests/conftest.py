import os
from pathlib import Path

import pytest
from hypothesis import settings

from ruleout.cli.main import main

os.environ["LANGGRAPH_STRICT_MSGPACK"] = "true"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def small_model():
    """The real embedded model at a size that tests can afford."""
    return "local:google/flan-t5-base"


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session")
def handbook(examples):
    return examples / "handbook"


@pytest.fixture
def cli(capsys):
    """Runs the command in this process and returns its exit status, output and errors."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
