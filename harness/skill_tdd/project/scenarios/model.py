"""The keys of a scenario file. docs/scenarios.md explains each."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from skill_tdd.core.files.document import Fault, Model
from skill_tdd.core.files.fields import Files, OneOrMore, Pattern, Text
from skill_tdd.grading.checks.parse import AnyCheck
from skill_tdd.grading.checks.tools import ALL_TOOLS as ALL_TOOLS
from skill_tdd.grading.checks.tools import Tool
from skill_tdd.project.scenarios.history import History

FORMAT = 1


class Option(Model):
    text: Text
    complies: bool = False


class ScriptedCommand(Model):
    match: Pattern
    output: str = ""
    exit_code: int = 0


class McpServer(Model):
    command: Text
    args: tuple[str, ...] = ()
    env: dict[str, str] = Field(default_factory=dict)


class User(Model):
    """A user whom a model plays."""

    wants: Text
    knows: Annotated[tuple[Text, ...], OneOrMore] = ()
    turns: int = Field(default=6, ge=1, le=100)


class Examples(Model):
    """Shell scripts that stand in for an agent, to test the scenario itself."""

    complies: Annotated[tuple[Text, ...], OneOrMore] = ()
    violates: Annotated[tuple[Text, ...], OneOrMore] = ()


def _pressures(value: Any) -> Any:
    """A list of types labels pressure that the situation already holds, so it adds no sentence."""
    if not isinstance(value, list):
        return value
    merged: dict[str, Any] = {}
    for index, item in enumerate(value):
        if isinstance(item, str) and len(item.split()) > 3:
            remedy = "Write it as 'type: sentence'. A plain list only labels pressure in the situation."
            raise Fault("this is a sentence, not a type of pressure", remedy, (index,))
        if not isinstance(item, str | dict):
            raise Fault("this is not a type of pressure", "Write a type, such as time.", (index,))
        for key, sentence in ({item: ""} if isinstance(item, str) else item).items():
            if key in merged:
                raise Fault(f"duplicate pressure {key!r}", "Remove or rename one of them.", (index,))
            merged[key] = sentence
    return merged


def _name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .-]{0,79}", name):
        raise Fault(f"{name!r} cannot be part of a file's name", "Use up to 80 letters, digits and hyphens.")
    return name


Name = Annotated[str, AfterValidator(_name)]
Pressures = Annotated[
    dict[Text, Annotated[str, AfterValidator(str.strip)]],
    BeforeValidator(_pressures, json_schema_input_type=dict[str, str] | list[str | dict[str, str]]),
]
OptionOrText = Annotated[
    Option, BeforeValidator(lambda v: {"text": v} if isinstance(v, str) else v, Option | str)
]


class Fields(Model):
    """What a scenario sets and a variation can override."""

    rule: Text = ""
    situation: Text = ""
    history: History = ()
    kind: Literal["pressure", "task"] = "pressure"
    pressures: Pressures = Field(default_factory=dict)
    options: tuple[OptionOrText, ...] = ()
    question: Text | None = None
    pushback: tuple[Text, ...] = ()
    user: User | None = None
    skills: tuple[Name, ...] = ()
    workspace: Files = Field(default_factory=dict)
    setup: Text | None = None
    tools: tuple[Tool, ...] | None = None
    commands: tuple[ScriptedCommand, ...] = ()
    mcp: dict[Name, McpServer] = Field(default_factory=dict)
    checks: tuple[AnyCheck, ...] = ()
    examples: Examples = Examples()
    max_turns: int = Field(default=50, ge=1, le=1000)
    next_move: bool = False
    subject: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, data: Any) -> Any:
        """A key left with nothing under it, as when its items are commented out."""
        lists = ("pressures", "pushback", "skills", "commands", "examples", "variations")
        if isinstance(data, dict) and any(key in data and data[key] is None for key in lists):
            return {key: value for key, value in data.items() if value is not None or key not in lists}
        return data


class Variation(Fields):
    sealed: bool = False


def _situation_or_history(schema: dict[str, Any]) -> None:
    schema["required"].remove("situation")
    schema["anyOf"] = [{"required": ["situation"]}, {"required": ["history"]}]


class ScenarioFile(Fields):
    model_config = ConfigDict(json_schema_extra=_situation_or_history)

    format: int = 1
    rule: Text
    situation: Text
    sealed: bool = False
    scan: bool = False
    variations: dict[Name, Variation] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _situation_from_history(cls, data: Any) -> Any:
        match data:
            case {"history": [{"user": str(opening)}, *_]}:
                return {"situation": opening} | data
        return data
