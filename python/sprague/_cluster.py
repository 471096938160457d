"""Hands the games of a survey to Dask, which schedules them and repeats the work of a worker that dies."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import uuid
from collections import deque
from collections.abc import Iterator
from datetime import timedelta

from distributed import Client, Future, KilledWorker, LocalCluster, get_worker, wait
from distributed.comm.addressing import get_address_host

from . import _native
from ._errors import InputError, SpragueError
from ._options import checked

Batch = list[tuple[int, str]]

# A task goes on to its next game for this long. That hides Dask's cost per task, and bounds what a kill loses.
_SLICE = timedelta(seconds=0.5)
_LARGEST_BATCH = 1024
# So that a thread finds its next task waiting.
_TASKS_PER_THREAD = 2
_HEARTBEAT_SECONDS = 0.2
# Dask pauses and then kills a worker that nears its own limit, so a game must give up before that.
_SHARE_OF_WORKER_MEMORY = 0.5
_LOOPBACK = "127.0.0.1"
# A terminal sends Ctrl-C to the local workers too, but the survey is to close them in good order.
_IGNORE_CTRL_C = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n"


def analyze(jobs: list[str], memory_limit: int, version: str) -> list[str]:
    """Runs on a worker, and gives the records of the first few jobs."""
    if version != _native.__version__:
        raise SpragueError(f"a worker has sprague {_native.__version__}, and the survey {version}")
    if worker_limit := get_worker().memory_manager.memory_limit:
        memory_limit = min(memory_limit, int(worker_limit * _SHARE_OF_WORKER_MEMORY))
    return _native.run_jobs(jobs, _SLICE, checked({"memory_limit": max(memory_limit, 1 << 20)}))


def run(survey: _native.Survey, scheduler: str | Client | None) -> None:
    with _connected(scheduler, survey.threads()) as client:
        feed = _Feed(survey, client)
        try:
            while feed.submit():
                survey.heartbeat()
                feed.collect()
        finally:
            for future in feed.running:
                future.release()


@contextlib.contextmanager
def _connected(scheduler: str | Client | None, workers: int) -> Iterator[Client]:
    """Closes only what it opened."""
    with contextlib.ExitStack() as opened:
        if scheduler is None:
            # A process for each core, so that a crash takes only one game with it.
            cluster = LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host=_LOOPBACK,
                # Each process has an HTTP server even with no dashboard, and some versions open it to the network.
                dashboard_address=f"{_LOOPBACK}:0",
                worker_dashboard_address=f"{_LOOPBACK}:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.ERROR,
                preload=[_IGNORE_CTRL_C],
            )
            yield opened.enter_context(Client(opened.enter_context(cluster), set_as_default=False))
        elif isinstance(scheduler, Client):
            yield scheduler
        else:
            try:
                # A client that is refused a malformed address then hangs the interpreter at its exit.
                get_address_host(scheduler)
                client = Client(scheduler, set_as_default=False)
            except (OSError, ValueError) as error:
                raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from error
            yield opened.enter_context(client)


class _Feed:
    """Keeps a few tasks in Dask's queue, since a family may have too many games to submit at once."""

    def __init__(self, survey: _native.Survey, client: Client) -> None:
        self.survey, self.client, self.memory_limit = survey, client, survey.memory()
        self.running: dict[Future[list[str]], Batch] = {}
        self.returned: deque[tuple[int, str]] = deque()
        # Games from a task that workers died of. Each gets a task of its own.
        self.suspects: deque[tuple[int, str]] = deque()
        # Dask blames every task that a dying worker holds, so a game's last trial is with no other task under way.
        self.accused: deque[tuple[int, str]] = deque()
        self.trial: Future[list[str]] | None = None
        self.batch_size = 1
        self.threads: int | None = None

    def submit(self) -> bool:
        """Says whether any work is left."""
        threads = sum(self.client.nthreads().values())
        if threads == 0 and self.threads != 0:
            logging.getLogger("sprague").warning("note: waiting for a Dask worker")
        self.threads = threads
        while len(self.running) < _TASKS_PER_THREAD * max(threads, 1) and (batch := self._next_batch()):
            self._start(batch)
        if self.accused and not self.running:
            self.trial = self._start([self.accused.popleft()])
        return bool(self.running)

    def _start(self, batch: Batch) -> Future[list[str]]:
        jobs, key = [job for _, job in batch], f"sprague-{uuid.uuid4().hex}"
        future: Future[list[str]] = self.client.submit(analyze, jobs, self.memory_limit, _native.__version__, key=key)
        self.running[future] = batch
        return future

    def _next_batch(self) -> Batch:
        if self.suspects:
            return [self.suspects.popleft()]
        batch = [self.returned.popleft() for _ in range(min(self.batch_size, len(self.returned)))]
        return batch + self.survey.take(self.batch_size - len(batch))

    def collect(self) -> None:
        with contextlib.suppress(TimeoutError, asyncio.TimeoutError), self.client.as_current():
            wait(list(self.running), timeout=_HEARTBEAT_SECONDS, return_when="FIRST_COMPLETED")
        for future in [future for future in self.running if future.done()]:
            self._settle(future, self.running.pop(future))

    def _settle(self, future: Future[list[str]], batch: Batch) -> None:
        try:
            lines = future.result()
        except KilledWorker:
            # A signal that ends the survey may have reached the workers too.
            self.survey.heartbeat()
            if future is self.trial:
                self.survey.fail(batch[0][0], "every worker that tried this game died")
            else:
                (self.suspects if len(batch) > 1 else self.accused).extend(batch)
            return
        self.survey.accept([(index, line) for (index, _), line in zip(batch, lines, strict=False)])
        self.returned.extend(batch[len(lines) :])
        self.batch_size = min(2 * len(lines), _LARGEST_BATCH)
