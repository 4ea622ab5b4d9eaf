"""`search`: a double oracle with regret matching, on the adjudicator and a learned value network.

bot, mind                     the agent, and what it remembers
double_oracle, subgame        the search of a movement phase, and what it works on
best_response, edits, menu    local search for a better set of orders
predictors                    the opponent model: what each power is likely to order
press, adjustments            messages and answers; retreats, builds and removals
evaluator, board              the position after some orders, and its value
features, network             the value network
self_play                     the games from which the network learns, by TD(lambda)
"""
