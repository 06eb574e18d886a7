"""Running a network on two batches at once, each on half the cores.

That is about a tenth faster than one batch on all: one decodes while the other multiplies, and threads wait less.
"""

import sys
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from threadpoolctl import threadpool_limits

from core import zero_gpu


def _threads() -> int:
    """This thread's for torch, which is not loaded for the sake of asking."""
    return sys.modules["torch"].get_num_threads() if "torch" in sys.modules else 1


# OpenMP's limit holds for one thread, whereas torch's own would pass to every thread that starts later.
_pool = ThreadPoolExecutor(2, initializer=lambda: threadpool_limits(_threads() // 2, "openmp"))


def in_pairs[T, R](work: Callable[[T], R], batches: Sequence[T]) -> Generator[R, None, None]:
    """As `map`. The first one or two go alone, which loads the network and leaves an even number."""
    alone = 2 - len(batches) % 2
    yield from map(work, batches[:alone])
    if zero_gpu.ACTIVE or _threads() < 2:  # ZeroGPU knows a visitor by their thread
        yield from map(work, batches[alone:])
        return
    running: deque[Future[R]] = deque()
    try:
        for batch in batches[alone:]:
            running.append(_pool.submit(work, batch))
            if len(running) > 3:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:  # no work goes on once the caller has stopped
            if not future.cancel():
                future.exception()
