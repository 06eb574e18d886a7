"""Passerby beside each baseline, in one run: python -m tests.benchmarks [WORK]... [--video FILE]...

Each side runs in a process of its own. It needs Linux and an otherwise idle machine. docs/speed.md gives the methods.
"""

import argparse
import importlib
import os
import re
import tempfile
from pathlib import Path

WORK = ("crops", "video", "queries", "rounding", "million", "training", "scoring", "growth", "interfaces")
AVX2 = {  # for torch, oneDNN, MKL, FAISS, NumPy and OpenBLAS
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "FAISS_OPT_LEVEL": "avx2",
    "FAISS_SIMD_LEVEL": "AVX2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Haswell",
}


def hardware():
    import torch

    from core.device import device, precision, training_dtype

    name = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1] or ["the CPU"]
    name = torch.cuda.get_device_name() if device().type == "cuda" else name[0]
    cores = f"{torch.get_num_threads()} cores, {torch.backends.cpu.get_cpu_capability()}"
    return f"{name}, {cores}, torch {torch.__version__}: inference in {precision()}, training in {training_dtype()}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*", metavar="WORK", help=f"any of {', '.join(WORK)} (default: all)")
    parser.add_argument("--video", type=Path, action="append", default=[], help="from a fixed camera; may be repeated")
    parser.add_argument("--avx2", action="store_true", help="as on a processor without AVX-512, VNNI or bfloat16")
    args = parser.parse_args()
    if unknown := set(args.work) - set(WORK):
        parser.error(f"there is no work {unknown.pop()!r}")
    os.environ.update(AVX2 if args.avx2 else {})
    from tests.benchmarks import __main__ as importable
    from tests.benchmarks.measure import apart

    print(apart(importable.hardware).value, flush=True)
    for name in args.work or WORK:
        with tempfile.TemporaryDirectory() as scratch:
            importlib.import_module(f"tests.benchmarks.{name}").main(Path(scratch), args.video)


if __name__ == "__main__":
    main()
