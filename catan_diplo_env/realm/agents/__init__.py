"""The agent architecture: minds, events, whiteboards, and the birth and death of agents."""
