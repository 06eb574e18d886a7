"""Make the `general` checkpoint: python -m train.calibrate DATA OUT

DATA is a folder that `python -m train render` wrote. Its train split gives each modality's mean and a linear
discriminant projection, both in closed form; the bank is embedded from made-up descriptions.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import scipy.linalg
from tqdm import tqdm

from core.gallery.vectors import BATCH
from core.media.people import find_people
from core.media.pictures import unpack
from core.models.checkpoint import write_checkpoint
from core.models.general.model import bank_scores
from core.models.general.siglip import Siglip
from train.render.describe import describe
from train.render.person import invent

BASE = {"repo": "google/siglip2-base-patch16-224", "revision": "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"}
NEIGHBOURS = 16
PREPROCESSING = {
    "picture": "letterboxed on grey to 224x224, bicubic",
    "text": "lower-cased, in pieces of at most 64 tokens",
    "bank_neighbours": NEIGHBOURS,
    "bank_weight": 0.75,
    "infrared_penalty": 0.01,
    "projection_share": 0.75,
}
BANK = 2000
WIDTH = 32
SHRINKAGE = 0.1


def embed_split(siglip: Siglip, split: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Stock features (N, 768), identities (N,) and sensors (N,) of SPLIT/SENSOR/IDENTITY/*.jpg."""
    files = sorted(split.glob("*/*/*.jpg"))
    features = []
    for at in tqdm(range(0, len(files), BATCH), desc="Embedding pictures"):
        crops = [find_people(file, framing="crop").largest() for file in files[at : at + BATCH]]
        features.append(siglip.embed_pictures([unpack(crop.jpeg) for crop in crops]))
    return np.vstack(features), np.array([f.parent.name for f in files]), np.array([f.parts[-3] for f in files])


def discriminants(features: np.ndarray, identities: np.ndarray, width: int, shrinkage: float) -> np.ndarray:
    """(D, width): the directions along which people differ most, relative to how one person's pictures differ."""
    labels = np.unique(identities, return_inverse=True)[1]
    centres = np.stack([features[labels == label].mean(0) for label in range(labels.max() + 1)])
    within, between = np.cov((features - centres[labels]).T), np.cov(centres.T)
    within += shrinkage * np.trace(within) / len(within) * np.eye(len(within))
    directions = scipy.linalg.eigh(between, within)[1][:, ::-1][:, :width]
    return directions / abs(directions).max()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    if not any((args.data / "train").glob("*/*/*.jpg")):
        sys.exit(f"{args.data} has no train split. Make one with: python -m train render {args.data} --people 600")
    siglip = Siglip(**BASE)
    features, identities, sensors = embed_split(siglip, args.data / "train")
    infrared = (sensors != "colour").astype(int)
    means = np.stack([features[infrared == side].mean(0) for side in (0, 1)])
    texts = [describe(invent(number), number % 4) for number in range(BANK)]
    bank = np.vstack([siglip.embed_texts(texts[at : at + BATCH]) for at in tqdm(range(0, BANK, BATCH), desc="Bank")])
    projection = discriminants(features - means[infrared], identities, WIDTH, SHRINKAGE)
    scores = bank_scores(features, bank, NEIGHBOURS)
    usual_scores = np.array([scores[infrared == side].mean() for side in (0, 1)])
    people = len(set(identities))
    card = {
        "architecture": "general",
        "base": BASE,
        "preprocessing": PREPROCESSING,
        "training_data": f"{people} rendered people ({len(features)} pictures) and {BANK} made-up descriptions",
        "trained_on": {"rendered": True},
        "command": f"python -m train render DATA --people {people} && python -m train.calibrate DATA OUT",
    }
    tensors = {"bank": bank, "usual_scores": usual_scores, "means": means, "projection": projection}
    write_checkpoint(args.out, card, {name: tensor.astype(np.float16) for name, tensor in tensors.items()})


if __name__ == "__main__":
    main()
