"""The `catan-diplo` command. Each subcommand imports what it needs, so `--help` stays quick."""

import math
import os
import signal
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter
from rich.table import Table

from catan_diplo_train.cli.contests import (
    Flags,
    PlayFlags,
    WorkFlags,
    check_writable,
    print_report,
    run_contest,
    write_up,
)
from catan_diplo_train.cli.errors import message_for
from catan_diplo_train.cli.parsing import (
    Options,
    Specs,
    Whole,
    dated,
    expanded,
    plain_console,
    read_league,
    read_options,
)
from catan_diplo_train.runs.settings import Tuning

INTERRUPTED = 130
MAX_SEAT_DIGITS = 9
DEFAULT_FLAGS = Flags()

TuningFlags = Annotated[
    Tuning | None, Parameter(name="*", show_default=False, consume_multiple=True)
]

app = App(
    name="catan-diplo",
    help="Train, measure, watch and play agents in games of trade and trust.",
    version=lambda: version("catan-diplo-env"),
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)


@app.command
def train(
    game: str,
    /,
    *,
    opponents: Specs = None,
    config: Path | None = None,
    out: Path | None = None,
    resume: bool = False,
    options: Options = None,
    position: Path | None = None,
    flags: TuningFlags = None,
) -> None:
    """Train a policy by imitation and PPO, save it, and print how well it plays.

    Each game has its own defaults. A config file is laid over them, and the flags over that.

    Args:
        game: A game, such as catan.
        opponents: The league: agent specs, pools such as 'planner|greedy', mixed, population, self
            or past. SPEC:3 gives one a weight.
        config: A TOML file of settings, or social for ours that teaches reading the opponents.
        out: A new folder for the run. By default, runs/GAME-DATE-TIME.
        resume: Go on with the run in that folder, or start it if the folder is unused. Without a
            folder, go on with the game's latest run in runs/.
        options: An option of the game, autopilot or comrades, as NAME=VALUE. May be repeated.
        position: A JSON file with the position to start from, or a list of them.
    """
    from catan_diplo_train import run

    league = {} if opponents is None else {"opponents": read_league(opponents)}
    console, changes = plain_console(), _changes(game, config, flags, options, position)
    results = run.train(game, *changes, league, out=out, resume=resume, console=console)
    for name, result in results.items():
        policy, others = result.agents
        low, high = policy.win_rate_ci
        table = f"{others.seats} {name}" if others.seats > 1 else name
        console.print(
            f"Against {table}: wins {policy.win_rate:.1%} of {result.games:,} games "
            f"(95% interval {low:.1%} to {high:.1%}), mean score {policy.mean_score:.1f}"
        )


def _changes(
    game: str, config: Path | None, flags: Tuning | None, options: Options, position: Path | None
) -> list[dict[str, Any]]:
    from catan_diplo_env.games import rules_of
    from catan_diplo_train.runs.config import config_of

    given = flags.model_dump(exclude_unset=True) if flags else {}
    given |= {"options": read_options(options)}
    given |= {"position": expanded(position)} if position else {}
    return [config_of(rules_of(game).name, expanded(config)) if config else {}, given]


@app.command
def exploit(
    game: str,
    agent: str,
    /,
    *,
    config: Path | None = None,
    out: Path | None = None,
    resume: bool = False,
    options: Options = None,
    position: Path | None = None,
    json: bool = False,
    flags: TuningFlags = None,
) -> None:
    """Train a best response to an agent, and print its gain: a lower bound on exploitability.

    It learns from 2,000,000 decisions, or from --steps, and takes the other settings of train.

    Args:
        game: A game, such as catan.
        agent: The spec of the agent, which holds all the other seats.
        config: A TOML file of settings.
        out: A new folder for the run. By default, runs/GAME-DATE-TIME.
        resume: Go on with the run in that folder.
        options: An option of the game, autopilot or comrades, as NAME=VALUE. May be repeated.
        position: A JSON file with the position to start from, or a list of them.
        json: Print JSON instead of tables.
    """
    from catan_diplo_train.exploit import exploit

    console, changes = plain_console(stderr=json), _changes(game, config, flags, options, position)
    if found := exploit(game, agent, *changes, out=out, resume=resume, console=console):
        print_report(found, json)


@app.command
def arena(game: str, /, *agents: str, games: Whole = 1000, flags: Flags = DEFAULT_FLAGS) -> None:
    """Play agents against each other, with the seats rotated, and print win rates.

    Args:
        game: A game, such as catan.
        agents: One spec for each seat, or two: the first against a table of the second. A pool such
            as '3*planner|greedy' is drawn for each seat and deal.
        games: The number of games.
    """
    from catan_diplo_baselines.arena import play

    run_contest(partial(play, game, agents, games), games, flags)


@app.command
def compare(
    game: str,
    first: str,
    second: str,
    /,
    *opponents: str,
    games: Whole = 1000,
    flags: Flags = DEFAULT_FLAGS,
) -> None:
    """Play two agents on the same deals against the same opponents, and test the difference.

    Args:
        game: A game, such as catan.
        first: An agent spec.
        second: The spec to compare it with.
        opponents: One spec for all the other seats, or one for each.
        games: The number of games for each of the two.
    """
    from catan_diplo_baselines.arena import compare

    run_contest(partial(compare, game, first, second, opponents, games), 2 * games, flags)


@app.command
def ladder(game: str, /, *agents: str, games: Whole = 1000, flags: Flags = DEFAULT_FLAGS) -> None:
    """Play a round robin, and print ratings and each pair's result.

    Args:
        game: A game, such as catan.
        agents: Two or more specs.
        games: The number of games for each pair, rounded up to whole rotations of the seats.
    """
    from catan_diplo_baselines.arena import ladder

    run_contest(partial(ladder, game, agents, games), math.comb(len(agents), 2) * games, flags)


@app.command
def crossplay(
    game: str,
    /,
    *agents: str,
    against: Specs = None,
    games: Whole = 1000,
    flags: Flags = DEFAULT_FLAGS,
) -> None:
    """Play each agent in one seat against a table of each agent, and print the matrix.

    Args:
        game: A game, such as catan.
        agents: Specs.
        against: The specs of the tables, if they are not the agents themselves.
        games: The number of games in each cell.
    """
    from catan_diplo_baselines.arena import crossplay

    total = len(agents) * len(against or agents) * games
    run_contest(partial(crossplay, game, agents, games, against=against), total, flags)


@app.command
def dataset(
    source: str,
    /,
    *agents: str,
    out: Path,
    games: Whole | None = None,
    seed: Whole | None = None,
    options: Options = None,
    position: Path | None = None,
    first_only: bool = False,
    threads: Whole | None = None,
) -> None:
    """Write the decisions of some agents' games, or of a replay file's, as NumPy arrays.

    Args:
        source: A game, such as catan, or a replay file.
        agents: With a game, one spec or pool for each seat, or two: the first against the second.
        out: A new folder.
        games: The number of games. By default 1,000.
        seed: The same seed gives the same games. By default 0.
        options: As in the arena, as NAME=VALUE. With a replay file, only history.
        position: A JSON file with the position to start from, or a list of them.
        first_only: Write only the first agent's decisions.
        threads: By default, one for each core.
    """
    from catan_diplo_train.cli.datasets import write_dataset

    named = {"games": games, "seed": seed, "position": position, "first_only": first_only or None}
    match = {name: value for name, value in named.items() if value is not None}
    write_dataset(source, agents, expanded(out), read_options(options), threads, match)


@app.command
def study(
    name: str,
    /,
    *,
    quick: bool = False,
    games: Whole | None = None,
    out: Path | None = None,
    flags: PlayFlags = DEFAULT_FLAGS,
) -> None:
    """Run a study and print its results, beside the published ones if it repeats an experiment.

    Args:
        name: A study: persuasion, statecraft, stances, dett, almansur or characters.
        quick: Play few games, for a first look.
        games: The number of games in each cell. By default, enough for the verdicts.
        out: A folder for the tables, plots and data. By default, studies/NAME-DATE-TIME.
    """
    from catan_diplo_baselines.arena.running.match_runner import game_count
    from catan_diplo_baselines.studies import study_of

    chosen = study_of(name)
    usual = chosen.quick_games if quick else chosen.games
    count = game_count(usual if games is None else games)
    folder = out or dated("studies", name.lower())
    write_up(partial(chosen.run, count, flags.seed), count * chosen.cell_count, folder, flags)


@app.command
def benchmark(
    game: str,
    /,
    *agents: str,
    suite: str = "strength",
    track: str | None = None,
    games: Whole | None = None,
    autopilot: str | None = None,
    out: Path | None = None,
    flags: WorkFlags = DEFAULT_FLAGS,
) -> None:
    """Play a fixed suite of scenarios, and print each agent's table.

    Args:
        game: catan or diplomacy.
        agents: Specs. Two or more policy files are also averaged, as seeds of one method.
        suite: strength, social, or a TOML file with a suite of your own.
        track: Play only this one: conduct or whole in Catan's social suite. By default, all.
        games: The number of games in each scenario, for a first look. By default, the suite's.
        autopilot: The bot that makes the board moves of policies that only talk, in the whole game.
        out: A folder for the tables, the plot and the data. By default, results/GAME-DATE-TIME.
    """
    from catan_diplo_baselines.suite import run, suite_of
    from catan_diplo_baselines.suite.playing import Plan

    chosen = suite_of(game, suite)
    write_up(
        partial(run, game, agents, games, autopilot=autopilot, suite=chosen, track=track),
        Plan(chosen, agents, games, autopilot, track).total_games,
        out or dated("results", chosen.game),
        flags,
    )


@app.command
def replay(
    file: Path,
    /,
    *,
    game: Whole | None = None,
    out: Path | None = None,
    listing: Annotated[bool, Parameter(name="--list")] = False,
) -> None:
    """Make a recorded game into one HTML page, which works offline.

    Args:
        file: A replay file, or a saved game of the `diplomacy` package.
        game: Its number in the file, from 0. By default the first.
        out: The page, which ends in .html. By default, beside the file.
        listing: List a replay file's games instead.
    """
    from catan_diplo_train.cli import viewing

    if listing:
        viewing.list_games(expanded(file))
    else:
        viewing.write_page(expanded(file), game, out and expanded(out))


@app.command
def play(
    game: str,
    /,
    *,
    opponents: Specs = None,
    seat: str = "0",
    seed: Whole | None = None,
    options: Options = None,
    position: Path | None = None,
    record: Path | None = None,
    port: Whole = 0,
    browser: Annotated[bool, Parameter(negative="--no-browser")] = True,
) -> None:
    """Play against agents in your browser, until Ctrl-C.

    Args:
        game: A game, such as catan.
        opponents: One spec for all the other seats, or one for each. By default, our main bot.
        seat: Yours: a number, a power's or a team's name, or random.
        seed: By default, a random one.
        options: An option of the game, autopilot or comrades, as NAME=VALUE. May be repeated.
        position: A JSON file with the position to start from.
        record: Add your games to this replay file.
        port: On 127.0.0.1. By default, any that is free.
        browser: Open the page.
    """
    from catan_diplo_train.cli import viewing

    table = opponents[0] if opponents and len(opponents) == 1 else opponents
    server = viewing.server_for(
        game,
        read_options(options),
        position and expanded(position),
        opponents=table,
        seed=seed,
        port=port,
        seat=int(seat) if seat.isdecimal() and len(seat) <= MAX_SEAT_DIGITS else seat.lower(),
        record=record and expanded(record),
    )
    viewing.serve(server, browser)


@app.command
def train_search(
    out: Path,
    /,
    *,
    game: Literal["catan", "diplomacy"] = "catan",
    rounds: Whole = 80,
    seed: Whole = 0,
) -> None:
    """Train a value network for `search`, and save it after each round.

    Args:
        out: A new .npy file, for that game's `search_with` in Python.
        game: The game whose `search` it is for.
        rounds: In each it learns from 4,000 games of Catan, or 930 of Diplomacy.
        seed: Seeds the games and the network.
    """
    from catan_diplo_train.value_networks import catan, diplomacy, training

    if (out := expanded(out)).exists():
        raise FileExistsError(f"{out} is there already, and a network is never overwritten")
    check_writable(out)
    recipe = catan.RECIPE if game == "catan" else diplomacy.RECIPE
    training.write_network(recipe, out, rounds, seed, plain_console())


@app.command
def agents(game: str | None = None, /) -> None:
    """List the installed bots, modifiers and policies, with their parameters.

    Args:
        game: Only those for this game.
    """
    from catan_diplo_env.agents import bots_for, modifiers_for, policies_for
    from catan_diplo_env.games import MODULES, rules_of

    table = Table("game", "agent", "version", "what it does", box=None, pad_edge=False)
    for each in [rules_of(game).name] if game else MODULES:
        modifiers = {f"+{name}": modifier for name, modifier in modifiers_for(each).items()}
        for name, code in (bots_for(each) | modifiers).items():
            fields = code.parameters.model_fields.items()
            lines = [f"{key}={field.default}: {field.description or ''}" for key, field in fields]
            table.add_row(each, name, str(code.version), "\n".join([code.summary, *lines]))
        for name, trained in policies_for(each).items():
            table.add_row(each, name, str(trained.version), trained.summary)
    console = plain_console()
    console.print(table, soft_wrap=False)
    console.print("\nThe path of a policy.safetensors file is an agent too.")


def main() -> None:
    """Run the command. Bad input gets one line and a failing status, and a bug its traceback."""
    # As Ctrl-C, so that a job that is stopped while it starts or evaluates is requeued too.
    on_sigterm = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(sys.argv[1:], exit_on_error=False, print_error=False, verbose=False)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        if os.environ.get("CATAN_DIPLO_TRACEBACK") or (message := message_for(error)) is None:
            raise
        sys.exit(f"Error: {message}")
    finally:
        signal.signal(signal.SIGTERM, on_sigterm)
