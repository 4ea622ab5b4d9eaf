"""How fastcatan's AlphaBeta bots are run. Needs fastcatan's environment."""

import fastcatan
import numpy as np

PRUNE = False  # fastcatan's default: every legal action is searched
FIRST_PLAYER_TRADE = fastcatan.action.TRADE_ADD_GIVE_BASE

_actions = np.arange(fastcatan.MASK_WORDS * np.iinfo(np.uint64).bits)
BANNED = np.packbits(_actions >= FIRST_PLAYER_TRADE, bitorder="little").view(np.uint64)
