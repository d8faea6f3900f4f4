"""What an agent is told of its subagents and its to-do list. These words belong to wording 2."""

GENERAL = "general-purpose"
GENERAL_DESCRIPTION = "For any task that no other agent fits."
GENERAL_PROMPT = (
    "Another agent has given you one task. Do it, and end with a short report: your last message is all "
    "that it will see."
)
LISTING = "The agents:\n{listing}"

UNKNOWN = "There is no agent named {name!r}. The agents are: {names}."
NO_TASK = "The prompt is empty."
NOT_ALLOWED = "This agent may not make this call. Its tools are: {tools}."
NO_REPORT = "(The agent made no report.)"
STOPPED = "The agent was stopped before it had finished ({stop})."
TODOS_SAVED = "The to-do list is updated."
NO_QUESTION = "AskUserQuestion needs 'questions', each with a 'question'."
