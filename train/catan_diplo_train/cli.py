"""The `catan-diplo` command. Each subcommand imports what it needs, so `--help` stays quick."""

import json as jsonlib
import sys
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, CycloptsError, Parameter, validators
from pydantic import ValidationError
from rich.console import Console
from rich.table import Table

from catan_diplo_train.settings import PpoSettings

INTERRUPTED = 130
TRAIN_EXTRA = ("torch", "safetensors", "tensorboard")

app = App(
    name="catan-diplo",
    help="Train and measure agents in games of trade and trust.",
    version=lambda: version("catan-diplo-env"),
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)
Options = Annotated[list[str] | None, Parameter(name="--option", json_list=False)]


def _console(stderr: bool = False) -> Console:
    """Users' text, such as a path, is never read as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


@app.command
def train(
    game: str,
    /,
    *,
    opponents: str | None = None,
    out: Path | None = None,
    options: Options = None,
    evaluation_games: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 2000,
    settings: Annotated[PpoSettings, Parameter(name="*")] = PpoSettings(),  # noqa: B008
) -> None:
    """Train a policy with masked PPO, save it, and print how well it plays.

    Args:
        game: A game, such as catan.
        opponents: An agent spec. By default each opponent is drawn from random and greedy.
        out: A new folder for the run. By default, runs/GAME-DATE-TIME.
        options: An option of the game, as NAME=VALUE. May be repeated.
        evaluation_games: Games against each bot in the closing evaluation.
    """
    from catan_diplo_train import run

    console = _console()
    out = out or Path("runs", f"{game}-{datetime.now():%Y%m%d-%H%M%S}")
    results = run.train(
        game, out.expanduser(), settings, opponents, _options(options), evaluation_games, console
    )
    for name, result in results.items():
        policy, others = result.agents
        low, high = policy.win_rate_ci
        console.print(
            f"Against {others.seats} {name}: wins {policy.win_rate:.1%} of {result.games:,} games "
            f"(95% interval {low:.1%} to {high:.1%}), mean score {policy.mean_score:.1f}"
        )


@app.command
def arena(
    game: str,
    /,
    *agents: str,
    games: int = 1000,
    seed: int = 0,
    options: Options = None,
    threads: int | None = None,
    json: bool = False,
) -> None:
    """Play agents against each other, with the seats rotated, and print win rates.

    Args:
        game: A game, such as catan.
        agents: One spec for each seat, or two: the first against a table of the second.
        games: The number of games.
        seed: The same seed gives the same games.
        options: An option of the game, as NAME=VALUE. May be repeated.
        threads: By default, one for each core.
        json: Print JSON instead of a table.
    """
    from rich.progress import Progress

    from catan_diplo_baselines.arena import play

    errors = _console(stderr=True)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("Playing", total=games)
        results = play(
            game, agents, games, seed, _options(options), threads, lambda n: bar.advance(task, n)
        )
    if json:
        print(jsonlib.dumps(results.as_dict(), indent=2))
    else:
        _console().print(results, soft_wrap=False)


@app.command
def agents(game: str | None = None, /) -> None:
    """List the installed bots and their parameters.

    Args:
        game: Only the bots that play this game.
    """
    from catan_diplo_env.agents import bots_for
    from catan_diplo_env.games import MODULES, rules_of

    table = Table("game", "agent", "version", "what it does", box=None, pad_edge=False)
    for each in [rules_of(game).name] if game else MODULES:
        for name, bot in bots_for(each).items():
            fields = bot.parameters.model_fields.items()
            lines = [f"{key}={field.default}: {field.description or ''}" for key, field in fields]
            table.add_row(each, name, str(bot.version), "\n".join([bot.summary, *lines]))
    console = _console()
    console.print(table, soft_wrap=False)
    console.print("\nThe path of a policy.safetensors file is an agent too.")


def _options(pairs: list[str] | None) -> dict[str, Any]:
    """Values stay text for the game to read, except JSON objects such as a board."""
    options: dict[str, Any] = {}
    for pair in pairs or ():
        name, equals, value = (part.strip() for part in pair.partition("="))
        name = name.lower().replace("-", "_")
        if not equals or name in options:
            raise ValueError(f"Write each option once, as NAME=VALUE, not {pair!r}")
        try:
            options[name] = jsonlib.loads(value) if value.startswith("{") else value
        except (ValueError, RecursionError) as error:
            raise ValueError(f"The option {name} is not valid JSON: {error}") from None
    return options


def main() -> None:
    """Run the command. Bad input gets a message and a failing status, not a traceback."""
    try:
        app(sys.argv[1:], exit_on_error=False, print_error=False, verbose=False)
    except CycloptsError as error:
        if isinstance(error.__cause__, ValidationError):
            from catan_diplo_env.core.validation import faults_of

            sys.exit(f"Error: Bad settings: {faults_of(PpoSettings, error.__cause__)}")
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except ModuleNotFoundError as error:
        if error.name not in TRAIN_EXTRA:
            raise
        sys.exit(f'Error: this needs {error.name}. Install the train extra: pip install ".[train]"')
    except (ValueError, OSError) as error:
        sys.exit(f"Error: {error}")
