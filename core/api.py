"""The Python API, described in docs/python.md. Everything else in `core` may change."""

from core.errors import PasserbyError
from core.export import export_hits
from core.gallery.adding import add
from core.gallery.demo import demo_gallery
from core.gallery.gallery import Gallery
from core.media.people import find_people
from core.models import load_model
from core.search import Hit, search

__all__ = [
    "Gallery",
    "Hit",
    "PasserbyError",
    "add",
    "demo_gallery",
    "export_hits",
    "find_people",
    "load_model",
    "search",
]
