"""The end of a run on a cluster, with a scripted client to force the timing."""

import asyncio
from types import SimpleNamespace

from ruleout.batch.cluster.client import Cluster


async def test_it_closes_at_the_very_moment_that_the_workers_are_listed():
    looks, closing = [], asyncio.Future()

    async def identity():
        looks.append(None)
        if len(looks) == 2:
            closing.set_result(asyncio.create_task(cluster.close()))
        return {"workers": {}}

    cluster = Cluster(SimpleNamespace(scheduler=SimpleNamespace(identity=identity)), None, "tcp://127.0.0.1:1", 1)
    await cluster.open()
    closed, _ = await asyncio.wait([await closing], timeout=5)

    assert (len(closed), len(looks)) == (1, 2)
