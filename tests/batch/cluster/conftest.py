import logging
import multiprocessing
import os

import dask.config
import pytest
from distributed import Client, LocalCluster
from distributed.utils import get_mp_context
from services.servers import KEY, OpenAIServer

from ruleout.batch.cluster import client as dispatch

WORKERS = 2


@pytest.fixture(scope="module")
def cluster():
    """Real worker processes on loopback. With `processes=False`, Dask would probe an outside address."""
    # Where processes can be forked, a killed worker comes back without importing everything again.
    method = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
    with pytest.MonkeyPatch.context() as patch, dask.config.set({"distributed.worker.multiprocessing-method": method}):
        for name in [name for name in os.environ if name.startswith(("OPENAI_", "LANGSMITH_", "LANGCHAIN_"))]:
            patch.delenv(name)
        # Dask sets these in this process too, where they would outlast the cluster.
        for name, value in dask.config.get("distributed.nanny.pre-spawn-environ").items():
            patch.setenv(name, str(value))
        patch.setenv("PYTHONHASHSEED", "1")
        patch.setenv("NO_PROXY", "127.0.0.1")
        get_mp_context().set_forkserver_preload(["ruleout.batch.cluster.worker", "langchain_openai"])
        with LocalCluster(
            host="127.0.0.1",
            processes=True,
            dashboard_address="127.0.0.1:0",
            n_workers=WORKERS,
            threads_per_worker=1,
            env={"OPENAI_API_KEY": KEY},
            silence_logs=logging.CRITICAL,
        ) as started:
            yield started


@pytest.fixture(scope="module")
def _client(cluster):
    with Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture
def admin(_client):
    """The test's own line to the workers, all of which are up."""
    _client.wait_for_workers(WORKERS, timeout=120)
    return _client


@pytest.fixture
def scheduler(cluster, admin):
    return cluster.scheduler_address


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-of-the-client")
    with OpenAIServer() as started:
        started.keywords["api_key_env"] = "OPENAI_API_KEY"
        yield started


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(dispatch, "_LOOK_EVERY", 0.1)
