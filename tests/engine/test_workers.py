"""Jobs in other processes. They are made of the standard library's functions, which a worker can import."""

import os
import subprocess
import sys
from concurrent.futures import wait
from contextlib import closing
from functools import partial
from threading import Event, Semaphore

import psutil
import pytest

from tilewright.engine import TilewrightError
from tilewright.engine.workers import Workers, start_spares

PID = "__import__('os').getpid()"
REFUSAL = "from tilewright.engine import TilewrightError; raise TilewrightError('Bad input.')"


def job(expression):
    """Its workshop serves as its globals."""
    return partial(eval, expression)


@pytest.fixture(scope="module")
def worker():
    with closing(Workers(1, {"GREETING": "hello"})) as workers:
        yield workers


def result(workers, expression):
    return workers.submit(job(expression)).result(60)


def test_a_job_runs_in_another_process_that_keeps_its_workshop(worker):
    assert result(worker, f"(pid := {PID})") == result(worker, "pid") != os.getpid()
    assert result(worker, "__import__('os').environ['GREETING']") == "hello"


def test_with_no_processes_a_job_is_done_at_once():
    with closing(Workers(0)) as workers:
        assert workers.submit(job(PID)).result(0) == os.getpid()
        assert str(workers.submit(partial(exec, REFUSAL)).exception(0)) == "Bad input."


def test_errors_come_back_and_the_worker_goes_on(worker):
    pid = result(worker, PID)
    with pytest.raises(TilewrightError, match=r"^Bad input\.$"):
        worker.submit(partial(exec, REFUSAL)).result(60)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        result(worker, "1 / 0")
    assert result(worker, PID) == pid


def test_what_a_job_prints_does_not_spoil_its_reply(worker):
    assert result(worker, "print('noise', flush=True) or 7") == 7


def test_a_killed_worker_is_replaced_and_its_job_is_done(worker):
    psutil.Process(pid := result(worker, PID)).kill()
    assert result(worker, PID) != pid


def test_a_job_that_kills_every_worker_fails_clearly_and_later_jobs_run(worker):
    with pytest.raises(TilewrightError, match="background process stopped"):
        result(worker, "__import__('os')._exit(9)")
    assert result(worker, "6 * 7") == 42


def test_closing_ends_a_busy_worker_and_settles_every_job():
    workers = Workers(1)
    pid = result(workers, PID)
    futures = [workers.submit(job("__import__('time').sleep(600)")) for _ in range(3)]
    assert not wait(futures, 0.05).done
    workers.close()
    assert all(future.done() for future in futures)
    assert not psutil.pid_exists(pid)


def test_files_in_the_working_folder_cannot_stand_in_for_modules(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    with closing(Workers(1)) as workers:
        assert result(workers, "6 * 7") == 42


def test_a_program_with_no_console_has_workers():
    """As under pythonw, there is no standard error."""
    program = (
        "import os, sys; os.close(2); sys.stderr = sys.__stderr__ = None\n"
        "from tilewright.engine.workers import Workers\n"
        "print(Workers(1).submit(len).result(60))"
    )
    assert subprocess.run([sys.executable, "-P", "-c", program], capture_output=True, text=True).stdout == "0\n"


def test_no_process_starts_for_jobs_that_have_a_shortcut():
    before = set(psutil.Process().children())
    with closing(Workers(1)) as workers:
        assert workers.submit(job(PID), shortcut=lambda: "kept").result(60) == "kept"
        assert set(psutil.Process().children()) <= before
        assert workers.submit(job(PID), shortcut=lambda: None).result(60) != os.getpid()


def test_a_worker_that_comes_free_takes_a_job_of_its_own_lane_first_and_then_any():
    gates, started, done = [Event(), Event()], Semaphore(0), []
    with closing(Workers(2)) as workers:
        for lane, gate in enumerate(gates):
            workers.submit(len, lane, lambda gate=gate: started.release() or gate.wait(60))
            started.acquire()
        futures = [workers.submit(len, lane, lambda lane=lane: done.append(lane) or True) for lane in (0, 1, 0, 1)]
        gates[1].set()
        wait(futures, 60)
        gates[0].set()
    assert done == [1, 1, 0, 0]


def test_a_spare_has_imported_its_module_and_serves_the_next_workers(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    before = set(psutil.Process().children())
    start_spares("colorsys")
    start_spares("colorsys")
    (spare,) = set(psutil.Process().children()) - before
    with closing(Workers()) as workers:
        assert result(workers, "'colorsys' in __import__('sys').modules")
        assert len(set(psutil.Process().children()) - before) == 2
    assert not spare.is_running()
