"""The payoffs of the prisoner's dilemma (Axelrod, 1984), by which games score their own."""

from catan_diplo_env.core.compiler import Named


class Payoff(Named):
    """What one party gets."""

    SUCKER = 0  # for cooperating against a defector, or for a defection that is beaten
    PUNISHMENT = 1  # for a defection that is met by another
    REWARD = 3  # for cooperating when all do
    TEMPTATION = 5  # for a defection that wins
