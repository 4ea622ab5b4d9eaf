"""The trainer: imitation by DAgger, and then PPO against a league.

Read it in this order:

- `trainer`: one update, from collecting a rollout to the gradient steps.
- `collector`, `actors`, `env_group`, `rollout`: playing the games, and the buffer that they fill.
- `advantages`: generalised advantage estimation (GAE).
- `lookahead`: advantages from simulating several actions with common random numbers.
- `losses`: every term of every loss.
- `gradient_step`: the backward pass, gradient clipping and the optimiser's step.
- `muon`: the optimiser of the hidden layers.
- `prediction`: the auxiliary task of predicting the opponents.
- `league`, `population`, `snapshots`: the opponents, with prioritised and fictitious self-play.
- `recorded`: recorded games, for behaviour cloning.
"""
