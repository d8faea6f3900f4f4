"""The kinds of trial: the agent chooses an option, acts, or is offered the skill to load."""
