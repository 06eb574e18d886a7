"""What each `passerby` command does and prints. Results go to standard output, and the rest to standard error."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from core import api
from core.media.files import printable
from core.memory import keep_freed_memory
from core.progress import Progress, counted
from core.search import Query
from core.times import calendar, span


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    layout = "{percentage:3.0f}%|{bar:20}| {elapsed}<{remaining} {desc}"
    interval = 0.1 if sys.stderr.isatty() else 5  # a log needs few lines
    with tqdm(total=1, bar_format=layout, delay=0.5, leave=False, mininterval=interval, miniters=0) as bar:

        def show(share: float, doing: str) -> None:
            bar.set_description_str(printable(doing), refresh=False)
            bar.update(share - bar.n)

        yield show


def _serve(args: Namespace) -> int:
    from core.ui.app import serve

    serve(args.gallery, args.model or [])
    return 0


def _add(args: Namespace) -> int:
    keep_freed_memory()
    with api.Gallery(args.gallery) as gallery, _progress_bar() as progress:
        report = api.add(gallery, *args.paths, framing=args.framing, modality=args.modality, progress=progress)
    for line in report.lines():
        print(printable(line), file=sys.stderr)
    return 1 if report.skipped or not (report.added or report.unchanged) else 0


def _search(args: Namespace) -> int:
    model, status = api.load_model(args.model), 0
    options = {name: getattr(args, name) for name in ("top", "within", "source", "after", "before")}
    with api.Gallery(args.gallery, create=False) if args.gallery else api.demo_gallery() as gallery:
        for kind, asked in args.queries:
            try:
                query = asked if kind == "text" else _picture_query(asked, args)
                with _progress_bar() as progress:
                    hits = api.search(gallery, query, model=model, progress=progress, **options)
            except api.PasserbyError as error:  # the other queries still get their answers
                print(printable(str(error)), file=sys.stderr)
                status = 1
                continue
            if not hits:
                print("Nothing in the gallery passes the filters.", file=sys.stderr)
            if args.json:
                print(json.dumps({"query": asked, "model": model.name, "hits": [hit.as_dict() for hit in hits]}))
            else:
                print(printable(asked), *map(_hit_line, hits), sep="\n")
    return status


def _picture_query(path: str, args: Namespace) -> Query:
    people = api.find_people(path, framing=args.framing, modality=args.modality)
    chosen = f"; searching for the largest, at {list(people.crops[0].box)}" if len(people.crops) > 1 else ""
    print(printable(f"{path}: {people}{chosen}"), file=sys.stderr)
    return people


def _hit_line(hit: api.Hit) -> str:
    when = f"  {span(hit.start, hit.end)}" if hit.start is not None and hit.end is not None else ""
    return f"{hit.rank:4}  {hit.score:6.3f}  {printable(hit.source)}{when}  {list(hit.box)}"


def _list(args: Namespace) -> int:
    with api.Gallery(args.gallery, create=False) as gallery:
        sources = gallery.sources()
    for source in sources:
        facts = f"{source.modality} {source.kind}", counted(source.appearances, "appearance"), calendar(source.recorded)
        print(printable(source.path), *facts, sep="\t")
    if not sources:
        print("The gallery is empty.", file=sys.stderr)
    return 0


def _remove(args: Namespace) -> int:
    with api.Gallery(args.gallery, create=False) as gallery:
        removed = gallery.remove(*args.paths)
    print(f"Removed {counted(len(removed), 'file')} from the gallery.", file=sys.stderr)
    return 0


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "serve": _serve,
    "add": _add,
    "search": _search,
    "list": _list,
    "remove": _remove,
}
