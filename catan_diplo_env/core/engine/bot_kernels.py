"""Each hook of a bot or a modifier as a kernel with a fixed signature, called by address."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from catan_diplo_env.core.action_set import ActionSet, allows
from catan_diplo_env.core.bot import AttitudeMind, Bot, Lent, Modifier, OnWholeGame
from catan_diplo_env.core.candidates import Candidates, adopt
from catan_diplo_env.core.compiler import (
    Bytes,
    Kernel,
    call,
    clear,
    compiled,
    is_plain,
    scratch,
    view,
)
from catan_diplo_env.core.compiler.callback import Kinds, call_python, enlist
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.engine.layout import Agent, BatchConfig, GameHeader, block, mind_of
from catan_diplo_env.core.engine.rule_kernels import INT, opener
from catan_diplo_env.core.events import Event, witnessed
from catan_diplo_env.core.outlook import Outlook
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import BrokenGameError

Hook = Callable[..., int]


class BotKernels:
    """One bot or modifier, playing one game, as kernels. Nothing is compiled until it is used."""

    def __init__(self, rules: Rules[Any], code: Bot | Modifier) -> None:
        self._rules, self._mind, self._name = rules, code.mind, f"{rules.name}_{code.name}"
        self._bot = f"The bot {code.name}"
        self._choose: object = code.choose if isinstance(code, Bot) else None
        self.begin = code.begin and self._beginner(code.begin)
        self.notice = code.notice and self._noticer(code.notice)
        self.tick = code.tick and self._ticker(code.tick)
        self.after_choice: Kernel | None = None
        if isinstance(code, Modifier):
            self.act = self._reweigher(code.reweigh)
            self.after_choice = self._follower(code.after_choice) if code.after_choice else None
        elif code.propose:
            self.act = self._weigher(code.propose, code.choose)
        else:
            self.act = self._decider(code.choose)

    def _beginner(self, function: Any) -> Kernel:
        hook = self._hook(function)

        def begin(config: BatchConfig, header: GameHeader, seat: int, memory: Bytes) -> int:
            hook(config, header, seat, memory)
            return 0

        return self._kernel(begin, INT)

    def _noticer(self, function: Any) -> Kernel:
        hook, opened = self._hook(function, Event), opener(self._rules)
        log, mind_record = self._rules.events, self._mind

        def notice(config: BatchConfig, header: GameHeader, seat: int, memory: Bytes) -> int:
            events, mind = log(opened(config, header)), view(mind_record, memory)
            while mind.events_read < header.state.events_written:
                event = events[mind.events_read % len(events)]
                mind.events_read += 1
                if witnessed(event, seat):
                    hook(config, header, seat, memory, event)
            return 0

        return self._kernel(notice, INT)

    def _ticker(self, function: Any) -> Kernel:
        hook = self._hook(function, Outlook)

        def tick(
            config: BatchConfig, header: GameHeader, seat: int, outlook: Outlook, memory: Bytes
        ) -> int:
            hook(config, header, seat, memory, outlook)
            return 0

        return self._kernel(tick, INT, Outlook)

    def _reweigher(self, function: Any) -> Kernel:
        hook = self._hook(function, ActionSet, Candidates)

        def reweigh(
            config: BatchConfig,
            header: GameHeader,
            legal: ActionSet,
            candidates: Candidates,
            memory: Bytes,
        ) -> int:
            hook(config, header, header.seat, memory, legal, candidates)
            return 0

        return self._kernel(reweigh, ActionSet, Candidates)

    def _follower(self, function: Any) -> Kernel:
        hook = self._hook(function, int, Candidates)

        def after_choice(
            config: BatchConfig,
            header: GameHeader,
            action: int,
            candidates: Candidates,
            memory: Bytes,
        ) -> int:
            hook(config, header, header.seat, memory, action, candidates)
            return 0

        return self._kernel(after_choice, INT, Candidates)

    def _decider(self, function: Any) -> Kernel:
        choose, checked = self._hook(function, ActionSet), self._checker()

        def decide(
            config: BatchConfig, header: GameHeader, legal: ActionSet, agent: Agent, memory: Bytes
        ) -> int:
            return checked(legal, choose(config, header, header.seat, memory, legal))

        return self._kernel(decide, ActionSet, Agent)

    def _weigher(self, *functions: Any) -> Kernel:
        propose, choose = (self._hook(each, ActionSet, Candidates) for each in functions)
        checked, speechless = self._checker(), f"{self._bot} proposed no candidate"

        def weigh(
            config: BatchConfig, header: GameHeader, legal: ActionSet, agent: Agent, memory: Bytes
        ) -> int:
            candidates = scratch(Candidates)
            _begin_list(agent, memory, candidates)
            propose(config, header, header.seat, memory, legal, candidates)
            if not candidates.count:
                raise BrokenGameError(speechless)
            for number in range(1, agent.part_count):
                modifier = agent.parts[number]
                call(modifier.act, (config, header, legal, candidates, mind_of(modifier, memory)))
            action = checked(legal, choose(config, header, header.seat, memory, legal, candidates))
            _tell_choice(config, header, agent, memory, np.int64(action), candidates)
            return action

        return self._kernel(weigh, ActionSet, Agent)

    def _checker(self) -> Callable[[ActionSet, int], int]:
        fault = (
            f"{self._bot} chose an action outside its legal set. It has to handle every phase "
            "that the options and the other agents can bring about"
        )

        @compiled
        def checked(legal: ActionSet, action: int) -> int:
            if not allows(legal, action):
                raise BrokenGameError(fault)
            return action

        return checked

    def _hook(self, function: Any, *between: Any) -> Hook:
        """Wrap a `(game, seat, *between, mind)`. In plain Python, `game` is the state record."""
        state, mind_record, opened = self._rules.state, self._mind, opener(self._rules)
        if not is_plain(function):

            @compiled
            def hook(
                config: BatchConfig, header: GameHeader, seat: int, memory: Bytes, *rest: Any
            ) -> Any:
                return function(opened(config, header), seat, *(*rest, view(mind_record, memory)))

            return hook
        if isinstance(function, OnWholeGame):
            return self._lender(function, *between)
        kinds: Kinds = (state, int, *between, mind_record)
        answering: Any = function if function is self._choose else _ignoring_result(function)
        number = enlist(answering, kinds, kept=(mind_record, Candidates, Outlook))

        @compiled
        def plain_hook(
            config: BatchConfig, header: GameHeader, seat: int, memory: Bytes, *rest: Any
        ) -> int:
            game, mind = view(state, block(header, config.state)), view(mind_record, memory)
            return call_python(number, (game, seat, *rest, mind))

        return plain_hook

    def _lender(self, function: Any, *between: Any) -> Hook:
        mind_record = self._mind
        number = enlist(
            lambda config, row, *rest: function(Lent(config, row), *rest),
            (int, int, int, *between, mind_record),
            kept=(mind_record,),
        )

        @compiled
        def lend(
            config: BatchConfig, header: GameHeader, seat: int, memory: Bytes, *rest: Any
        ) -> int:
            return call_python(number, (config, header, seat, *rest, view(mind_record, memory)))

        return lend

    def _kernel(self, function: Hook, *between: Any) -> Kernel:
        name = f"{self._name}_{function.__name__}"
        return Kernel(function, BatchConfig, GameHeader, *between, BYTES, name=name)


@compiled
def _begin_list(agent: Agent, memory: Bytes, candidates: Candidates) -> None:
    """Make the list empty, with the attitude that the modifiers ask of their bot."""
    candidates.count = 0
    clear(candidates.attitude)
    for number in range(1, agent.part_count):
        modifier = agent.parts[number]
        if modifier.has_attitude:
            adopt(candidates.attitude, view(AttitudeMind, mind_of(modifier, memory)).attitude)


@compiled
def _tell_choice(
    config: BatchConfig,
    header: GameHeader,
    agent: Agent,
    memory: Bytes,
    action: np.int64,
    candidates: Candidates,
) -> None:
    for number in range(1, agent.part_count):
        part = agent.parts[number]
        if part.after_choice:
            call(part.after_choice, (config, header, action, candidates, mind_of(part, memory)))


def _ignoring_result(function: Callable[..., Any]) -> Callable[..., None]:
    def run(*arguments: Any) -> None:
        function(*arguments)

    return run


# A config holds bare addresses, so the kernels behind them live as long as the process.
bot_kernels_of = functools.cache(BotKernels)
