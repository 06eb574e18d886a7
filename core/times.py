"""Reading and writing times. A time without a zone is in the computer's own."""

from datetime import datetime

from core.errors import PasserbyError


def timestamp(when: str | datetime) -> float:
    """Seconds since 1970. Text must be ISO 8601, the one order of day and month that cannot be misread."""
    try:
        if isinstance(when, str):
            when = datetime.fromisoformat(when.strip().replace("Z", "+00:00"))
        return when.timestamp()
    except (ValueError, OverflowError, OSError):
        raise PasserbyError(f"Cannot read the time {when!r}. Write it as 2026-05-31 or 2026-05-31 14:30.") from None


def local_time(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds).astimezone()


def calendar(when: datetime | None) -> str:
    return f"{when:%Y-%m-%d %H:%M:%S}" if when else ""


def clock(seconds: float) -> str:
    """A position in a video: 1:07, or 2:01:07."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def span(start: float, end: float) -> str:
    return f"{clock(start)}\N{EN DASH}{clock(end)}"
