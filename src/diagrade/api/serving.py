"""The `serve` job: start vLLM, evaluate through it, and stop it whatever happens."""

import multiprocessing
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from http.client import HTTPConnection, HTTPException
from multiprocessing.process import BaseProcess
from pathlib import Path

import torch

from diagrade.api import jobs
from diagrade.api.config import ServeConfig, VllmSettings
from diagrade.errors import UserError, require
from diagrade.evaluation.models import local_spec
from diagrade.models import key_guard
from diagrade.models.local.lora import save_merged
from diagrade.models.vllm import Serving, server_arguments
from diagrade.progress import note
from diagrade.stopping import SIGNALS, StoppedError, StopRequest, exit_when_stopped

_HOST, _KEY = "127.0.0.1", "VLLM_API_KEY"
_PAUSE, _BETWEEN_CHECKS, _TO_END = 0.1, 5, 15  # seconds
# The server's workers hold the GPUs, and may outlive it or this process. So a watcher kills them
# all once its input closes. A time limit's warning is ignored, so that the runs can finish a batch.
_WATCHED = """
trap '' USR1
(trap '' TERM; read -r _; kill -KILL 0) <&0 &
exec "$@" </dev/null
"""

_Runs = Sequence[tuple[ServeConfig, Serving]]


def serve_all(configs: Sequence[ServeConfig]) -> None:
    """Runs that can share a server do. The servers take turns, and a failure stops no other run."""
    groups: dict[str, list[tuple[ServeConfig, Serving]]] = defaultdict(list)
    finished = []
    for config in configs:  # Any mistake is refused before the first server starts.
        program = config.vllm.program
        require(bool(shutil.which(program)), f"'{program}' isn't a program. Give --vllm.program.")
        if any(due.answers for due in jobs.count_calls(config)):
            serving = Serving.of(local_spec(config, config.adapter, on_gpu=False))
            groups[f"{serving.server} {config.vllm}"].append((config, serving))
        else:
            finished.append(config)
    stop = StopRequest()
    with exit_when_stopped(), stop.listening():
        work = {str(config.out): partial(jobs.run, config) for config in finished}
        failed = _side_by_side(work, configs[0].vllm.runs_at_once, stop)
        for runs in groups.values():
            failed += _serve(runs, stop)
    require(
        not failed,
        f"These runs are unfinished, for the reasons above: {', '.join(failed)}. The same command "
        "resumes them.",
    )


def _serve(runs: _Runs, stop: StopRequest) -> list[str]:
    """The runs that failed."""
    (config, serving), names = runs[0], [str(config.out) for config, _ in runs]
    with tempfile.TemporaryDirectory(prefix="diagrade-") as folder:
        scratch, merged, spec = Path(folder), Path(folder, "merged"), serving.spec
        if spec.adapter and serving.merges:
            note(f"Merging {spec.adapter} into a copy of the model, in {scratch}.")
            if _side_by_side({"merge": partial(save_merged, spec, spec.adapter, merged)}, 1, stop):
                return names
        arguments = server_arguments([serving for _, serving in runs], merged, scratch)
        with _started(config.vllm, arguments, scratch) as server:
            if not server.comes_up(config.vllm.start_timeout, stop):
                return names
            work = {str(each.out): partial(_evaluate, each, server) for each, _ in runs}
            is_up = partial(server.is_up, config.http.timeout)
            return _side_by_side(work, config.vllm.runs_at_once, stop, is_up)


@dataclass(repr=False)
class _Server:
    process: "subprocess.Popen[bytes]"
    port: int
    key: str
    answered: float = 0.0

    def comes_up(self, timeout: float, stop: StopRequest) -> bool:
        started = time.monotonic()
        while not self._is_healthy():
            time.sleep(_PAUSE)
            _leave_if_asked(stop)
            if self._has_ended():
                return False
            if time.monotonic() - started > timeout:
                note(f"vLLM isn't healthy after {timeout:g} s, which is --vllm.start_timeout.")
                return False
        note(f"vLLM is healthy at {_HOST}:{self.port}, after {time.monotonic() - started:.0f} s.")
        return True

    def is_up(self, patience: float) -> bool:
        silent = time.monotonic() - self.answered
        if silent > min(_BETWEEN_CHECKS, patience) and not self._is_healthy() and silent > patience:
            note(f"vLLM has been unhealthy for {patience:g} s, which is --http.timeout.")
            self.process.kill()  # Or the runs would wait for their calls.
            return False
        return not self._has_ended()

    def _has_ended(self) -> bool:
        if (status := self.process.poll()) is not None:
            note(f"vLLM ended with status {status}. Its own messages are above.")
        return status is not None

    def _is_healthy(self) -> bool:
        link = HTTPConnection(_HOST, self.port, timeout=_BETWEEN_CHECKS)
        with closing(link), suppress(OSError, HTTPException):
            link.request("GET", "/health", headers={"Authorization": f"Bearer {self.key}"})
            if link.getresponse().status == 200:
                self.answered = time.monotonic()
                return True
        return False


@contextmanager
def _started(settings: VllmSettings, arguments: Sequence[str], scratch: Path) -> Iterator[_Server]:
    with socket.create_server((_HOST, 0)) as free:
        port, key = free.getsockname()[1], secrets.token_urlsafe(32)
    line = [settings.program, "serve", *arguments, f"--host={_HOST}", f"--port={port}"]
    line += [f"--tensor-parallel-size={settings.gpus}", "--disable-uvicorn-access-log"]
    line.append("--middleware=key_guard.KeyGuard")
    for name, value in settings.options.items():
        line += [f"--{name}"] * value if isinstance(value, bool) else [f"--{name}={value}"]
    shutil.copy(key_guard.__file__, scratch)
    own = {
        _KEY: key,  # Other users can read a command line, but not an environment.
        "PYTHONPATH": os.pathsep.join(filter(None, [str(scratch), os.environ.get("PYTHONPATH")])),
        "VLLM_USE_RUST_FRONTEND": "0",  # It would run no middleware.
        "VLLM_HOST_IP": _HOST,  # For its own processes.
        "VLLM_NO_USAGE_STATS": "1",
    }
    note(f"Starting {subprocess.list2cmdline(line)}")
    watched, env = ["bash", "-c", _WATCHED, "bash", *line], os.environ | own
    with subprocess.Popen(
        watched, stdin=subprocess.PIPE, stdout=2, env=env, process_group=0
    ) as process:
        try:
            yield _Server(process, port, key)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(_TO_END)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            note("vLLM is stopped.")


def _evaluate(config: ServeConfig, server: _Server) -> None:
    assert server.process.stdin
    server.process.stdin.close()  # This copy would keep the watcher waiting.
    # A cluster's proxy must get neither the key nor the calls.
    direct = [_HOST, os.environ.get("no_proxy") or os.environ.get("NO_PROXY")]
    os.environ.update({_KEY: server.key, "no_proxy": ",".join(filter(None, direct))})
    url = f"http://{_HOST}:{server.port}/v1"
    jobs.run(replace(config, http=replace(config.http, base_url=url, key_variable=_KEY)))


def _side_by_side(
    work: Mapping[str, Callable[[], object]],
    at_once: int,
    stop: StopRequest,
    is_up: Callable[[], bool] = lambda: True,
) -> list[str]:
    """Do each in a process of its own, and give the names of those that didn't finish."""
    # Forked, since importing torch again would keep the GPUs waiting for each run.
    fork = multiprocessing.get_context("fork").Process
    processes = {name: fork(target=_apart, args=(name, job)) for name, job in work.items()}
    waiting, running = list(processes.values()), list[BaseProcess]()
    try:
        while (waiting or running) and not stop.number and is_up():
            if waiting and len(running) < at_once:
                running.append(waiting.pop(0))
                running[-1].start()
            time.sleep(_PAUSE)
            running = [process for process in running if process.is_alive()]
    finally:
        for process in running:
            process.terminate()  # A run saves after its batch.
        for process in running:
            process.join()
    _leave_if_asked(stop)
    return [name for name, process in processes.items() if process.exitcode != 0]


def _apart(name: str, job: Callable[[], object]) -> None:
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # The server has claimed the GPUs' memory.
    torch.set_num_threads(1)  # Its threads don't survive a fork.
    try:
        job()
    except UserError as error:
        sys.exit(f"{name} failed: {error}")


def _leave_if_asked(stop: StopRequest) -> None:
    if stop.number:
        raise StoppedError(stop.number, first_rank=True)
