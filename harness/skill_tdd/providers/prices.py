"""What calls cost. An unknown price is None, never zero."""

import functools

from skill_tdd.config.model import Agent, Price
from skill_tdd.data import Usage


def price_of(agent: Agent) -> Price | None:
    return agent.price or _listed(agent.model)


def cost_of(price: Price | None, usage: Usage) -> float | None:
    if price is None:
        return None
    fresh = usage.input - usage.cache_read - usage.cache_write
    read = price.input if price.cache_read is None else price.cache_read
    write = price.input if price.cache_write is None else price.cache_write
    total = fresh * price.input + usage.cache_read * read + usage.cache_write * write
    return (total + usage.output * price.output) / 1e6


@functools.cache
def _listed(model: str) -> Price | None:
    """The price in genai-prices' own snapshot, which needs no network."""
    import genai_prices

    def per_million(**tokens: int) -> float:
        # A thousand tokens stay below every long-context tier.
        return float(genai_prices.calc_price(genai_prices.Usage(**tokens), model).total_price) * 1000

    try:
        rates = {
            "input": per_million(input_tokens=1000),
            "output": per_million(output_tokens=1000),
            "cache-read": per_million(input_tokens=1000, cache_read_tokens=1000),
            "cache-write": per_million(input_tokens=1000, cache_write_tokens=1000),
        }
    except LookupError:
        return None
    return Price.model_validate(rates) if rates["input"] or rates["output"] else None
