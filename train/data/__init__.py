"""Data sets: one reader a layout, the identity sampler and augmentation. docs/data.md has the layouts."""

from pathlib import Path

from core.errors import PasserbyError
from train.data.base import DataSet
from train.data.folder import Folder
from train.data.llcm import Llcm
from train.data.own import ENDINGS, Own
from train.data.pedes import CuhkPedes, IcfgPedes, Pedes, RstpReid
from train.data.regdb import RegDB
from train.data.sysu import Sysu

READERS: tuple[type[DataSet], ...] = (Sysu, RegDB, Llcm, CuhkPedes, IcfgPedes, RstpReid, Folder, Own)


def recognise(root: Path) -> DataSet:
    if root.is_file() and root.suffix.lower() in ENDINGS:
        named = (reader(root.parent) for reader in READERS if issubclass(reader, Pedes) and root.name in reader.marks)
        return next(named, None) or Own(root.parent, root)
    if not root.is_dir():
        raise PasserbyError(f"{root} is not a folder. --data takes an unpacked data set, or a file of descriptions.")
    if reader := _reader(root):
        return reader(root)
    inside = [f" Did you mean {folder}?" for folder in sorted(root.iterdir()) if folder.is_dir() and _reader(folder)]
    layouts = "".join(f"\n  {reader.name}: {reader.layout}" for reader in READERS)
    raise PasserbyError(f"{root} is in no known layout.{''.join(inside[:1])} Expected one of:{layouts}")


def _reader(root: Path) -> type[DataSet] | None:
    return next((reader for reader in READERS if any(any(root.glob(mark)) for mark in reader.marks)), None)
