"""The trainer's settings. This module imports nothing heavy, so `--help` stays quick."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from catan_diplo_train.runs.ranges import drawn

# The members of a league that have no spec.
WORDS = MIXED, POPULATION, SELF, PAST = "mixed", "population", "self", "past"
MAIN = ""  # the name of the task that has a run's own options and league
STAND_INS = ("autopilot", "comrades")  # the options that are specs, and not the game's
DIVERGED = "Training has diverged. The last checkpoint is sound: resume with lower step sizes"
POLICY_ALONE = "A policy cannot be resumed, but a new run can start from it with --init"
NOTED = ("position_digest", "objects", "reward", "met_before")  # by a run, and not set by its user
OUR_NETWORKS = ("graph", "mlp", "sb3")

Fraction = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
Step = Annotated[float, Field(gt=0, le=1e30)]  # torch takes it as a float32
Weight = Annotated[float, Field(ge=0)]


class Shape(BaseModel):
    """A network's kind and sizes, for `network_for`. Give them as keywords.

    `network` is "mlp", "graph" for a graph neural network over the board, or "sb3" for separate
    actor and critic MLPs. The trunk has `depth` layers of `width` units. A graph network also has
    `node_depth` rounds of message passing, with `node_width` units for each node. Its `board` is
    "everywhere", "aims" if only the actions read the nodes, or "local" for layers over sums of
    neighbours' features in place of messages. `network` may also be a name that you have
    registered. With a `memory` of "gru" or "lstm" it is recurrent, with `memory_width` units, and
    with `history` it reads so many of the latest events. With an `opponent_width`, a graph network
    has an opponent model, which takes both. It never sees the observation's `hidden_fields`.

    Raises:
        pydantic.ValidationError: A `ValueError`, if a keyword is unknown or a size is out of range.

    Example:
        ```python
        from catan_diplo_train.networks import Shape

        shape = Shape(network="mlp", width=512, depth=3)
        ```
    """

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    network: str = Field("mlp", max_length=100)
    """`graph` is a graph neural network, `mlp` one MLP, and `sb3` two. Or one of your own."""
    width: int = Field(256, ge=1, le=4096)
    """Units in each layer of the trunk."""
    depth: int = Field(2, ge=1, le=16)
    """Layers in the trunk."""
    node_width: int = Field(32, ge=1, le=512)
    """Units for each node of the graph."""
    node_depth: int = Field(2, ge=1, le=16)
    """Rounds of message passing in the graph network, or a `local` board's layers."""
    board: Literal["everywhere", "aims", "local"] = "everywhere"
    """With `aims` only actions read the nodes. `local` passes no messages, but sums neighbours."""
    memory: Literal["none", "gru", "lstm"] = "none"
    """A recurrent layer after the trunk, with a state for each seat."""
    memory_width: int = Field(128, ge=1, le=4096)
    """Units in that layer."""
    history: int = Field(0, ge=0, le=1024)
    """The latest social events that the network reads, at the end of each observation."""
    opponent_width: int = Field(0, ge=0, le=512)
    """Units for each other player in an opponent model, which then has any memory and history."""
    hidden_fields: list[str] = Field([], fail_fast=True)
    """Fields of the observation that the network sees as zeros, such as `players.toward`."""

    @property
    def recurrent(self) -> bool:
        """Whether it has a memory."""
        return self.memory != "none"

    @property
    def least_weights(self) -> int:
        """The weights between the trunk's layers and in the memory, which it has in any game."""
        weights = (self.depth - 1) * self.width**2 + self.recurrent * self.memory_width**2
        return weights if self.network in OUR_NETWORKS else 0

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_doubtful_numbers(cls, value: object, info: ValidationInfo) -> object:
        kind = cls.model_fields[info.field_name or ""].annotation
        if kind in (int, int | None):
            from catan_diplo_env.core.thousands import require_no_mark  # its package is heavy

            require_no_mark(value)
        if isinstance(value, bool):
            raise ValueError(f"{str(value).lower()} is not a value for it")
        return value


class Tuning(Shape):
    """The settings that are plain flags. A game's own defaults are in `configs/GAME.toml`."""

    minutes: Positive = 3.0
    """How long to train."""
    steps: int | None = Field(None, ge=1)
    """Train for this many decisions instead, so that a seed gives the same policy again."""
    seed: int = Field(0, ge=0, lt=2**63)
    """Seeds the games and the network."""
    algo: Literal["ppo", "sb3"] = "ppo"
    """Our trainer, or sb3-contrib's MaskablePPO."""

    init: str | None = None
    """Start from this policy: `learned` or a file. Its sizes are then the defaults."""
    teacher: str | None = None
    """The spec of the agent that the policy imitates before PPO begins."""
    records: list[Path] = Field([], fail_fast=True)
    """Recorded games to imitate instead: JSON or JSON Lines files, or folders of them."""
    imitation: Fraction = 0.1
    """The share of the run, at its start, that is spent on imitation."""

    priority: float = Field(2.0, ge=0, le=100)
    """A population's kinds are drawn by weight, times (1 - the policy's win rate) to this power."""
    variety: float = Field(1.5, ge=0, le=1e6)
    """How often its seats differ: at 0 a table has one kind, and at 1,000 all are drawn apart."""

    games: int = Field(256, ge=1, le=2**22)
    """Games played side by side, in each process."""
    rollout: int = Field(32, ge=1, le=2**16)
    """Decisions in each game between updates."""
    minibatch: int = Field(512, ge=1)
    """Decisions in each gradient step."""
    sequence: int = Field(16, ge=1, le=2**16)
    """With a memory, the decisions of a seat through which a gradient flows back."""
    epochs: int = Field(1, ge=1)
    """Passes over each rollout."""
    sample_share: float = Field(1.0, gt=0, le=1)
    """The share of each rollout that PPO's gradient uses, drawn by the size of the advantages."""
    learning_rate: Step = 1e-3
    """PPO's peak learning rate. After a short warm-up it falls linearly to zero."""
    imitation_rate: Step = 2e-3
    """The learning rate during imitation."""
    muon_scale: float = Field(0.0, ge=0, le=1000)
    """Hidden layers learn by Muon, with steps so many times Adam's. 0 leaves them to Adam."""
    gamma: float = Field(1.0, gt=0, le=1)
    """The discount from one turn to the next."""
    gae_lambda: Fraction = 0.92
    """GAE's lambda for the advantages, applied per turn. Unused with a lookahead."""
    value_lambda: Fraction = 0.95
    """The lambda of the returns that train the value head and the lookahead's critic."""
    lookahead: int = Field(0, ge=0, le=1024)
    """Actions simulated at each decision to estimate advantages. 0 uses GAE instead."""
    temperature: Weight = 0.001
    """With a lookahead, the entropy temperature: the target policy is softmax(Q / this)."""
    critic_rate: Step = 1e-3
    """The initial learning rate of the lookahead's critic."""
    critic_epochs: int = Field(1, ge=1)
    """That critic's passes over each rollout, for each of the policy's."""
    critic_warm_up: float = Field(0.0, ge=0, lt=1)
    """The share of PPO in which only that critic learns. With `init` it is 0.1 by default."""
    clip: Step = 0.2
    """PPO's clip range for the probability ratio."""
    value_weight: Weight = 1.0
    """The weight of the value loss."""
    entropy_weight: Weight = 0.01
    """The entropy bonus's initial weight, annealed to zero. Unused with a lookahead."""
    barrier: Weight = 0.0
    """The weight of a log barrier that keeps legal actions' probabilities above zero."""
    auxiliary_weight: Weight = 0.0
    """The weight of a loss for predicting the opponents' characters and inner state."""
    max_grad_norm: Positive = 1.0
    """The norm to which gradients are clipped."""
    shaping: Weight = 1.0
    """The weight of the reward for progress, such as points. A win is worth 1."""
    decision_cost: Weight = 0.0
    """A penalty for each decision, which discourages pointless offers and messages."""

    device: str = "auto"
    """A torch device. `auto` takes a GPU if there is one."""
    precision: Literal["auto", "bf16", "fp32"] = "auto"
    """`auto` takes bf16 on a GPU that has it, and on a CPU where it measures faster."""
    lanes: int | None = Field(None, ge=1, le=2)
    """2 steps half of the games while the network runs on the rest. The default on a GPU."""
    overlap: Literal["auto", "yes", "no"] = "auto"
    """Play a rollout while learning. `auto` does on several cores, with a lookahead or Muon."""
    threads: int | None = Field(None, ge=1, le=1024)
    """The cores for each process. By default all, or without a GPU as `OMP_NUM_THREADS` says."""
    checkpoint_seconds: Positive = 30.0
    """The time between checkpoints."""
    yardsticks: list[str] = Field(["random"], fail_fast=True)
    """The agents against which the policy is measured at the end."""
    evaluation_games: int = Field(2000, ge=0, le=10**8)
    """Games against each yardstick in the final evaluation."""
    evaluation_replays: int = Field(4, ge=0, le=10**8)
    """How many of those are recorded in evaluation.replay."""


class Task(BaseModel):
    """A share of a run's games, with some other options and perhaps another league."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    share: float = Field(gt=0, lt=1)
    options: dict[str, Any] = {}
    opponents: dict[str, Weight] | None = None


class Settings(Tuning):
    """How to train."""

    options: dict[str, Any] = {}
    """The game's options, and any `autopilot` or `comrades`."""
    opponents: dict[str, Weight] = {"random": 1.0, "self": 1.0}
    """The league: specs, pools, `mixed`, `population`, `self` and `past`, with their weights."""
    population: dict[str, Weight] = {}
    """The kinds from which `population` draws tables. Their parameters may be ranges."""
    tasks: dict[Annotated[str, Field(min_length=1)], Task] = {}
    """By name, a `share` of the games with other `options`, and perhaps other `opponents`."""
    position: Path | dict[str, Any] | list[dict[str, Any]] | None = None
    """Where the games begin: a position, a list of them, or a JSON file with either."""
    position_digest: str | None = None
    """What is stored in place of `position`, which a run keeps in a file of its own."""
    objects: list[str] = Field([], fail_fast=True)
    """The names of the agents that `train` was given as objects."""
    reward: str | None = None
    """The name of a reward function that `train` was given."""
    met_before: list[str] = Field([], fail_fast=True)
    """The agents that the policy of `init` was trained against."""

    @property
    def shape(self) -> Shape:
        """The network's part of the settings."""
        return Shape(**self.model_dump(include=set(Shape.model_fields)))

    @property
    def stored(self) -> dict[str, Any]:
        """The settings as JSON data, for a file."""
        return self.model_dump(mode="json", exclude={"position"})

    @property
    def priors(self) -> dict[str, float]:
        """The league's agents that have a spec and a weight, those in pools included."""
        from catan_diplo_env.agents.pools import choices_of  # its package is heavy

        priors: dict[str, float] = {}
        for name, share in self.opponents.items():
            choices = choices_of(name)
            for spec, weight in choices:
                if share * weight and spec not in WORDS:
                    own = share * weight / sum(each for _, each in choices)
                    priors[spec] = priors.get(spec, 0.0) + own
        return priors

    @property
    def kinds(self) -> dict[str, dict[str, float]]:
        """Each kind that the league's `population` draws, as a pool of specs without ranges."""
        from catan_diplo_env.agents.pools import choices_of

        kinds = dict[str, dict[str, float]]()
        for kind, weight in self.population.items():
            for member, share in choices_of(kind):
                word, specs = member.strip().lower(), drawn(member, self.seed)
                for spec in specs if weight * share * self.opponents.get(POPULATION, 0) else ():
                    pool = kinds.setdefault(kind, defaultdict(float))
                    pool[word if word in WORDS else spec] += share / len(specs)
        return kinds

    @property
    def by_task(self) -> dict[str, tuple[float, "Settings"]]:
        """Each task's share of the games, and the settings of a run of it alone, `MAIN` first."""
        rest = 1 - sum(task.share for task in self.tasks.values())
        return {
            name: (task.share, self._of(task))
            for name, task in ({MAIN: Task.model_construct(share=rest)} | self.tasks).items()
        }

    def _of(self, task: Task) -> "Settings":
        league = self.opponents if task.opponents is None else task.opponents
        changes = {"options": self.options | task.options, "opponents": league, "tasks": {}}
        return self.model_copy(update=changes)

    @property
    def seated(self) -> list[str]:
        """The specs of the opponents in all tasks, those drawn for the population included."""
        pools = (
            pool for _, own in self.by_task.values() for pool in (own.priors, *own.kinds.values())
        )
        return [*dict.fromkeys(spec for pool in pools for spec in pool if spec not in WORDS)]

    @property
    def trained_against(self) -> list[str]:
        """The specs of all opponents, teachers and autopilots that the policy has met."""
        met = (*self.met_before, *self.seated, self.teacher, self.autopilot)
        return [spec for spec in dict.fromkeys(met) if spec]

    @property
    def environment(self) -> dict[str, Any]:
        """The games' keywords. Shaping is kept, or one who never wins would learn nothing."""
        common = {"shaping": self.shaping, "keep_shaping": True, "history": self.history}
        return {**common, "position": self.position, **self.game_options}

    @property
    def game_options(self) -> dict[str, Any]:
        """The options that the game itself knows."""
        return {name: value for name, value in self.options.items() if name not in STAND_INS}

    @property
    def autopilot(self) -> str | None:
        """The agent that makes the policy's board moves, if any."""
        return str(self.options["autopilot"]) if "autopilot" in self.options else None


def differences(then: dict[str, Any], now: dict[str, Any]) -> str:
    """Name each value that has changed, with what it was and what it is."""
    changed = [name for name in then | now if then.get(name) != now.get(name)]
    return "; ".join(
        f"{name}={then.get(name)!s:.200}, not {now.get(name)!s:.200}" for name in changed
    )
