"""What the providers that drive an agent's own CLI share."""
