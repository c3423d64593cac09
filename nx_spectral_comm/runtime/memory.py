"""Refuse work that cannot fit, before it is allocated."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_ALWAYS_FITS = 64 * 2**20
_CGROUP_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)


def _headrooms() -> Iterator[int]:
    """Free bytes under each limit in force: the machine's, a container's, the address space's."""
    yield psutil.virtual_memory().available
    process = psutil.Process()
    used = process.memory_info()
    for path in _CGROUP_LIMITS:
        with suppress(OSError, ValueError):  # Absent, or "max".
            yield int(path.read_text()) - used.rss
    if hasattr(process, "rlimit") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        yield limit - used.vms


def available_memory() -> int:
    return max(min(_headrooms()), 0)


def fits(size: float) -> bool:
    return size <= _ALWAYS_FITS or size <= available_memory()


def require_memory(size: float, what: str, remedy: str) -> None:
    """Raise MemoryError unless `size` more bytes can be had."""
    if not fits(size):
        raise MemoryError(
            f"{what} would need {size / 2**30:.1f} GiB, and "
            f"{available_memory() / 2**30:.1f} GiB are available. {remedy}"
        )
