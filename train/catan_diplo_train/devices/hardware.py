"""Where training runs: the device, the precision, and the other processes under `torchrun`."""

import ctypes
import os
import platform
import timeit
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import torch
import torch.distributed as dist
from torch import Tensor, nn

from catan_diplo_env.core.concurrency.threads import available_cores
from catan_diplo_train.runs.settings import OUR_NETWORKS, Settings

T = TypeVar("T")

TRIAL_SIZE = 256
CLEAR_GAIN = 1.5  # so that noise in the timing does not change the choice from run to run


@dataclass(frozen=True)
class World:
    """This process among those that train one policy. Alone, it is the first of one."""

    rank: int = 0
    size: int = 1

    def on_rank_zero(self, work: Callable[[], T]) -> T:
        """Do `work` in the first process only, and give every process its result or its error."""
        if self.size == 1:
            return work()
        outcome: list[Any] = [None]
        try:
            outcome = [work() if self.rank == 0 else None]
        except (ValueError, OSError) as error:
            outcome = [error]
        dist.broadcast_object_list(outcome, device=torch.device("cpu"))
        if isinstance(outcome[0], Exception):
            raise outcome[0]
        return cast(T, outcome[0])

    def gather(self, value: float) -> list[float]:
        """Return every process's value."""
        values = torch.zeros(self.size, dtype=torch.float64)
        values[self.rank] = value
        if self.size > 1:
            dist.all_reduce(values)
        return values.tolist()

    def average(self, tensor: Tensor) -> Tensor:
        """Return the mean of every process's tensor, in place."""
        if self.size > 1:
            dist.all_reduce(tensor.div_(self.size))
        return tensor

    def broadcast(self, network: nn.Module) -> None:
        """Give every process's network the weights of the first one's."""
        if self.size > 1:
            for tensor in network.state_dict().values():
                dist.broadcast(tensor, 0)


@contextmanager
def joined_world() -> Iterator[World]:
    """Join the other processes, if `torchrun` has started several."""
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield World()
        return
    gpus = torch.cuda.is_available() and dist.is_nccl_available()
    dist.init_process_group("cpu:gloo,cuda:nccl" if gpus else "gloo")
    try:
        yield World(dist.get_rank(), dist.get_world_size())
    finally:
        dist.destroy_process_group()


@dataclass(frozen=True)
class Hardware:
    """What a trainer runs on.

    Attributes:
        lanes: The groups of games that take turns between the network and the engine.
        threads: All that this process may use.
        overlap: Whether it plays the next rollout while it learns from the last.
    """

    device: torch.device
    bf16: bool = False
    lanes: int = 1
    world: World = World()
    threads: int = 1
    overlap: bool = False

    @classmethod
    def chosen(cls, settings: Settings, world: World) -> "Hardware":
        """Settle what the settings leave open."""
        device = choose_device(settings.device)
        auto = settings.precision == "auto" and settings.network in OUR_NETWORKS
        bf16 = bf16_pays(device) if auto else settings.precision == "bf16"
        on_cpu, threads = device.type == "cpu", settings.threads or _free_threads(device)
        if settings.overlap == "yes" and not on_cpu:
            raise ValueError("overlap is for a CPU: on a GPU, the lanes keep both sides busy")
        # With GAE and Adam alone, rollouts by older weights teach clearly less.
        pays = on_cpu and threads > 1 and bool(settings.lookahead or settings.muon_scale)
        safe = not (settings.reward or settings.objects)  # a user's code may need its own thread
        overlap = pays and safe if settings.overlap == "auto" else settings.overlap == "yes"
        # The processes have to take the same steps, or their weights would drift apart.
        bf16, overlap = (all(world.gather(own)) for own in (bf16, overlap))
        return cls(device, bf16, settings.lanes or (1 if on_cpu else 2), world, threads, overlap)

    @property
    def learning_threads(self) -> int:
        """Those that torch gets."""
        return max(1, self.threads // 2) if self.overlap else self.threads

    def __str__(self) -> str:
        processes = f", in {self.world.size} processes" if self.world.size > 1 else ""
        return f"{self.device} in {'bf16' if self.bf16 else 'fp32'}{processes}"

    def autocast(self) -> AbstractContextManager[object]:
        """Return the context in which to call a network."""
        # A CUDA graph would keep reading the cached casts of weights that have since changed.
        return torch.autocast(self.device.type, torch.bfloat16, self.bf16, cache_enabled=False)


def _free_threads(device: torch.device) -> int:
    """`torchrun` sets torch's number to 1, so there each process takes its share of the cores."""
    if device.type == "cpu" and "LOCAL_WORLD_SIZE" not in os.environ:
        return torch.get_num_threads()
    return max(1, available_cores() // int(os.environ.get("LOCAL_WORLD_SIZE", "1")))


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Give torch so many threads for a while."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        with _without_openmp() if count == 1 else nullcontext():
            yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def _without_openmp() -> Iterator[None]:
    """On ARM, torch multiplies by the Arm Compute Library, which ignores `set_num_threads`.

    Its second thread would wait for the core that plays, and hold up every product.
    """
    openmp = ctypes.CDLL(torch._C.__file__) if platform.machine() == "aarch64" else None
    if openmp is None or not torch.backends.openmp.is_available():
        yield
        return
    levels = openmp.omp_get_max_active_levels()
    openmp.omp_set_max_active_levels(0)
    try:
        yield
    finally:
        openmp.omp_set_max_active_levels(levels)


def names_gpu(name: str) -> bool:
    """Say whether the setting `device` stands for a CUDA GPU."""
    return torch.cuda.is_available() if name == "auto" else name.startswith("cuda")


def choose_device(name: str) -> torch.device:
    """Return the named device or, for "auto", any GPU. Under `torchrun` each takes its own."""
    if name == "auto":
        name = "cuda" if names_gpu(name) else "mps" if torch.backends.mps.is_available() else "cpu"
    if name == "cuda":
        name = f"cuda:{os.environ.get('LOCAL_RANK', '0')}"
    try:
        probe = torch.zeros(1, device=name)
        probe.item()
    except (RuntimeError, AssertionError, ImportError) as error:  # each kind fails in its own way
        raise ValueError(f"Cannot use the device {name!r}: {str(error).splitlines()[0]}") from None
    if probe.is_cuda:
        torch.cuda.set_device(probe.device)
    return probe.device


def bf16_pays(device: torch.device) -> bool:
    """Say whether bf16 is quicker. On a CPU without it, it is slower by a hundred times."""
    if device.type != "cpu":
        return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return CLEAR_GAIN * _product_seconds(torch.bfloat16) < _product_seconds(torch.float32)


def _product_seconds(dtype: torch.dtype) -> float:
    matrix = torch.ones(2 * TRIAL_SIZE, TRIAL_SIZE, dtype=dtype)
    return min(timeit.repeat(lambda: matrix @ matrix[:TRIAL_SIZE], number=1, repeat=7))
