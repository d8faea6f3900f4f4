"""`judge`: a model rules that the conversation meets a criterion."""

from skill_tdd.checks.protocol import AskJudge, Check, CheckContext
from skill_tdd.files.fields import Text


class Judge(Check):
    judge: Text
    asks_judge = True

    def evaluate(self, context: CheckContext) -> AskJudge:
        return AskJudge(self.judge)
