"""`search`: determinization, best-first search of its own turn, and a learned value network.

bot, decision                 the agent, and the average over determinizations
best_first                    the search of a turn
opening, robber, trades       the other decisions
evaluator, features, network  the value of a position
self_play                     the games from which the network learns, by TD(lambda)
"""
