"""What the viewer's tests share."""

import base64
import gzip
import json
import re
import threading
from contextlib import contextmanager

from catan_diplo_baselines import arena
from catan_diplo_env.viewer import Server, read_replays

MARKUP = '</script><img src=x onerror="document.title=1"><b>bold</b>&amp;'
TABLES = {  # agents with much to say, and options that let them
    "catan": (
        [
            "planner+emotions+embargo(at_vp=3)",
            "planner+tft+block",
            "planner+force_accept",
            "greedy",
        ],
        {"compliance": "choice"},
    ),
    "diplomacy": (["caeneus+emotions+stance", "caeneus+tft"], {"last_year": 1905}),
    "realm": (["steward+emotions+stance", "steward+emotions+tft"], {"lands": 4, "turns": 24}),
    "skirmish": (["obedient+dett(irritable_share=0.5)", "obedient+dett"], {"ticks": 40}),
}


def recorded(game, path, games=1):
    agents, options = TABLES[game]
    arena.play(game, agents, games, 1, options, record=path)
    return list(read_replays(path))


def data_of(page):
    packed = re.search(r'<script id="data"[^>]*>([^<]*)<', page)[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def log_of(data, view=0):
    return [line for frame in data["frames"] for line in frame["views"][view]["log"]]


def saved_with_messages():
    from catan_diplo_env import diplomacy_v0

    saved = diplomacy_v0.saved_game([{"FRANCE": ["A PAR - BUR"], "GERMANY": ["A MUN - BUR"]}, {}])
    saved["id"] = MARKUP
    saved["phases"][0]["messages"] = [
        {"sender": "FRANCE", "recipient": "GERMANY", "message": MARKUP},
        {"sender": "ITALY", "recipient": "GLOBAL", "message": "Peace à tous"},
    ]
    return saved


@contextmanager
def serving(*arguments, **options):
    server = Server(*arguments, **options)
    thread = threading.Thread(target=server.serve)
    thread.start()
    try:
        yield server
    finally:
        server.close()
        thread.join()
