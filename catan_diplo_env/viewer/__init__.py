"""Watching recorded games, and playing against any agent, in a browser."""

from catan_diplo_env.interfaces.replay import Replay, read_replays
from catan_diplo_env.viewer.opening import count_games, replay_page
from catan_diplo_env.viewer.server import Server

__all__ = ["Replay", "Server", "count_games", "read_replays", "replay_page"]
