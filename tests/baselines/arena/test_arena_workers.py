"""Threads, processes and Dask give the same results, and stop when they should."""

import contextlib
import json
import multiprocessing
import os
import pickle
import socket
import subprocess
import sys
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_baselines.arena.running import cluster, dispatch, worker
from catan_diplo_baselines.uniform import RANDOM
from catan_diplo_env.core.engine import kernels
from catan_diplo_env.viewer import read_replays
from catan_diplo_train.cli import app
from support import commons
from support.playing import all_by_sight
from support.rememberers import counted_right, seats_of

SHORT = {"points_to_win": 4, "trading": False}

# A scheduler, or a worker of the given one. It prints its address, and lives until it is ended.
NODE = """
import asyncio, sys
from distributed import Scheduler, Worker

async def serve(scheduler=None):
    local = dict(host="127.0.0.1", port=0, protocol="tcp", dashboard=False)
    local["dashboard_address"] = "127.0.0.1:0"  # for the plain HTTP server, which always starts
    node = Worker(scheduler, nthreads=1, **local) if scheduler else Scheduler(**local)
    async with node:
        print(node.address, flush=True)
        await node.finished()

asyncio.run(serve(*sys.argv[1:]))
"""


def contests(**how):
    """One of each, with a spec, a Bot, a function and a closure among the agents."""
    return [
        arena.play("catan", ["greedy(0.1)", "greedy", RANDOM, "greedy"], 301, 1, **how),
        arena.compare("catan", all_by_sight, "greedy", "random", 20, 2, SHORT, **how),
        arena.ladder(commons.RULES, [lambda _, masks: masks.argmax(1), "random"], 40, 3, **how),
    ]


@pytest.fixture(scope="module")
def alone():
    return contests(threads=1)


def start_node(stack, folder, *scheduler):
    path = os.pathsep.join([str(Path(commons.__file__).parents[1]), os.getenv("PYTHONPATH", "")])
    environment = os.environ | {"PYTHONPATH": path, "DASK_TEMPORARY_DIRECTORY": str(folder)}
    command = [sys.executable, "-c", NODE, *scheduler]
    node = stack.enter_context(
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
    )
    stack.callback(node.kill)
    return node


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    with contextlib.ExitStack() as stack:
        address = start_node(stack, folder).stdout.readline().strip()
        assert address.startswith("tcp://127.0.0.1:")
        for node in [start_node(stack, folder, address) for _ in range(2)]:
            assert node.stdout.readline().startswith("tcp://127.0.0.1:")
        yield address


class ByHand(Executor):
    """Pickles each chunk as a process pool would, and plays only so many of them."""

    def __init__(self, played=10**9):
        self.played, self.futures, self.chunks = played, [], []

    def submit(self, function, *arguments):
        self.chunks.append(pickle.loads(pickle.dumps(arguments)))
        self.futures.append(future := Future())
        if len(self.futures) <= self.played:
            try:
                future.set_result(function(*self.chunks[-1]))
            except ValueError as error:
                future.set_exception(error)
        return future


def test_threads_and_chunks_change_nothing_but_the_seed_does(alone, monkeypatch):
    assert contests(threads=3) == alone
    with ThreadPoolExecutor(2) as threads:
        assert contests(executor=threads) == alone
    monkeypatch.setattr(dispatch, "MAX_CHUNK_BYTES", 100_000)
    monkeypatch.setattr(dispatch, "MIN_PENDING", 1)
    assert contests(executor=ByHand(), threads=1) == alone
    one, other = (arena.play("catan", ["greedy"] * 2, 8, seed) for seed in (1, 2))
    assert one.records != other.records


@pytest.mark.slow
def test_processes_give_the_same_results(alone):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert contests(executor=processes) == alone


def test_dask_gives_the_same_results_and_uses_both_workers(alone, scheduler):
    from distributed import Client

    with arena.dask_executor(scheduler) as executor:
        assert contests(executor=executor) == alone
    with Client(scheduler) as client:
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(executed) == 2
    assert min(executed.values()) > 0


def test_an_agent_with_memory_counts_its_decisions_on_dask(scheduler, tmp_path):
    class Counter:  # a class of the main script travels by value, as this one does
        def initial_state(self, n):
            return np.zeros(n, int)

        def act(self, observations, masks, state):
            nth = state % masks.sum(axis=1)
            return (masks.cumsum(axis=1) > nth[:, None]).argmax(axis=1), state + 1

    table, file = [Counter(), "greedy"], tmp_path / "a.replay"
    with arena.dask_executor(scheduler) as executor:
        arena.play("catan", table, 40, options={"turn_limit": 10}, executor=executor, record=file)
    counts = [counted_right(replay, seats_of(replay)) for replay in read_replays(file)]
    assert (len(counts), min(counts) > 4) == (40, True)


def test_the_command_prints_the_same_with_a_scheduler(scheduler, capsys):
    line = ["ladder", "catan", "greedy", "random", "greedy(0.2)", "--games", "40", "--json"]
    app(line)
    expected = json.loads(capsys.readouterr().out)
    app([*line, "--scheduler", scheduler])
    assert json.loads(capsys.readouterr().out) == expected


def test_an_agents_failure_comes_back_from_dask(scheduler):
    with arena.dask_executor(scheduler) as executor, pytest.raises(ValueError, match="<lambda>"):
        arena.play("catan", [lambda *_: [], "random"], 8, executor=executor)


@pytest.mark.parametrize("listening", [False, True], ids=["refused", "silent"])
def test_an_unreachable_scheduler_is_named(listening, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listening:
            held.listen()
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(ConnectionError, match=f"Cannot reach a Dask scheduler at {address}"):
            arena.dask_executor(address).__enter__()


def test_a_worker_builds_its_engine_once():
    executor = ByHand()
    arena.play("catan", ["greedy", "random"], 40, executor=executor)
    assert len(executor.chunks) > 1
    assert len({id(job.engine) for job, _, _ in executor.chunks}) == 1


def test_slow_games_go_out_one_by_one(monkeypatch):
    monkeypatch.setattr(dispatch, "CHUNK_SECONDS", 0)
    steps = []
    arena.play("catan", ["greedy", "random"], 30, threads=2, progress=steps.append)
    assert steps == [1] * 30


def test_a_python_agents_batches_do_not_depend_on_the_workers():
    def chunks(threads):
        executor = ByHand()
        agents = [all_by_sight, "random"]
        arena.play("catan", agents, 40, 0, {"turn_limit": 1}, threads, executor=executor)
        return [chunk[1:] for chunk in executor.chunks]

    assert chunks(1) == chunks(64)


def test_a_callable_stays_on_the_callers_thread():
    threads = set()

    def agent(observations, masks):
        threads.add(threading.current_thread())
        return masks.argmax(axis=1)

    arena.play("catan", [agent, "random"], 40, options={"turn_limit": 1}, threads=4)
    assert threads == {threading.current_thread()}


def test_an_agent_that_cannot_be_pickled_is_refused_only_where_it_has_to_be():
    lock = threading.Lock()

    def agent(observations, masks):
        with lock:
            return masks.argmax(axis=1)

    match = ("catan", [agent, "random"], 4, 0, {"turn_limit": 1})
    with ThreadPoolExecutor(1) as threads:
        assert arena.play(*match, executor=threads).games == 4
    with pytest.raises(TypeError, match="Agents must pickle"):
        arena.play(*match, executor=ByHand())


def test_a_failing_chunk_cancels_the_rest():
    executor = ByHand(played=1)
    with pytest.raises(ValueError, match="failed"):
        arena.play("catan", [lambda *_: [], "random"], 100, executor=executor)
    assert {future.cancelled() for future in executor.futures[1:]} == {True}


def test_ctrl_c_cancels_the_rest():
    def interrupt(games):
        raise KeyboardInterrupt

    executor = ByHand(played=1)
    with pytest.raises(KeyboardInterrupt):
        arena.play("catan", ["greedy", "random"], 100, 0, None, 8, interrupt, executor)
    assert {future.cancelled() for future in executor.futures[1:]} == {True}


@pytest.mark.parametrize("ending", [KeyboardInterrupt, ZeroDivisionError])
def test_a_chunk_under_way_stops_at_its_next_decision(ending):
    waiting, ended, calls = threading.Event(), threading.Event(), []

    def agent(observations, masks):
        if len(masks) > 1 and not waiting.is_set():  # the long chunk, and not the last game's
            waiting.set()
            ended.wait(10)
        calls.append(ended.is_set())
        return masks.argmax(axis=1)

    def end(games):
        waiting.wait(10)
        raise ending

    with ThreadPoolExecutor(2) as threads:
        with pytest.raises(ending):
            arena.play("catan", [agent, "random"], 17, 0, SHORT, progress=end, executor=threads)
        ended.set()
    assert calls.count(True) == 1


@pytest.mark.slow
def test_bots_answer_a_policy_in_a_few_games_at_a_time(monkeypatch):
    sizes, play = [], kernels.step_without_report.run

    def spy(table, rows, games, actions):
        sizes.append(len(games))
        return play(table, rows, games, actions)

    monkeypatch.setattr(kernels.step_without_report, "run", spy)
    arena.play("catan", [all_by_sight, "random"], 400, options={"turn_limit": 1})
    assert max(sizes) == worker.GAMES_PER_CALL < 400 / dispatch.PYTHON_CHUNKS
