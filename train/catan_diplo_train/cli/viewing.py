"""The commands for seeing games: `replay` and `play`."""

import itertools
import signal
import threading
import webbrowser
from pathlib import Path
from typing import Any

from catan_diplo_env.core.validation import require_known
from catan_diplo_env.games import rules_of
from catan_diplo_env.interfaces.runners.positions import loaded
from catan_diplo_env.io.writing import write_whole
from catan_diplo_env.viewer import Server, count_games, read_replays, replay_page
from catan_diplo_train.cli.contests import check_writable
from catan_diplo_train.cli.parsing import plain_console
from catan_diplo_train.runs.settings import STAND_INS

MOST_SCORES = 7  # in a row, from which they are summed
STOPS = ("SIGTERM", "SIGHUP")  # which end a game as Ctrl-C does, where the system has them


def write_page(file: Path, game: int | None, out: Path | None) -> None:
    """Write one game's page. Nothing but another page is replaced."""
    out = out or Path(f"{file}.html" if game is None else f"{file}-{game}.html")
    if out.suffix.lower() not in (".html", ".htm") or out.resolve() == file.resolve():
        raise ValueError(f"A page needs a file of its own that ends in .html, unlike {out}")
    page = replay_page(file, game)
    check_writable(out)
    write_whole(out, page.encode())
    count = count_games(file) if game is None else 1
    plain_console().print(f"Wrote {out}" + f", of game 0 of {count:,}: see --game" * (count > 1))


def list_games(file: Path) -> None:
    """Print each game's number, its ending, and the scores of each run of seats with one agent."""
    console, replay = plain_console(), None
    for number, replay in enumerate(read_replays(file)):
        seats = zip(replay.players, replay.scores, strict=True)
        runs = [
            f"{spec or 'learner'} {_scores([score for _, score in run])}"
            for spec, run in itertools.groupby(seats, lambda seat: seat[0].spec)
        ]
        console.print(f"{number}: {replay.game}, {replay.ending}: {'; '.join(runs)}")
    if replay is None:
        raise ValueError(f"{file} is empty")


def _scores(scores: list[float]) -> str:
    if len(scores) > MOST_SCORES:
        return f"{sum(scores):g} in all"
    return " ".join(f"{score:g}" for score in scores)


def server_for(game: str, options: dict[str, Any], position: Path | None, **more: Any) -> Server:
    """Return the server of a game with options from the command line."""
    rules = rules_of(game)
    require_known(options, [*rules.options.model_fields, *STAND_INS, "skip_forced"])
    return Server(rules, position=loaded(position), **options, **more)


def serve(server: Server, browser: bool) -> None:
    """Serve until the person stops it, or closes the terminal."""
    for name in STOPS:
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    plain_console().print(f"Play at {server.url} and stop with Ctrl-C")
    if browser:  # a browser in the terminal does not return
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    server.serve()
