"""LLCM (Zhang and Wang, 2023).

idx/train_{vis,nir}.txt              `path label` lines
idx/test_id.txt
test_{vis,nir}/cam{1..9}/{id:04d}/
"""

from core.media.crops import Sensor
from train.data.base import DataSet, Options, Protocol, Sample, Training, directed, draw_galleries, pictures_in

SENSORS: dict[str, Sensor] = {"vis": "colour", "nir": "near-infrared"}


class Llcm(DataSet):
    name = "LLCM"
    layout = "idx/train_vis.txt, train_nir.txt and test_id.txt, and test_vis/ and test_nir/ with cam1 to cam9"
    marks = ("idx/train_vis.txt", "idx/train_nir.txt", "idx/test_id.txt", "test_vis", "test_nir")
    options = ("direction",)

    def _training(self, task: str, trial: int, hold_out: bool) -> Training:
        samples = [
            Sample(path, label, sensor)
            for kind, sensor in SENSORS.items()
            for path, label in self.listed(f"idx/train_{kind}.txt")
        ]
        return Training(samples, ["train"])

    def _protocol(self, task: str, split: str, options: Options) -> Protocol:
        if split != "test":
            raise self.lacks(f"protocol for a {split} split")
        samples = [
            Sample(path, str(number), sensor, camera)
            for number in self.numbers("idx/test_id.txt")
            for kind, sensor in SENSORS.items()
            for camera in range(1, 10)
            for path in pictures_in(self.root / f"test_{kind}" / f"cam{camera}" / f"{number:04d}")
        ]
        direction, queries, searched = directed(options.direction, samples)
        return Protocol(
            f"LLCM test, single-shot, {direction}, mean of 10 trials",
            queries,
            draw_galleries(searched, 1),
            ignored=lambda query, gallery, same: same & (query == gallery),
            by_identity=True,
        )
