"""Messages to the host, each a JSON array in one write. The host acts on one before the write returns."""

from json import JSONEncoder
from os import write

_DESCRIPTOR = 3
_encode = JSONEncoder().encode


def send(*message):
    write(_DESCRIPTOR, _encode(message).encode())
