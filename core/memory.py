"""How a process that only runs networks keeps its memory."""

import ctypes
import platform


def keep_freed_memory() -> None:
    """glibc hands each large tensor back to the system, and faulting it in again takes up to a quarter of the time.

    It holds for the whole process, which then stays at its peak size, so it is not for the app or the library.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(-4, 0)  # M_MMAP_MAX: take large blocks from the heap too
        mallopt(-1, -1)  # M_TRIM_THRESHOLD: never shrink it
        mallopt(-2, 64 << 20)  # M_TOP_PAD: nor unmap the other threads' heaps, which are this large
