"""The trainer: imitation, and then PPO against a league. Start at `trainer`."""
