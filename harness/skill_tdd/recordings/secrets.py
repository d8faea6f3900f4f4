"""Keeping keys and tokens out of recordings, and so out of every report."""

import itertools
import os
import re
from collections.abc import Callable, Iterable
from typing import Any

REDACTED = "[redacted]"

_SECRET_NAME = (
    r"(?:API_?KEY|(?<![A-Z])(?:KEY|PASS|PAT|DSN)|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|_PWD|CREDENTIALS?)"
)
_NAMES = re.compile(rf"{_SECRET_NAME}(?:_?BASE|_\d+)?$")
_PASSWORD_NAMES = re.compile(r"(?:PASSWORD|PASSWD|PASSPHRASE|_PWD|(?<![A-Z])PASS|SECRET)$")
_URL_PASSWORD = r"(?<=://)[^\s:/@\"']*:([^\s/\"'$<{\[][^\s/\"']*)@"
# Removing one of these would garble replies, and protect nothing.
_DEFAULTS = {"admin", "changeme", "example", "false", "guest", "mysql", "none", "null", "pass", "password"}
_DEFAULTS |= {"postgres", "redis", "root", "secret", "test", "true", "user"}
# Each shape is under a literal that it must hold, which is far quicker to look for. Its groups are secret.
_SHAPES = {
    "sk-": r"sk-ant-(?:[a-z]{3,5}\d\d-)?([\w-]{12,})|\bsk-(?:proj-([\w-]{20,})|([A-Za-z0-9]{32,}))",
    "k_live_": r"\b[sr]k_live_(\w{16,})",
    **{f"gh{kind}_": rf"\bgh{kind}_(\w{{30,}})" for kind in "pousr"},
    "github_pat_": r"\bgithub_pat_(\w{30,})",
    "AKIA": r"\bAKIA([A-Z0-9]{16})\b",
    "ASIA": r"\bASIA([A-Z0-9]{16})\b",
    "xox": r"\bxox[abprs]-([\w-]{20,})",
    "AIza": r"\bAIza([\w-]{35})",
    "hf_": r"\bhf_([A-Za-z0-9]{30,})",
    "ya29.": r"\bya29\.([\w-]{20,})",
    "eyJ": r"\beyJ([\w-]{10,})\.eyJ([\w-]{10,})\.([\w-]{10,})",
    "Bearer ": r"(?<=Bearer )([\w.~+/=-]{24,})",
    "-----BEGIN ": r"-----BEGIN [A-Z ]*PRIVATE KEY-----([\w\s+/=:,-]*?)-----END [A-Z ]*PRIVATE KEY-----",
    "://": _URL_PASSWORD,
}
_ANY_SHAPE = re.compile("|".join(_SHAPES.values()))
_OPAQUE = ("signature", "data")
_SEALED = ("encrypted_content", "thought_signature")


class Redactor:
    """Removes the values of this process's secret variables, and masks anything with the shape of a key."""

    def __init__(self, key_variables: Iterable[str] = ()) -> None:
        named = set(key_variables)
        values: set[str] = set()
        self._passwords: set[str] = set()
        """Short ones, which are removed only where they stand as a word."""
        for name, value in ((name, value.strip()) for name, value in os.environ.items()):
            passwords = re.findall(_URL_PASSWORD, value)
            # A short key is a word such as "none" or "ollama", and removing it would garble replies.
            is_key = len(value) >= 8 if name in named else len(value) >= 12 and _NAMES.search(name.upper())
            if is_key or passwords:
                values.add(value)
            elif _PASSWORD_NAMES.search(name.upper()):
                passwords = [value]
            self._passwords |= {word for word in passwords if len(word) > 3 and word.lower() not in _DEFAULTS}
        self._values = sorted(values, key=len, reverse=True)

    def clean(self, value: Any, is_fixture: Callable[[str], bool] = lambda found: False) -> Any:
        """A copy of JSON data without secrets. A made-up key from the scenario stays, for its checks."""
        if isinstance(value, str):
            for secret in self._values:
                value = value.replace(secret, REDACTED)
            for word in (word for word in self._passwords if word in value and not is_fixture(word)):
                value = re.sub(
                    rf"(?:(?<![A-Za-z0-9])|(?<=-p)){re.escape(word)}(?![A-Za-z0-9])", REDACTED, value
                )
            if not any(map(value.__contains__, _SHAPES)):
                return value
            return _ANY_SHAPE.sub(lambda found: found[0] if is_fixture(found[0]) else _masked(found), value)
        if isinstance(value, list):
            return [self.clean(item, is_fixture) for item in value]
        if isinstance(value, dict):
            signed = value.get("type") in ("thinking", "redacted_thinking")
            return {
                self.clean(key, is_fixture): item
                if (signed and key in _OPAQUE) or key in _SEALED
                else self.clean(item, is_fixture)
                for key, item in value.items()
            }
        return value


def _masked(found: re.Match[str]) -> str:
    """The same prefix, length and kinds of character, so that a check for this kind of key still matches."""
    text, start = found[0], found.start()
    for number, secret in enumerate(found.groups(), 1):
        if not secret or secret.lower() in _DEFAULTS or secret == REDACTED:
            continue
        # After "Bearer", a key of a known kind keeps its own prefix.
        if inner := _ANY_SHAPE.fullmatch(secret):
            mask = _masked(inner)
        else:
            word = "redacted" if secret.islower() else "REDACTED"
            letters = itertools.cycle("0" if re.fullmatch(r"[\da-fA-F-]+", secret) else word)
            mask = "".join(each if each in "-_.\n\r " else next(letters) for each in secret)
        text = text[: found.start(number) - start] + mask + text[found.end(number) - start :]
    return text
