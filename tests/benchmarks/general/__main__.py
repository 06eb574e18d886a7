"""Stock SigLIP 2 beside tuned checkpoints: python -m tests.benchmarks.general DATA [MODEL]...

DATA has a `val` split in the wide style. Each cell is Rank-1 / mAP. docs/general.md names the other files.
"""

import argparse
import tempfile
from pathlib import Path

from core.media.pictures import unpack
from core.models import load_model
from core.models.base import Model, unit
from core.models.checkpoint import Checkpoint
from core.models.general.siglip import WHOLE_SQUARE, Siglip
from tests.benchmarks.general import queries
from train.data import recognise
from train.data.base import Options
from train.evaluate import Embedded
from train.learners.general.storing import BASE, WINDOW


class Stock(Model):
    text_space = picture_space = "both"

    def __init__(self, name, window):
        super().__init__(Checkpoint(name, {}, {}, ""))
        self.siglip = Siglip(BASE, window, {})

    def load(self):
        pass

    def encode_image(self, crops):
        return {"both": self.siglip.embed_pictures([unpack(crop.jpeg) for crop in crops])}

    def encode_text(self, texts):
        return self.siglip.embed_texts(texts)


STOCK = {"stock": WHOLE_SQUARE, "stock-96": {"size": [224, 96], **WINDOW}}


def protocols(args, folder):
    data = recognise(args.data)
    text = data.protocol("text", "val", Options())
    colour = text.galleries[0]
    found = [text, *(data.protocol("infrared", "val", Options(sensor=kind)) for kind in ("near-infrared", "thermal"))]
    found += [queries.among("Rendered, colour", colour), *queries.translated(colour)]
    found += [queries.things(colour, args.emoji, folder)] if args.emoji else []
    crops, real = queries.real_people(args.videos, folder) if args.videos else ([], [])
    return found + real, [crop.load() for crop in crops]


def column(model, scored, real, stock):
    cells = [each.scores().percentages() for each in Embedded.all_by(model, scored)]
    cells = [f"{cell['rank1']:.1f} / {cell['mAP']:.1f}" for cell in cells]
    if real:
        own = model.siglip.embed_pictures(real)
        pairs = (own, stock), (unit(own - own.mean(0)), unit(stock - stock.mean(0)))
        cells += [f"{(one * other).sum(1).mean():.3f}" for one, other in pairs]
    return cells


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="*", default=[*STOCK, "general"])
    parser.add_argument("--videos", type=Path, help="a folder with the two videos of real_people.json")
    parser.add_argument("--emoji", type=Path, help="NotoColorEmoji.ttf")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scored, real = protocols(args, Path(folder))
        stock = Siglip(BASE, WHOLE_SQUARE, {}).embed_pictures(real) if real else None
        models = (Stock(name, STOCK[name]) if name in STOCK else load_model(name) for name in args.models)
        columns = [column(model, scored, real, stock) for model in models]
    rows = [f"{protocol.name} | {len(protocol.queries)}" for protocol in scored]
    rows += ["Cosine to stock, real crops | ", "The same, less each one's mean | "] * bool(real)
    print("Query | Queries", *args.models, sep=" | ")
    for row in zip(rows, *columns, strict=True):
        print(*row, sep=" | ")


if __name__ == "__main__":
    main()
