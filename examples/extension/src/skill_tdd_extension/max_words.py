"""`max-words: N`: the agent's last answer is no longer than this."""

from skill_tdd import Check, CheckContext, Miss


class MaxWords(Check):
    max_words: int

    def evaluate(self, context: CheckContext) -> Miss | None:
        words = len(context.answer.split())
        if words > self.max_words:
            return Miss(f"the answer has {words} words, and the limit is {self.max_words}")
        return None
