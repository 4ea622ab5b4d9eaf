"""What seats do to each other in the slow reference: moving cards, and the record of conduct."""

from collections import Counter


def holds(player, counts):
    return all(held >= count for held, count in zip(player["hand"], counts, strict=True))


def transfer(source, target, counts):
    for kind, count in enumerate(counts):
        assert source[kind] >= count, f"{source} lacks {counts}"
        source[kind] -= count
        target[kind] += count


def tally(player, other, deed):
    player["toward"][other][deed] = min(127, player["toward"][other][deed] + 1)


def opponents(position):
    """Return the current player's opponents in the order of play."""
    seats = len(position["players"])
    return [(position["current"] + steps) % seats for steps in range(1, seats)]


class Log:
    """The social events of the latest move, and a count of the rare cases met so far."""

    def __init__(self, players, cases=None):
        self.players, self.events = players, []
        self.cases = Counter() if cases is None else cases

    def tell(self, kind, cause, actor, target, amount=1):
        self.events.append((kind, cause, actor, target, amount))

    def attack(self, cause, actor, target, amount=1):
        self.tell("attack", cause, actor, target, amount)
        tally(self.players[actor], target, "attacks")
        tally(self.players[actor], target, "streak")
        self.players[target]["toward"][actor]["streak"] = 0
