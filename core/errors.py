"""Failures that a user can mend. Their messages are shown as they are, without a traceback."""

from collections.abc import Sequence


class PasserbyError(Exception):
    """Something is wrong with the input or the set-up; the message says what."""


class UnreadableFile(PasserbyError):
    """One file cannot be used. The message gives the cause; whoever catches it names the file."""


def check_choice(name: str, value: str | None, choices: Sequence[str]) -> None:
    """Refuse a misspelt option, which would otherwise act as another one. None leaves the choice to Passerby."""
    if value is not None and value not in choices:
        raise PasserbyError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
