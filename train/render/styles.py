"""The styles by name. `basic` is frozen."""

from collections.abc import Callable

from train.render.person import Person, invent
from train.render.wide.people import invent_wide

INVENTORS: dict[str, Callable[[int], Person]] = {"basic": invent, "wide": invent_wide}
