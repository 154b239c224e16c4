"""Windows' job objects, which stand in for process groups. Only Windows imports this.

The children of a job's processes join it too, and all of them end when its last handle is closed. The system closes
that however we end, so no guard is needed.
"""

# mypy: disable-error-code="attr-defined"

import ctypes
from ctypes import c_size_t, c_uint64, wintypes

CREATE_SUSPENDED = 0x4

_EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
_TO_END_SET_QUOTAS_AND_RESUME = 0x1 | 0x100 | 0x800

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

    _fields_ = (
        ("times", c_uint64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", c_size_t * 2),
        ("most_processes", wintypes.DWORD),
        ("affinity", c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("transfers", c_uint64 * 6),
        ("memory", c_size_t * 4),
    )


class Job:
    """A new job with the process `pid` in it, which then starts to run if it was suspended. Raises OSError.

    A process that was not created suspended may already have children, and those stay outside.
    """

    def __init__(self, pid: int) -> None:
        self._handle = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = _Limits(flags=_KILL_ON_CLOSE)
        size = ctypes.sizeof(limits)
        _checked(_kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, ctypes.byref(limits), size))
        process = wintypes.HANDLE(_checked(_kernel.OpenProcess(_TO_END_SET_QUOTAS_AND_RESUME, False, pid)))
        try:
            _checked(_kernel.AssignProcessToJobObject(self._handle, process))
            ctypes.windll.ntdll.NtResumeProcess(process)  # Popen has closed the handle that ResumeThread would take
        finally:
            _kernel.CloseHandle(process)

    def kill(self) -> None:
        """End all its processes. Call it once."""
        _kernel.TerminateJobObject(self._handle, 1)
        _kernel.CloseHandle(self._handle)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
