"""RegDB (Nguyen et al., 2017).

{Visible,Thermal}/{id}/*.bmp
idx/{train,test}_{visible,thermal}_{1..10}.txt     2,060 `path label` lines each

Labels restart at 0 in every file, so a person is known by their folder. Each trial divides the people anew.
"""

from core.media.crops import Sensor
from train.data.base import DataSet, Options, Protocol, Sample, Training, directed

SENSORS: dict[str, Sensor] = {"visible": "colour", "thermal": "thermal"}
PAPER = "Rank-1 77.84, mAP 86.18, as printed: it gives no direction, so this may not be comparable"


class RegDB(DataSet):
    name = "RegDB"
    layout = "Visible/, Thermal/ and idx/ with lists such as train_visible_1.txt and test_thermal_1.txt"
    marks = ("idx/*_visible_*.txt", "idx/*_thermal_*.txt", "Thermal")
    options = ("direction", "trial")

    def _samples(self, split: str, trial: int) -> list[Sample]:
        return [
            Sample(path, path.parent.name, sensor)
            for kind, sensor in SENSORS.items()
            for path, _ in self.listed(f"idx/{split}_{kind}_{trial}.txt")
        ]

    def _training(self, task: str, trial: int, hold_out: bool) -> Training:
        return Training(self._samples("train", trial), ["train"], trial=trial)

    def _protocol(self, task: str, split: str, options: Options) -> Protocol:
        trial = options.trial or 1
        direction, queries, gallery = directed(options.direction, self._samples(split, trial))
        name = f"RegDB {split}, trial {trial}, {direction}"
        return Protocol(name, queries, [gallery], paper=PAPER if split == "test" else None)
