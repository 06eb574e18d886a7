"""Finding people in a picture with DETR (Carion et al., 2020)."""

from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from core import hub
from core.media.crops import Box
from core.zero_gpu import on_gpu

REPO = "facebook/detr-resnet-50"
REVISION = "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b"
PERSON = 1  # COCO's class
MEAN, STD = np.array([0.485, 0.456, 0.406], np.float32), np.array([0.229, 0.224, 0.225], np.float32)
SHORT_SIDE, LONG_SIDE = 800, 1333  # the size that DETR is scored at
MIN_SCORE = 0.8
MIN_HEIGHT = 24  # pixels; a smaller figure shows nothing to search by
SAME_PERSON = 0.7  # overlap (IoU) above which the weaker of two boxes is dropped


class Detection(NamedTuple):
    box: Box
    score: float


def _load() -> Any:
    folder = hub.download(REPO, ["config.json", "model.safetensors"], REVISION)
    model = hub.pretrained("DetrForObjectDetection", folder)
    import torch

    from core.folding import BOTTLENECKS, fold_norms

    fold_norms(model)
    model = hub.for_inference(model, BOTTLENECKS)
    model.model.backbone.to(memory_format=torch.channels_last)
    model.bbox_predictor.float()  # bfloat16 has 8 bits for a coordinate
    return model


network = hub.Lazy(_load)


@on_gpu
def _predict(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(H, W, 3) bytes -> person scores (100,) and boxes (100, 4) as centre and size, in shares of the picture."""
    import torch

    model = network()
    batch = torch.from_numpy((pixels / np.float32(255) - MEAN) / STD)[None].permute(0, 3, 1, 2)
    with torch.inference_mode():
        queries = model.model(batch.to(model.device, model.dtype)).last_hidden_state[0]
        scores = model.class_labels_classifier(queries).float().softmax(-1)[:, PERSON]
        boxes = model.bbox_predictor(queries.float()).sigmoid()
    return scores.cpu().numpy(), boxes.cpu().numpy()


def detect(picture: Image.Image, short_side: int = SHORT_SIDE) -> list[Detection]:
    """The people in an RGB picture, surest first."""
    scale = min(short_side / min(picture.size), LONG_SIDE / max(picture.size))
    size = max(32, round(picture.width * scale)), max(32, round(picture.height * scale))
    scores, boxes = _predict(np.asarray(picture.resize(size, Image.Resampling.BILINEAR, reducing_gap=2)))
    corners = np.hstack([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2]).clip(0, 1)
    people: list[Detection] = []
    for i in np.argsort(-scores)[: (scores >= MIN_SCORE).sum()]:
        box = Box(*(round(float(x)) for x in corners[i] * (picture.size * 2)))
        if box.height >= MIN_HEIGHT and box.width and all(overlap(box, other.box) < SAME_PERSON for other in people):
            people.append(Detection(box, float(scores[i])))
    return people


def overlap(a: Box, b: Box) -> float:
    """Intersection over union."""
    shared = a.shared_area(b)
    return shared / (a.area + b.area - shared)
