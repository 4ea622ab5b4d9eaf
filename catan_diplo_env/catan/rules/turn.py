"""The entry to the rules: who acts, which actions are legal, and applying one."""

from catan_diplo_env.catan.actions import KIND, Action
from catan_diplo_env.catan.constants import COST, DIE_FACES, ROBBER_ROLL, Item
from catan_diplo_env.catan.rules import building, development, opening, robber
from catan_diplo_env.catan.rules.hands import pay
from catan_diplo_env.catan.rules.production import produce
from catan_diplo_env.catan.rules.refusals import (
    Why,
)
from catan_diplo_env.catan.state import Catan, Phase, seat_after, total_points
from catan_diplo_env.catan.trade import bank, negotiation, persuasion, proposals, restrictions
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allow, allow_each
from catan_diplo_env.core.compiler import bit, clear, compiled, local, lowest
from catan_diplo_env.core.state import NOBODY, Status


@compiled
def acting(game: Catan, first: int) -> int:
    """Return the lowest seat from `first` up that has a decision to make."""
    seats = (game.waiting if game.waiting else bit(game.current)) & -bit(first)
    return lowest(seats) if seats else NOBODY


@compiled
def legal(game: Catan, seat: int, actions: ActionSet) -> None:
    """Add an acting seat's legal actions to the set."""
    allow_actions(game, seat, actions, None)


@compiled
def allow_actions(game: Catan, seat: int, actions: ActionSet, why: Why) -> None:
    """As `legal`. Given an `Explanation`, also note in it why its action is not among them."""
    player, phase = game.players[seat], game.phase
    if phase == Phase.MAIN:
        allow(actions, Action.END_TURN)
        building.allow_purchases(game, player, actions, why)
        bank.allow_exchanges(game, player, actions, why)
    elif phase == Phase.ROLL:
        allow(actions, Action.ROLL)
    elif phase == Phase.DISCARD:
        robber.allow_discards(player, actions, why)
    elif phase == Phase.ROBBER:
        robber.allow_moves(game, actions, why)
    elif phase == Phase.STEAL:
        robber.allow_thefts(game, actions, why)
    elif phase == Phase.ANSWER:
        proposals.allow_answers(game, seat, actions, why)
    elif phase == Phase.CHOOSE:
        proposals.allow_partners(game, actions, why)
    elif phase == Phase.DRAFT:
        allow(actions, Action.WITHDRAW)
    elif phase == Phase.ROAD_BUILDING:
        building.allow_roads(game, building.road_starts(game, player, why), actions, why)
    elif phase == Phase.OPENING_SETTLEMENT:
        allow_each(actions, Action.SETTLEMENT, building.spaced_corners(game, why))
    elif phase == Phase.OPENING_ROAD:
        building.allow_roads(game, opening.roadless_settlement(game), actions, why)
    else:
        persuasion.allow_votes(game, seat, actions, why)
    if phase in (Phase.MAIN, Phase.ROLL):
        development.allow_cards(game, player, actions, why)
    if phase in (Phase.MAIN, Phase.DRAFT):
        proposals.allow_offers(game, actions, why)


@compiled
def apply(game: Catan, seat: int, action: int) -> None:
    """Play a legal action."""
    kind = KIND[action]
    choice = action - kind
    if kind == Action.ROLL:
        _roll(game)
    elif kind == Action.END_TURN:
        _end_turn(game)
    elif kind >= Action.OFFER and game.rolled:
        negotiation.negotiate(game, seat, kind, choice)
    elif kind >= Action.PASS:
        persuasion.vote_on_embargo(game, seat, action)
    elif kind == Action.BANK:
        bank.exchange(game, game.players[seat], choice)
    elif kind == Action.DISCARD:
        robber.discard(game, seat, choice)
    elif kind == Action.ROBBER:
        robber.move_robber(game, choice)
    elif kind == Action.STEAL:
        robber.steal(game, seat_after(game, seat, choice + 1))
    elif kind == Action.KNIGHT:
        development.play_knight(game)
    elif kind == Action.ROAD_BUILDING:
        development.play_road_building(game)
    elif kind == Action.YEAR_OF_PLENTY:
        development.play_year_of_plenty(game, choice)
    elif kind == Action.MONOPOLY:
        development.play_monopoly(game, choice)
    else:
        _build(game, seat, kind, choice)
    check_end(game)


@compiled
def _build(game: Catan, seat: int, kind: int, place: int) -> None:
    player = game.players[seat]
    if kind == Action.ROAD:
        building.build_road(game, seat, place)
        if game.phase == Phase.OPENING_ROAD:
            opening.after_road(game)
        elif game.phase == Phase.ROAD_BUILDING:
            development.count_free_road(game)
        else:
            pay(game, player, COST[Item.ROAD])
    elif kind == Action.SETTLEMENT:
        building.build_settlement(game, seat, place)
        if game.phase == Phase.OPENING_SETTLEMENT:
            opening.after_settlement(game, place)
        else:
            pay(game, player, COST[Item.SETTLEMENT])
    elif kind == Action.CITY:
        building.build_city(game, seat, place)
        pay(game, player, COST[Item.CITY])
    else:
        development.draw_card(game, seat)
        pay(game, player, COST[Item.CARD])


@compiled
def _roll(game: Catan) -> None:
    """Each turn has dice of its own, so one seed throws the same whatever the players do."""
    dice = local(rng.Stream)
    rng.begin(dice, rng.branch(game.rng.key, game.turn))
    game.roll = rng.below(dice, DIE_FACES) + rng.below(dice, DIE_FACES) + 2
    game.rolled = True
    if game.roll == ROBBER_ROLL:
        robber.demand_discards(game)
    else:
        produce(game, game.roll)
        game.phase = Phase.MAIN


@compiled
def _end_turn(game: Catan) -> None:
    clear(game.players[game.current].new_cards)
    if game.offers_per_turn:
        for player in game.players:
            clear(player.declined)
    if game.bound:
        restrictions.count_down(game)
    game.turn += 1
    game.current = seat_after(game, game.current, 1)
    game.roll = game.offers_made = 0
    game.rolled = game.card_played = False
    persuasion.begin_turn(game)


@compiled
def check_end(game: Catan) -> None:
    """End the game if it is won, which a player can do only on their own turn, or out of turns."""
    if total_points(game.players[game.current]) >= game.points_to_win:
        game.status = Status.TERMINATED
    elif game.turn >= game.turn_limit:
        game.status = Status.TRUNCATED
