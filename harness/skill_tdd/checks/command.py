"""`command`: a shell line exits 0 on the agent's files."""

from skill_tdd.checks.protocol import Check, CheckContext, CheckCrashed, Miss
from skill_tdd.files.fields import Text
from skill_tdd.text import one_line


class Command(Check):
    command: Text

    def commands(self) -> tuple[str, ...]:
        return (self.command,)

    def evaluate(self, context: CheckContext) -> Miss | None:
        snapshots = context.transcript.snapshots
        ran = snapshots[-1].commands.get(self.command) if snapshots else None
        if ran is None:  # Kept evidence can be older than the check.
            raise CheckCrashed(f"the recording holds no result of `{self.command}`")
        message = f"`{self.command}` exited with {ran.exit_code}: {one_line(ran.output[-300:])}"
        return Miss(message.rstrip(": ")) if ran.exit_code else None
