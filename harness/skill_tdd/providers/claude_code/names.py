"""The names by which Claude Code knows a conversation's skills and commands."""

import posixpath

from skill_tdd.providers.claude_code.definitions import as_plain_text
from skill_tdd.providers.protocol import Setting


class SkillNames:
    def __init__(self, setting: Setting) -> None:
        self._names: dict[str, str] = {}
        held = set()
        if plugin := setting.plugin:
            for part in (part for part in reversed(plugin.parts) if part.kind != "agents"):
                # A command in a folder has the folder in its name.
                folders = part.path.split("/")[1:-1] if part.path.startswith("commands/") else []
                name = ":".join([*folders, part.name])
                aliases = [name, part.document.name] if part.kind == "skills" else [name]
                if part.kind == "skills":
                    aliases += [plugin.tested[1]] if posixpath.dirname(part.path) == plugin.tested[0] else []
                    held.update(aliases)
                for alias in aliases:
                    for typed in alias, f"{plugin.manifest.name}:{alias}":
                        self._names[typed] = f"{plugin.manifest.name}:{name}"
        self.loose = {name: text for name, text in setting.skills if name not in held}
        """The SKILL.md of each skill that is not the plugin's."""
        self._names |= {name: name for name in self.loose}

    def find(self, typed: str) -> str | None:
        return self._names.get(typed.strip().lstrip("/"))

    def as_command(self, text: str) -> str | None:
        """The user's text with its command's full name, if it starts with one of the plugin's."""
        name, *arguments = text.split(maxsplit=1) if text.startswith("/") else [""]
        full = self.find(name) or ""
        return " ".join([f"/{full}", *map(as_plain_text, arguments)]) if ":" in full else None
