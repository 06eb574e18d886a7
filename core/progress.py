"""How long work reports back."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share done, from 0 to 1, and what is being done. It may raise to stop the work."""


def silent(share: float, doing: str) -> None:
    """Report to nobody."""


def counted(number: int, one: str, many: str = "") -> str:
    """'1 file', '2 files'."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
