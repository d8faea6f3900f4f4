"""A simple command's words, as far as they are known before the shell expands them."""

import re
import shlex
from dataclasses import dataclass
from typing import TYPE_CHECKING

from skill_tdd.deeds.shell import SUBSTITUTIONS, SimpleCommand, outermost

if TYPE_CHECKING:
    from tree_sitter import Node

_EXPANSIONS = SUBSTITUTIONS | {"expansion", "simple_expansion", "arithmetic_expansion", "brace_expression"}
_WRITING = {">", ">>", ">|", "&>", "&>>"}


@dataclass(frozen=True)
class Words:
    arguments: tuple[str, ...]
    """The program and its arguments, without quotes, assignments or redirections."""
    written: tuple[str, ...]
    """The files that its output is redirected to."""
    expanded: frozenset[str]
    """The words that hold a variable, a substitution or a glob, and so stand for something else."""


def words_of(command: SimpleCommand) -> Words:
    first = command.nodes[0]
    arguments = first.children_by_field_name("name") + first.children_by_field_name("argument")
    if first.type != "command":
        arguments = []
    written = []
    for redirection in outermost(command.nodes, SUBSTITUTIONS | {"file_redirect"}):
        # In `echo > a b`, the grammar takes b for a second destination.
        destinations = redirection.children_by_field_name("destination")
        arguments += destinations[1:]
        if any(child.type in _WRITING for child in redirection.children):
            written += destinations[:1]
    plain = [_unquoted(node) for node in arguments]
    if plain[:1] == ["time"]:
        plain = plain[2:] if plain[1:2] == ["-p"] else plain[1:]
    expanded = frozenset(_unquoted(node) for node in arguments + written if _expands(node))
    return Words(tuple(plain), tuple(map(_unquoted, written)), expanded)


def assignments_length(command: SimpleCommand) -> int:
    """How many characters of the line come before the program's name, as `X=1 ` does."""
    first = command.nodes[0]
    name = first.child_by_field_name("name") if first.type == "command" else None
    return len((first.text or b"")[: name.start_byte - first.start_byte].decode()) if name else 0


def _unquoted(node: "Node") -> str:
    text = (node.text or b"").decode()
    try:
        words = shlex.split(text)
    except ValueError:
        return text
    return words[0] if len(words) == 1 else text


def _expands(node: "Node") -> bool:
    return any(
        part.type != "word" or re.search(rb"[*?\[{]", part.text or b"")
        for part in outermost([node], _EXPANSIONS | {"word"})
    )
