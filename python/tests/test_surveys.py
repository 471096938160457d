import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import dask
import psutil
import pytest
from distributed import Client, LocalCluster

import sprague

# On a loaded machine, a game that needs microseconds must still not run out of time.
AMPLE = 86_400


def results(path):
    records = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    return sorted(json.dumps(record | {"seconds": None}) for record in records)


def run_program(*arguments):
    return subprocess.run(["sprague", *map(str, arguments)], capture_output=True, text=True, check=False)


def wait_until(condition):
    while not (found := condition()):
        time.sleep(0.02)
    return found


@contextmanager
def started(*command):
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def test_a_survey_gives_records_in_the_familys_order_and_resumes(tmp_path):
    rules, path = "param S = {1}; param k = 0; n -> n - s - k for s in S", tmp_path / "grid.jsonl"
    first = sprague.survey(rules, vary={"S": [{1}, {1, 2}], "k": range(2)}, output=path, time_per_game=AMPLE)
    assert [(it["params"], it["grundy_law"]["period"]) for it in first] == [
        ({"S": "{1}", "k": "0"}, 2),
        ({"S": "{1}", "k": "1"}, 4),
        ({"S": "{1, 2}", "k": "0"}, 3),
        ({"S": "{1, 2}", "k": "1"}, 5),
    ]
    stored = path.read_text()
    wider = sprague.survey(rules, vary={"S": [{1}, {1, 2}], "k": range(3)}, output=path, time_per_game=AMPLE)
    assert path.read_text().startswith(stored)
    assert len(wider) == len(results(path)) == wider.summary["proved"] == 6
    assert "6 proved" in wider._repr_html_()


def test_the_package_installs_the_program():
    assert "7 -> 6" in run_program("solve", "nim", 7, 11, 13).stdout
    assert run_program("prove", "nim", "--grundy", "0").returncode == 1
    assert run_program("solve", "--no-such-option").returncode == 2


def test_without_dask_the_message_says_what_to_install():
    script = "import sys, sprague; sys.modules['distributed'] = None; sprague.survey('0.7', cluster=True)"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert "pip install '.[cluster]'" in ran.stderr


def test_a_malformed_address_is_refused():
    ran = run_program("survey", "0.7", "--scheduler", "nonsense://127.0.0.1")
    assert (ran.returncode, "cannot reach a Dask scheduler" in ran.stderr, "Traceback" in ran.stderr) == (
        2,
        True,
        False,
    )


def test_the_default_cluster_writes_what_threads_write(tmp_path):
    (tmp_path / "good.game").write_text("n -> n - 1; n -> n - 4\n")
    (tmp_path / "faulty.game").write_text("n -> m\n")
    family = ["survey", "subsets:5", tmp_path, "--time-per-game", AMPLE, "--threads", 2]
    here = run_program(*family, "-o", tmp_path / "here.jsonl")
    on_dask = run_program(*family, "-o", tmp_path / "dask.jsonl", "--cluster")
    assert (on_dask.returncode, on_dask.stdout) == (0, here.stdout), on_dask.stderr
    assert "32 proved, 0 conjectured, 0 open, 1 failed" in here.stdout
    assert results(tmp_path / "dask.jsonl") == results(tmp_path / "here.jsonl")


def test_the_default_cluster_listens_on_loopback_alone_and_saves_when_told_to_end(tmp_path):
    table, journal = tmp_path / "found.csv", tmp_path / "found.jsonl"
    options = ["-o", table, "--time-per-game", AMPLE, "--threads", 2, "--cluster"]
    with started("sprague", "survey", "subsets:1..24", *options) as survey:
        wait_until(lambda: survey.poll() is not None or (journal.exists() and journal.stat().st_size > 0))
        family = [psutil.Process(survey.pid), *psutil.Process(survey.pid).children(recursive=True)]
        listening = [it.laddr.ip for one in family for it in one.net_connections() if it.status == psutil.CONN_LISTEN]
        survey.terminate()
        assert survey.wait() == 128 + signal.SIGTERM
    # The scheduler, two nannies and two workers.
    assert len(listening) >= 5
    assert set(listening) == {"127.0.0.1"}
    assert table.read_text().count("\n") == 1 + len(results(journal))


# The worker dies of one game, but not before it holds another, unless it has died of it so once already.
CRASH = """
import os, time
from pathlib import Path
from distributed import get_worker
from sprague import _native

def run_jobs(jobs, *rest, real=_native.run_jobs):
    if not any("sub:1,2" in job for job in jobs):
        return real(jobs, *rest)
    while not Path({died!r}).exists() and len(get_worker().state.tasks) < 2:
        time.sleep(0.01)
    Path({died!r}).touch()
    os._exit(1)

_native.run_jobs = run_jobs
"""


def test_only_the_game_that_kills_its_worker_fails(tmp_path):
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    preload = [CRASH.format(died=str(tmp_path / "died"))]
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(n_workers=1, threads_per_worker=1, preload=preload, **local) as workers,
        Client(workers, set_as_default=False) as client,
    ):
        found = sprague.survey("sub:1,2", "sub:3", "sub:4", "sub:5", cluster=client, time_per_game=AMPLE)
    assert [record["status"] for record in found] == ["failed", "proved", "proved", "proved"]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, each a process of its own."""
    meeting = tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", meeting]
    with ExitStack() as stack:
        stack.enter_context(started("dask", "scheduler", "--port", 0, *common))
        worker = ["dask", "worker", "--no-nanny", "--nthreads", 1, "--local-directory", tmp_path, *common]
        for _ in range(2):
            stack.enter_context(started(*worker))
        wait_until(lambda: meeting.exists() and meeting.read_text().rstrip().endswith("}"))
        client = stack.enter_context(Client(scheduler_file=str(meeting), set_as_default=False))
        client.wait_for_workers(2)
        yield client


def test_killing_a_worker_changes_no_result(cluster, tmp_path):
    family, games = "subsets:1..11", 2**11 - 1
    sprague.survey(family, output=tmp_path / "here.jsonl", time_per_game=AMPLE)
    path, address = tmp_path / "dask.jsonl", cluster.scheduler.address
    victim, process_id = cluster.run(os.getpid).popitem()
    # A frozen worker holds on to its tasks, so the survey cannot end before the kill.
    os.kill(process_id, signal.SIGSTOP)
    with started("sprague", "survey", family, "-o", path, "--time-per-game", AMPLE, "--scheduler", address) as survey:
        wait_until(lambda: path.exists() and path.stat().st_size > 0 and cluster.processing()[victim])
        assert path.read_bytes().count(b"\n") < games
        os.kill(process_id, signal.SIGKILL)
        assert survey.wait() == 0
    assert len(cluster.nthreads()) == 1
    assert len(results(path)) == games
    assert results(path) == results(tmp_path / "here.jsonl")

    again = sprague.survey("0.7[07]", cluster=cluster, time_per_game=AMPLE)
    assert [record["grundy_law"]["period"] for record in again] == [2, 12]
    assert cluster.status == "running"
