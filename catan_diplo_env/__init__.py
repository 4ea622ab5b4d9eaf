"""PettingZoo and Gymnasium environments for games of trade and trust.

Each game has a module such as `catan_v0`. Importing this package registers them all with
Gymnasium and PettingZoo, and compiles nothing.
"""

from catan_diplo_env.games import register_games

register_games()
