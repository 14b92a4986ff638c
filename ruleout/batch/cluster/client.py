"""Shares questions among the workers of a Dask cluster, as they come and go.

Each task is tied to one worker, and this side moves it if that worker is lost. Dask's own retries would move
all of a dead worker's questions together, and so blame every one of them for the one that killed it.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import CancelledError
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import dask.config
from dask.utils import parse_timedelta
from distributed import Client, KilledWorker
from distributed.comm.core import CommClosedError
from distributed.utils import silence_logging_cmgr

from ruleout.batch.cluster import worker as remote
from ruleout.batch.cluster.recipe import Recipe
from ruleout.errors import InputError, RuleoutError, ServiceError
from ruleout.files.progress import notify
from ruleout.language.sentences import one_line
from ruleout.models.meter import current_transcript, transcribe
from ruleout.question import Question
from ruleout.result import Result

# In seconds.
_LOOK_EVERY = 0.5
_WAIT_FOR_A_WORKER = 120
_WAIT_TO_LEAVE = 3

_LOSSES_EACH = 3  # So many for every worker with no answer between them, and the fault is not a question's.


class _LostError(Exception):
    """The worker died, left, or was paused for want of memory."""


class _TaskError(ServiceError):
    """A task raised what it did not expect to."""


@dataclass
class _Worker:
    address: str
    joined: bool = False
    ready: bool = False
    refusal: str | None = None
    questions: int = 0
    reserved: bool = False
    """For one question alone."""
    gone: asyncio.Future[None] = field(default_factory=asyncio.Future)


class Cluster:
    def __init__(self, client: Any, recipe: Recipe, address: str, concurrency: int) -> None:
        self._client, self._recipe, self._address, self._concurrency = client, recipe, address, concurrency
        self._workers: dict[str, _Worker] = {}
        self._changed = asyncio.Event()
        self._failure: asyncio.Future[str] = asyncio.Future()
        self._chores: set[asyncio.Task[None]] = set()
        self._most_workers = self._losses = 0
        self._paused = False

    async def open(self) -> None:
        await self._look()
        self._start(self._watch())

    def room(self) -> int:
        """How many questions may be in flight. A worker that is still loading counts, so that it need not wait."""
        return self._concurrency * max(1, sum(worker.refusal is None for worker in self._workers.values()))

    async def answer(self, question: Question) -> Result:
        """A question whose worker is lost is asked again alone, so that a second loss is its own doing."""
        with suppress(_LostError):
            return await self._answer(question, alone=False)
        try:
            return await self._answer(question, alone=True)
        except _LostError:
            raise InputError("Two workers died or ran out of memory while answering this question.") from None

    async def close(self) -> None:
        # Cancelling is not enough: Python 3.11's wait_for drops a cancellation that comes with the reply.
        self._fail("The run is over.")
        for chore in self._chores:
            chore.cancel()
        await asyncio.gather(*self._chores, return_exceptions=True)
        if joined := [worker.address for worker in self._workers.values() if worker.joined]:
            with suppress(Exception):  # The cluster may be gone, and the results are safe either way.
                leaving = self._client.run(remote.leave, self._recipe.run, workers=joined, on_error="ignore")
                await asyncio.wait_for(leaving, _WAIT_TO_LEAVE)

    async def _answer(self, question: Question, alone: bool) -> Result:
        keep_raw = current_transcript.get() is not None
        while True:
            async with self._place(alone) as worker:
                if not worker.ready:  # It went while this question waited to be alone on it.
                    continue
                reply = await self._call(worker, remote.answer, self._recipe.run, question, keep_raw)
                if isinstance(reply, remote.Reply):
                    break
                if reply is None:
                    self._lose(worker)
                    raise _LostError
                self._refuse(worker, reply.reason)
        self._losses = 0
        for exchange in reply.exchanges:
            transcribe(*exchange)
        if isinstance(reply.outcome, ServiceError):
            raise ServiceError(f"On worker {worker.address}: {reply.outcome}")
        if isinstance(reply.outcome, RuleoutError):
            raise reply.outcome
        return reply.outcome

    @asynccontextmanager
    async def _place(self, alone: bool) -> AsyncIterator[_Worker]:
        """The least busy worker."""

        def free() -> list[_Worker]:
            return [w for w in self._workers.values() if w.ready and not w.reserved and w.questions < self._concurrency]

        await self._until(free)
        worker = min(free(), key=lambda worker: worker.questions)
        worker.questions += 1
        worker.reserved = alone
        try:
            await self._until(lambda: not alone or worker.questions == 1)
            yield worker
        finally:
            worker.questions -= 1
            worker.reserved &= not alone
            self._changed.set()

    async def _until(self, holds: Callable[[], object]) -> None:
        while not self._failure.done():
            if holds():
                return
            self._changed.clear()
            await self._changed.wait()
        raise ServiceError(self._failure.result())

    async def _call(self, worker: _Worker, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            future = self._client.submit(function, *arguments, workers=[worker.address], pure=False)
        except RuntimeError:  # The client has given up reconnecting.
            raise ServiceError(self._lost_scheduler) from None
        # Never cancelled, as Dask fetches several results in one request. Releasing the future ends it.
        result = asyncio.ensure_future(future.result())
        result.add_done_callback(lambda _: result.cancelled() or result.exception())
        try:
            await asyncio.wait([result, worker.gone, self._failure], return_when=asyncio.FIRST_COMPLETED)
            if result.done():
                return result.result()
        except KilledWorker:
            self._lose(worker)
        except (CancelledError, CommClosedError):
            self._fail(self._lost_scheduler)
        except Exception as error:  # Whatever is raised on another machine, or by Dask on the way there.
            raise _TaskError(f"A task for {worker.address} failed with {_in_a_line(error)}") from error
        finally:
            future.release()
        raise ServiceError(self._failure.result()) if self._failure.done() else _LostError

    async def _watch(self) -> None:
        clock = asyncio.get_running_loop().time
        last_had_one, told = clock(), False
        while not self._failure.done():
            refused = [worker for worker in self._workers.values() if worker.refusal]
            if len(refused) < len(self._workers):
                last_had_one, told = clock(), False
            elif refused and (len(refused) >= self._most_workers or clock() - last_had_one > _WAIT_FOR_A_WORKER):
                self._fail(f"No worker can take the run. {refused[0].refusal}")
            elif clock() - last_had_one > _WAIT_FOR_A_WORKER:
                why = "only workers paused for want of memory" if self._paused else "no workers"
                self._fail(f"The scheduler at {self._address} has had {why} for {_WAIT_FOR_A_WORKER} s.")
            elif not told:
                told = True
                notify(f"Waiting up to {_WAIT_FOR_A_WORKER} s for a worker to join {self._address}.")
            await asyncio.sleep(_LOOK_EVERY)
            await self._look()

    async def _look(self) -> None:
        try:
            listed = (await asyncio.wait_for(self._client.scheduler.identity(), _connect_timeout()))["workers"]
        except Exception:  # Dask has no one class for a broken connection.
            self._fail(self._lost_scheduler)
            return
        running = [address for address, facts in listed.items() if facts["status"] == "running"]
        self._paused = any(facts["status"] == "paused" for facts in listed.values())
        self._most_workers = max(self._most_workers, len(running))
        for address in self._workers.keys() - running:
            self._lose(self._workers[address])
        for address in running:
            if address not in self._workers:
                self._workers[address] = _Worker(address)
                self._start(self._admit(self._workers[address]))

    async def _admit(self, worker: _Worker) -> None:
        try:
            # Asked with the standard library alone: a task that a worker cannot unpickle would bring it down.
            found, wanted = await self._call(worker, version, "ruleout"), self._recipe.conditions["version"]
            if found != wanted:
                self._refuse(worker, f"It has ruleout {found}, and this machine has {wanted}.")
            elif refusal := await self._call(worker, remote.join, self._recipe):
                self._refuse(worker, refusal.reason)
            else:
                worker.joined = worker.ready = not worker.gone.done()
                self._changed.set()
        except _TaskError as error:
            missing = isinstance(error.__cause__, PackageNotFoundError)
            self._refuse(worker, "It does not have ruleout installed." if missing else str(error))
        except _LostError:
            pass
        except ServiceError as error:
            self._fail(str(error))

    def _refuse(self, worker: _Worker, reason: str) -> None:
        if worker.refusal is None:
            worker.ready, worker.refusal = False, f"Worker {worker.address} is refused. {reason}"
            notify(worker.refusal)

    def _lose(self, worker: _Worker) -> None:
        if worker.gone.done():
            return
        worker.ready = False
        worker.gone.set_result(None)
        del self._workers[worker.address]
        if worker.questions:
            notify(f"Lost worker {worker.address}; its questions go to the others.")
        self._losses += 1
        if self._losses > _LOSSES_EACH * self._most_workers:
            self._fail(f"The workers of {self._address} keep dying; see their logs, and their --memory-limit.")

    def _fail(self, message: str) -> None:
        if not self._failure.done():
            self._failure.set_result(message)
            self._changed.set()

    def _start(self, chore: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)

    @property
    def _lost_scheduler(self) -> str:
        return f"Lost the connection to the scheduler at {self._address}."


@asynccontextmanager
async def open_cluster(address: str, recipe: Recipe, concurrency: int) -> AsyncIterator[Cluster]:
    # Dask logs a traceback for each broken connection, which is reported here in a line.
    with silence_logging_cmgr(logging.CRITICAL + 1):
        client: Any = Client(address, asynchronous=True, set_as_default=False)  # type: ignore[no-untyped-call]
        try:
            try:
                await asyncio.wait_for(client, _connect_timeout())
            except Exception as error:  # Another kind of server at that port can make it raise anything.
                said = "" if isinstance(error, OSError) else f" {_in_a_line(error)}"
                raise ServiceError(f"Cannot reach a Dask scheduler at {address}.{said}") from None
            cluster = Cluster(client, recipe, address, concurrency)
            try:
                await cluster.open()
                yield cluster
            finally:
                await cluster.close()
        finally:
            with suppress(Exception):
                await client.close(timeout=_WAIT_TO_LEAVE)


def _connect_timeout() -> float:
    return float(parse_timedelta(dask.config.get("distributed.comm.timeouts.connect")))


def _in_a_line(error: Exception) -> str:
    return f"{type(error).__name__}: {one_line(str(error))[:300].rstrip('.')}."
