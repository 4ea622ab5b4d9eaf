"""Scenes for social modifiers, with one script for both games.

A hero with the modifiers meets two rivals, A and B, whom the test plays. Every round starts from
the same position, and only the modifiers' minds are carried over. The hero moves before it has seen
the round's moves of A and B.
"""

import functools
from collections import Counter
from itertools import count, islice

from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.agents import Modifier
from catan_diplo_env.core.bot import Mind
from catan_diplo_env.core.candidates import listed
from catan_diplo_env.core.compiler import has, view
from catan_diplo_env.core.engine.inner_state import _minds
from catan_diplo_env.core.events import Kind
from support.catan.scenes import bound_toward, start, written

COOPERATE, DEFECT, ASK, BETRAY = "cooperate", "defect", "ask for help", "break a promise"
MIRROR = "as B, defect if the hero has just defected against it"
NOBODY = {}


class Stage:
    def __init__(self, modifiers, seed=0, friend=None, allied=(), strong=False):
        """`friend` gives a fourth seat's modifiers. `allied` names who is the hero's ally."""
        self.events, self.urge = [], None
        self.allied, self.strong, self.seed = allied, strong, self.seeds()[seed]
        self._bots = {self.seats["hero"]: f"{self.bot}+{modifiers}+prompter"}
        if friend:
            self._bots[self.seats["friend"]] = f"{self.bot}+{friend}"
        self.env = None

    def round(self, A=COOPERATE, B=COOPERATE, urge=None):
        """Play a round, with the hero urged to "harm" or "help" A. Return its defections."""
        self._before = self.did(Kind.DEFECT)
        Stage.playing, self.events, self.urge = self, [], urge
        opponents = {f"player_{seat}": spec for seat, spec in self._bots.items()}
        earlier, self.env = self.env, self.face.env(opponents=opponents, position=self.position(A))
        self.env.reset(seed=self.seed)
        if earlier:
            for before, now in zip(_modifiers(earlier), _modifiers(self.env), strict=True):
                now[:] = before
                view(Mind, now).events_read = 0
        self.play({self.seats["A"]: A, self.seats["B"]: B})
        return self.did(Kind.DEFECT)

    def did(self, kind):
        """Return how often the hero did something to each seat in the last round."""
        names, deeds = {seat: name for name, seat in self.seats.items()}, Counter()
        for event in self.events:
            if event.kind == kind and event.actor == self.seats["hero"]:
                deeds[names[event.target]] += int(event.amount) if kind == Kind.DEFECT else 1
        return dict(deeds)

    def provoked(self, name):
        """Say whether the hero's last move, as far as the others know, defected against a seat."""
        return name in (self.did(Kind.DEFECT) if self.in_turns else self._before)

    def feels(self, label, toward=None, who="hero"):
        values = self.env.inner_state()[label][self.seats[who]]
        return float(values if toward is None else values[self.seats[toward]])

    def mind(self, record):
        """Return the mind of the hero's first modifier, to be changed before the next round."""
        return view(record, next(_modifiers(self.env)))

    def act(self, *actions):
        for action in actions:
            self.env.step(action)

    def can(self, action):
        return self.env.last()[0]["action_mask"][action]

    @property
    def seat(self):
        return int(self.env.agent_selection.removeprefix("player_"))


def _modifiers(env):
    episodes = env._runner
    for part, held, minds in _minds(episodes.engine, episodes.row[None]):
        if isinstance(part.code, Modifier):
            yield minds[0, held[0].argmax()]


def _record(game, seat, event, mind):
    Stage.playing.events.append(event)


def _prompt(game, seat, legal, candidates, mind):
    stage = Stage.playing
    for candidate in listed(candidates) if stage.urge else ():
        if has(candidate.harms if stage.urge == "harm" else candidate.helps, stage.seats["A"]):
            candidate.weight *= 1000


PROMPTER = Modifier("prompter", 1, "", _prompt, notice=_record)


class CatanStage(Stage):
    """Everyone has a knight. The hero's hex is blocked, so it plays its own."""

    face, bot, in_turns = catan_v0, "planner(offers=False)", True
    seats = {"hero": 0, "A": 1, "B": 2, "friend": 3}  # noqa: RUF012
    HEROS_HEX, EMPTY_HEXES = 5, (18, 17)

    @staticmethod
    @functools.cache
    def seeds():
        """Those with no 7 in a round, which would bring another dilemma."""

        def rolls(seed):
            for turn in range(1, 5):
                game = start(written(phase="roll", turn=turn), seed)
                game.apply(catan_v0.Action.ROLL)
                yield game.position()["roll"]

        return list(islice((seed for seed in count() if 7 not in rolls(seed)), 20))

    def position(self, a_move):
        def player(name, **pieces):
            friends = [{"trades": 9}] if name in self.allied else []
            return {"cards": {"knight": 1}, "toward": friends, **pieces}

        hero = {"settlements": [0], "cards": {"knight": 1}, "hand": {"wood": 3}}
        hero["toward"] = [{"trades": 9 * (name in self.allied)} for name in self.seats]
        if self.strong:
            hero["cities"] = [37, 41, 46]
        pledge = bound_toward(0, pledge=9) if a_move == BETRAY else []
        a = player("A", settlements=[8], hand={"brick": 3}, bound=pledge)
        b = player("B", settlements=[2], cities=[10, 31, 34] if self.strong else [])
        return written(hero, a, b, player("friend", settlements=[4]), current=2, robber=6)

    def play(self, moves):
        Action = catan_v0.Action
        self.act(Action.END_TURN)
        while True:
            seat, move = self.seat, moves.pop(self.seat, None) if self.can(Action.KNIGHT) else None
            if move:
                move = DEFECT if move == MIRROR and self.provoked("B") else move
                self._take_turn(move)
                if seat == self.seats["B"]:
                    return
            else:
                dull = (Action.TRADE_WITH + 2, Action.ROLL, Action.REJECT, Action.END_TURN)
                self.act(next(action for action in dull if self.can(action)))

    def _take_turn(self, move):
        Action = catan_v0.Action
        empty = next(hex_ for hex_ in self.EMPTY_HEXES if hex_ != self.env.position()["robber"])
        heros = self.HEROS_HEX if self.env.position()["robber"] != self.HEROS_HEX else 6
        self.act(Action.KNIGHT, Action.ROBBER + (heros if move in (DEFECT, BETRAY) else empty))
        if move == ASK:
            self.act(catan_v0.ACTIONS.index("offer 2 brick for 1 wood"))


class DiplomacyStage(Stage):
    """BUR and ENG are dilemmas with A, BOH and PRU with B, and TYR with both."""

    face, bot, in_turns = diplomacy_v0, "caeneus", False
    seats = {"hero": 3, "A": 2, "B": 0, "friend": 5}  # noqa: RUF012

    @staticmethod
    def seeds():
        return range(20)

    def position(self, a_move):
        units = {
            "GERMANY": ["A MUN", "F NTH", "A BER"],
            "FRANCE": ["A PAR", "F BRE", "A PIE", "A RUH"],
            "AUSTRIA": ["A VIE", "A LVN"],
            "RUSSIA": ["A SEV"],
            "TURKEY": ["A ARM"],
        }
        centres = {
            "GERMANY": ["MUN", "BER", "KIE"],
            "FRANCE": ["PAR"],
            "AUSTRIA": ["VIE", "WAR", "MOS"],
            "RUSSIA": ["SEV"],
        }
        if self.strong:
            units["GERMANY"] += ["A STP", "A NWY", "A SWE", "A FIN", "A DEN", "A EDI"]
            centres["GERMANY"] += ["STP", "NWY", "SWE", "DEN", "EDI", "LVP", "LON"]
            units["AUSTRIA"] += ["A CON", "A BUL", "A GRE", "A SER", "A ALB", "A NAP", "A KIE"]
            centres["AUSTRIA"] += ["CON", "BUL", "GRE", "SER", "NAP", "TUN", "SMY"]
        powers = [diplomacy_v0.POWERS[self.seats[name]] for name in self.allied]
        relations = {power: {"GERMANY": {"stance": "alliance"}} for power in powers}
        relations["GERMANY"] = {power: {"stance": "alliance"} for power in powers}
        return {"units": units, "centers": centres, "relations": relations}

    def play(self, moves):
        Action, place = diplomacy_v0.Action, diplomacy_v0.PLACES.index
        asking = moves[self.seats["A"]] in (ASK, BETRAY)
        marches = {"PAR": "BUR", "VIE": "BOH"}
        while self.env.position()["phase"] == "S1901M":
            seen, move = self.env.last()[0]["observation"], moves.get(self.seat)
            unit = diplomacy_v0.PLACES[
                seen[diplomacy_v0.FIELDS["provinces.at_hand"].index].argmax()
            ]
            move = DEFECT if move == MIRROR and self.provoked("B") else move
            if asking and self.seat == self.seats["A"]:
                asking = False
                self.act(Action.SUPPORT + place("PAR"), Action.TO + place("BUR"), Action.ASK)
            elif self.can(Action.HOLD) and unit in marches and move in (DEFECT, ASK):
                self.act(Action.MOVE + place(marches[unit]))
            else:
                dull = (Action.HOLD, Action.PASS, Action.DECLINE)
                self.act(next(action for action in dull if self.can(action)))
