"""Serving a person's games on this machine alone.

The address holds a secret, so other sites and other users can neither read nor move. A request for
another host, from another origin, or of anything but JSON is refused even so.
"""

import secrets
import socket
import threading
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field, StrictInt

from catan_diplo_env.agents import Opponents, bots_for
from catan_diplo_env.core.refusals import is_refusal
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import Model, validated, whole_number
from catan_diplo_env.games import rules_of
from catan_diplo_env.viewer.page import page_of
from catan_diplo_env.viewer.session import Session

if TYPE_CHECKING:
    from flask import Flask

HOST, MAX_PORT, MAX_REQUEST_BYTES = "127.0.0.1", 65535, 1024
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Request(Model):
    """What the page asks for, with the session's version and the frames as it knows them."""

    do: Literal["play", "take_back", "play_again"]
    action: StrictInt = 0
    version: StrictInt
    frames: int = Field(ge=0)


class Server:
    """A game against agents at `url`, from `serve()` until `close()` or Ctrl-C.

    Args:
        game: A name such as "catan", or a game's `Rules`.
        opponents: As in an environment. By default, the game's bot that takes modifiers.
        seed: By default, a random one.
        port: By default, any that is free.
        options: Those of an environment, such as `seat=` and `record=`.
    """

    def __init__(
        self,
        game: str | Rules[Any],
        opponents: Opponents = None,
        seed: int | None = None,
        port: int = 0,
        **options: Any,
    ) -> None:
        from werkzeug.serving import WSGIRequestHandler, make_server

        class Quiet(WSGIRequestHandler):
            def log_request(self, *_: object, **__: object) -> None:
                pass

        rules = game if isinstance(game, Rules) else rules_of(game)
        address = HOST, whole_number(port, "port", 0, MAX_PORT)
        opponents = _usual_opponent(rules) if opponents is None else opponents
        self._session = Session(rules, seed, opponents=opponents, **options)
        self._lock, path = threading.Lock(), f"/{secrets.token_urlsafe(16)}/"
        with socket.create_server(address) as listening:  # Werkzeug would exit if it were taken
            app, number = self._app(path), listening.fileno()
            self._server = make_server(*address, app, True, request_handler=Quiet, fd=number)
            self.url = f"http://{HOST}:{listening.getsockname()[1]}{path}"

    def serve(self) -> None:
        """Answer the browser, on this thread."""
        try:
            self._server.serve_forever()
        finally:
            with self._lock:
                self._session.close()

    def close(self) -> None:
        """From another thread, make `serve()` return."""
        self._server.shutdown()

    def _app(self, path: str) -> "Flask":
        from flask import Flask, abort, request

        app = Flask(__name__, static_folder=None)
        app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES)

        @app.get(path)
        def page() -> str:
            with self._lock:
                return page_of(self._session.as_data())

        @app.post(path)
        def move() -> Any:
            if request.origin not in (None, request.host_url.rstrip("/")):
                abort(HTTPStatus.FORBIDDEN)
            try:
                asked = validated(Request, request.get_json(), "request")
                with self._lock:
                    return self._answer(asked)
            except (ValueError, OSError) as error:
                if isinstance(error, ValueError) and not is_refusal(error):
                    raise  # for Flask to log with its traceback
                return {"error": str(error)}, HTTPStatus.BAD_REQUEST

        @app.after_request
        def guard(response: Any) -> Any:
            response.headers.update(HEADERS)
            return response

        return app

    def _answer(self, asked: Request) -> dict[str, Any]:
        """A page that is out of date, as in a second tab, moves nothing and is told to reload."""
        session = self._session
        if asked.version != session.version:
            return {"reload": True}
        if asked.do == "play_again":
            session.play_again()
            return {"reload": True}
        if asked.do == "play":
            session.play(asked.action)
        else:
            session.take_back()
        return session.as_data(asked.frames)


def _usual_opponent(rules: Rules[Any]) -> str:
    return next((name for name, bot in bots_for(rules.name).items() if bot.propose), "random")
