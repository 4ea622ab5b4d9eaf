"""The figures of a match, a comparison and a ladder, as plain data for tables and plots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from catan_diplo_baselines.arena.statistics.intervals import Difference, Estimate

Pair = tuple[int, int]  # the indexes of two agents


@dataclass(frozen=True)
class RoleResult:
    """How an agent did in one role, such as a power in Diplomacy.

    Attributes:
        games: The number of games in which it had the role.
        distinct_games: How many of those are no copy of another. The intervals rest on these.
        win_rate: Its share of the wins. A tie shares the win.
        win_rate_ci: The 95% interval of that.
        mean_score: Its mean final score, such as Catan's victory points.
        mean_score_ci: The 95% interval of that.
    """

    games: int
    distinct_games: int
    win_rate: float
    win_rate_ci: tuple[float, float]
    mean_score: float
    mean_score_ci: tuple[float, float]


@dataclass(frozen=True)
class AgentResult:
    """How one agent did in a match. With several copies at the table, every figure is per seat.

    Attributes:
        spec: Its name. Different agents with one name are numbered: "act", "act#2".
        version: That of a bot or an installed policy, or else None.
        seats: The number of its copies at the table.
        win_rate: Its share of the wins. A tie shares the win.
        win_rate_ci: The 95% interval of that.
        mean_score: Its mean final score, such as Catan's victory points.
        mean_score_ci: The 95% interval of that.
        stats: The mean of each of the game's statistics, by name.
        stats_ci: Their 95% intervals.
        roles: Its results by power or team, in a game that has such roles.
    """

    spec: str
    version: str | None
    seats: int
    win_rate: float
    win_rate_ci: tuple[float, float]
    mean_score: float
    mean_score_ci: tuple[float, float]
    stats: dict[str, float]
    stats_ci: dict[str, tuple[float, float]]
    roles: dict[str, RoleResult]


@dataclass(frozen=True)
class Standing:
    """An agent's result in a ladder.

    Attributes:
        spec: Its name. Different agents with one name are numbered: "act", "act#2".
        version: That of a bot or an installed policy, or else None.
        mu: Its Bradley-Terry rating. Ratings average 25, and only their differences matter.
        sigma: The rating's standard deviation, given the other ratings.
        win_share: Its share of the wins, averaged over its opponents.
    """

    spec: str
    version: str | None
    mu: float
    sigma: float
    win_share: float


@dataclass(frozen=True)
class ComparisonSummary:
    """What is shown of a comparison.

    Attributes:
        games: That each of the two played.
        truncated: For each of the two, the games that were cut off.
        distinct_games: For each of the two, the games that are no copy of an earlier one.
        means: By column, the mean of each of the two.
        differences: By column, the first minus the second.
    """

    heading: str
    games: int
    agents: Sequence[AgentResult]
    opponents: Sequence[AgentResult]
    truncated: Sequence[int]
    distinct_games: Sequence[int]
    means: Mapping[str, Sequence[float]]
    differences: Mapping[str, Difference]


@dataclass(frozen=True)
class LadderSummary:
    """What is shown of a ladder.

    Attributes:
        ranking: The agents' indexes, the best first.
        distinct_games: For each pair, the lower index first. None if no game is a copy.
    """

    heading: str
    agents: Sequence[Standing]
    ranking: Sequence[int]
    shares: Mapping[Pair, Estimate]
    distinct_games: Mapping[Pair, int] | None


@dataclass(frozen=True)
class CrossPlaySummary:
    """What is shown of cross-play.

    Attributes:
        cells: By agent and then by table, how that agent did.
        seats: In a game.
    """

    heading: str
    agents: Sequence[str]
    tables: Sequence[str]
    cells: Sequence[Sequence[AgentResult]]
    seats: int
