"""SYSU-MM01 (Wu et al., 2017).

cam{1..6}/{id:04d}/{n:04d}.jpg     cameras 3 and 6 are near-infrared
exp/{train,val,test}_id.txt        296, 99 and 96 identities

The test split has 3,803 queries, and single-shot galleries of 301 pictures (all-search) or 112 (indoor).
"""

from collections.abc import Sequence

from core.errors import PasserbyError
from train.data.base import TO_INFRARED, DataSet, Options, Protocol, Sample, Training, draw_galleries, pictures_in

INFRARED = (3, 6)
SEARCHED = {"all": (1, 2, 4, 5), "indoor": (1, 2)}
SHOTS = {"single": 1, "multi": 10}


class Sysu(DataSet):
    name = "SYSU-MM01"
    layout = "cam1 to cam6, each with a folder a person, and exp/train_id.txt, val_id.txt and test_id.txt"
    marks = ("exp/*_id.txt", "cam[1-6]")
    options = ("direction", "search", "shots")

    def _samples(self, split: str, cameras: Sequence[int] = range(1, 7)) -> list[Sample]:
        return [
            Sample(path, str(number), "near-infrared" if camera in INFRARED else "colour", camera)
            for number in self.numbers(f"exp/{split}_id.txt")
            for camera in cameras
            for path in pictures_in(self.root / f"cam{camera}" / f"{number:04d}")
        ]

    def _training(self, task: str, trial: int, hold_out: bool) -> Training:
        if hold_out:
            return Training(self._samples("train"), ["train"], [self.protocol("infrared", "val", Options())])
        splits = ["train", "val"] if (self.root / "exp/val_id.txt").exists() else ["train"]
        return Training([sample for split in splits for sample in self._samples(split)], splits)

    def _protocol(self, task: str, split: str, options: Options) -> Protocol:
        if options.direction == TO_INFRARED:
            raise PasserbyError("SYSU-MM01's protocol has one direction, infrared to visible.")
        search, shots = options.search or "all", options.shots or "single"
        return Protocol(
            f"SYSU-MM01 {split}, {search}-search, {shots}-shot, infrared to visible, mean of 10 trials",
            self._samples(split, INFRARED),
            draw_galleries(self._samples(split, SEARCHED[search]), SHOTS[shots]),
            ignored=lambda query, gallery, same: (query == 3) & (gallery == 2),  # the two share a room
            by_identity=True,
            paper="Rank-1 54.62, mAP 51.65" if (split, search, shots) == ("test", "all", "single") else None,
        )
