"""Ways to reach a model: one folder a provider. `skill_tdd.registry` lists them."""
