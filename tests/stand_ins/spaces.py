"""In place of the `spaces` package, on a CPU. It holds the app to ZeroGPU's rules, and fails where they are broken."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

assert "torch" not in sys.modules, "spaces must be imported before torch"

import torch  # noqa: E402

from core import hub  # noqa: E402

tasks, forked, launched = [], False, False
pool = ProcessPoolExecutor(1, multiprocessing.get_context("fork"))


def _in_the_fork(args):
    global forked
    forked = True
    with ThreadPoolExecutor(1) as thread:  # as `spaces` does; the forking thread's OpenMP team is gone
        return thread.submit(tasks[0], *args).result()


def GPU(duration):
    def wrap(task):
        tasks.append(task)
        return lambda *args: task(*args) if forked else pool.submit(_in_the_fork, args).result()

    return wrap


def gradio_auto_wrap(task):
    return task


def _running(module, inputs):
    assert forked or not launched, f"{type(module).__name__} ran outside a @spaces.GPU function"


def _loading(*args, load=hub.for_inference):
    assert not launched, "a model went to the GPU after the launch"
    return load(*args)


def _launch(blocks, *args, **options):
    global launched
    assert tasks, "there is no @spaces.GPU function"
    launched = True
    return launch(blocks, *args, **options)


import gradio  # noqa: E402

torch.nn.modules.module.register_module_forward_pre_hook(_running)
hub.for_inference = _loading
launch, gradio.Blocks.launch = gradio.Blocks.launch, _launch
