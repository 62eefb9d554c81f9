"""Connections for bridge calls. Each carries one call at a time, so every thread and process that calls has its own."""

import contextlib
import os

_idle = []
os.register_at_fork(after_in_child=_idle.clear)


@contextlib.contextmanager
def open_line(port):
    if port is None:
        from runnel import Error

        raise Error('The runnel module cannot reach the server from this runtime. Use "container".')
    try:
        line = _idle.pop()
    except IndexError:
        import socket

        with socket.create_connection(("127.0.0.1", port), timeout=None) as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            line = connection.makefile("rwb")
    # A line whose call was interrupted may still get its answer, so only one that was read to the end is used again.
    yield line
    _idle.append(line)
