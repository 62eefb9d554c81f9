"""
Fits the standard library to a world with one thread and no sockets. This is for clear messages and working
code, not for safety: the host offers no network or process whatever a script undoes here.
"""

import asyncio
import concurrent.futures
import errno
import math
import operator
import os
import socket
import sys
import time
import zoneinfo

from runnel_script.on_import import on_import

from . import urlopen
from .channel import send, wait
from .like_linux import act_like_linux

NO_NETWORK = "Python on the pyodide runtime has no sockets. Use `from runnel import fetch`, or urllib.request"
_NETWORK_MODULES = {"requests", "httpx", "aiohttp", "urllib3"}
_HOST_MODULES = {"js", "pyodide", "pyodide_js", "micropip"}


def advise(error):
    if isinstance(error, ModuleNotFoundError):
        root = (error.name or "").partition(".")[0]
        if root in _NETWORK_MODULES:
            return f"{NO_NETWORK}."
        if root in _HOST_MODULES:
            return "Scripts cannot reach JavaScript or install packages."
        if root in sys.stdlib_module_names:
            return "The pyodide runtime lacks this part of the standard library."
        return "Scripts can import the standard library, and wheels that the operator puts in the wheels folder."
    if isinstance(error, RuntimeError) and "start new thread" in str(error):
        return "The pyodide runtime has one thread. Call the function directly, or use asyncio."
    if isinstance(error, RuntimeError) and "from a running event loop" in str(error):
        return "A script with a top-level `await` is in one already: write `await main()`."
    if isinstance(error, (AttributeError, ImportError)) and "'tzset'" in str(error):
        return "Local time is always UTC here. Give a datetime a zoneinfo.ZoneInfo."
    if isinstance(error, (AttributeError, ImportError)) and "'scrypt'" in str(error):
        return "The pyodide runtime lacks it. Use hashlib.pbkdf2_hmac, or the container runtime."
    if isinstance(error, OSError) and error.errno == errno.ENOSYS:
        return "The pyodide runtime has no processes, pipes or sockets."
    return None


def _sleep(seconds):
    if not isinstance(seconds, float):
        seconds = operator.index(seconds)
    if not 0 <= seconds < math.inf:
        raise ValueError("sleep length must be non-negative and finite")
    send("sleep", seconds * 1000)
    wait()


def _refuse_network(*_arguments, **_options):
    raise OSError(NO_NETWORK)


def _refuse_process(*_arguments, **_options):
    raise OSError("Python on the pyodide runtime cannot start processes")


def _refuse_zone(key):
    raise zoneinfo.ZoneInfoNotFoundError(f"No time zone found with key {key}")


class _Timers:
    """Stands in for a selector. With no sockets or threads, only time can wake a task."""

    def select(self, timeout):
        if timeout is None:
            raise RuntimeError("Every task is waiting for something that can never happen")
        if timeout > 0:
            _sleep(timeout)
        return []


class EventLoop(asyncio.BaseEventLoop):
    def __init__(self):
        super().__init__()
        self._selector = _Timers()

    def _process_events(self, events):
        pass

    def _write_to_self(self):
        pass

    def run_in_executor(self, executor, func, *args):
        """Calls the function at once, so that `asyncio.to_thread` gives its result."""
        future = concurrent.futures.Future()
        try:
            future.set_result(func(*args))
        except Exception as error:
            future.set_exception(error)
        return asyncio.wrap_future(future, loop=self)


def adapt():
    act_like_linux()
    time.sleep = _sleep
    # Pyodide's own message says to load a package, but every zone is here already.
    zoneinfo._common.load_tzdata = _refuse_zone
    os.system = _refuse_process
    on_import("urllib.request", urlopen.patch)
    socket.socket.__init__ = _refuse_network
    for name in ("getaddrinfo", "gethostbyname", "gethostbyname_ex", "gethostbyaddr", "socketpair"):
        setattr(socket, name, _refuse_network)
    asyncio.new_event_loop = asyncio.events.new_event_loop = EventLoop
    # Scripts written before Python 3.14 expect `get_event_loop()` to give one.
    asyncio.set_event_loop(EventLoop())
