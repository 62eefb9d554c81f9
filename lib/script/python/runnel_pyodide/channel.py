"""Messages to the host, each a JSON array in one write. The host acts on one before the write returns."""

from json import JSONEncoder
from os import read, system, write

_DESCRIPTOR = 3
_CALLS_DESCRIPTOR = 4
_encode = JSONEncoder().encode


def send(*message):
    write(_DESCRIPTOR, _encode(message).encode())


def wait():
    """Returns when the host has done what it was last asked. lib/sandbox/pyodide/imports.ts says why it is `system`."""
    system("")


class Line:
    """Carries the frames of a call. Flushing it waits for the answer."""

    def __enter__(self):
        return self

    def __exit__(self, *_exception):
        pass

    def write(self, frame):
        write(_CALLS_DESCRIPTOR, frame)

    def flush(self):
        wait()

    def read(self, length):
        return read(_CALLS_DESCRIPTOR, length)
