"""Messages to and from the server, in the form of lib/sandbox/frames.ts."""

import json
import struct

_PREFIX = struct.Struct(">IIIBB")
_NONE, _TEXT, _BYTES = range(3)


def write_frame(stream, head, body, content):
    """`body` is JSON as UTF-8. `content` is text, bytes or None."""
    kind = _NONE if content is None else _TEXT if isinstance(content, str) else _BYTES
    parts = [json.dumps(head).encode(), body, content.encode() if kind == _TEXT else content or b""]
    stream.write(b"".join([_PREFIX.pack(*map(len, parts), _TEXT, kind), *parts]))
    stream.flush()


def _read(stream, length):
    data = stream.read(length)
    if len(data) < length:
        raise ConnectionError("The server closed the connection before it answered")
    return data


def read_frame(stream):
    """Gives the head, and the body and content as bytes."""
    head, body, content = (_read(stream, length) for length in _PREFIX.unpack(_read(stream, _PREFIX.size))[:3])
    return json.loads(head), body, content
