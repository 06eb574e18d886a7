"""Make the demo gallery in assets/demo: python -m train.demo pictures | vectors [MODEL]"""

import argparse
import io
import json
import zipfile

import numpy as np
import safetensors.numpy
from tqdm import tqdm

from core.gallery import demo
from core.gallery.vectors import BATCH
from core.media.crops import Sensor
from core.media.listing import list_files
from core.models import DEFAULT, load_model
from train.render.describe import describe
from train.render.person import invent

NUMBERS = range(7_000_000, 7_000_250)
SHOTS: dict[Sensor, int] = {"colour": 4, "near-infrared": 1, "thermal": 1}


def render_pictures() -> None:
    from train.render.renderer import Renderer

    renderer, people = Renderer(), {str(number): invent(number) for number in NUMBERS}
    demo.FOLDER.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(demo.PICTURES, "w") as archive:
        for identity, person in tqdm(people.items(), desc="Rendering"):
            for sensor, count in SHOTS.items():
                for n in range(count):
                    picture = renderer.shoot(person, sensor, n, faults=False)
                    picture.save(jpeg := io.BytesIO(), "JPEG", quality=88, optimize=True)
                    # A bare ZipInfo has a fixed date, so the same pictures make the same file.
                    archive.writestr(zipfile.ZipInfo(demo.picture(identity, sensor, n).member), jpeg.getvalue())
    descriptions = {identity: [describe(person, n) for n in range(2)] for identity, person in people.items()}
    demo.DESCRIPTIONS.write_text(json.dumps(descriptions, indent=1) + "\n")


def embed_pictures(name: str) -> None:
    model = load_model(name)
    with list_files([demo.PICTURES]) as listing:
        crops = [demo.read_crop(file) for file in listing.files]
    batches = [model.encode_image(crops[at : at + BATCH]) for at in tqdm(range(0, len(crops), BATCH), desc="Embedding")]
    spaces = {f"{model.fingerprint}/{space}": np.vstack([batch[space] for batch in batches]) for space in batches[0]}
    demo.vectors_file(name).write_bytes(safetensors.numpy.save({k: v.astype(np.float16) for k, v in spaces.items()}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["pictures", "vectors"])
    parser.add_argument("model", nargs="?", default=DEFAULT, help="a shipped model")
    args = parser.parse_args()
    if args.part == "pictures":
        render_pictures()
    else:
        embed_pictures(args.model)


if __name__ == "__main__":
    main()
