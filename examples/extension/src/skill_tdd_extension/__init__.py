"""A provider and a check for skill-tdd. pyproject.toml declares them."""
