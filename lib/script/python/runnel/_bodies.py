"""The body of a request, from the arguments of `fetch`."""

import os
from urllib.parse import urlencode

from runnel_script import current


def pairs_of(fields):
    """A dict or a list of pairs, with a pair for each item of a list, and none for None."""
    for name, given in fields.items() if hasattr(fields, "items") else fields:
        for value in given if isinstance(given, (list, tuple, set)) else [given]:
            if value is not None:
                # As JSON and JavaScript write them, which is what APIs expect.
                yield name, str(value).lower() if isinstance(value, bool) else value


def form_text(fields):
    return urlencode(list(pairs_of(fields)))


def _content_of(value, what):
    value = value.read() if hasattr(value, "read") else value
    if isinstance(value, str):
        return value
    if isinstance(value, (bytes, bytearray, memoryview)):
        return bytes(value)
    raise TypeError(f"{what} must be text, bytes or an open file, and not {type(value).__name__}")


def _quoted(name):
    return '"' + str(name).translate({10: "%0A", 13: "%0D", 34: "%22"}) + '"'


def _file_part(name, given):
    """`given` is the content, or a tuple of the file's name, its content and perhaps its type."""
    if not isinstance(given, tuple):
        path = getattr(given, "name", None)
        given = (os.path.basename(path) if isinstance(path, str) else name, given)
    filename, content, media_type = (*given, None)[:3]
    head = f"name={_quoted(name)}"
    if filename is not None:
        import mimetypes

        head += f"; filename={_quoted(filename)}"
        media_type = media_type or mimetypes.guess_type(filename)[0] or "application/octet-stream"
    if media_type:
        if "\r" in media_type or "\n" in media_type:
            raise ValueError(f"The type of the file {name!r} has a line break in it")
        head += f"\r\nContent-Type: {media_type}"
    return head, _content_of(content, f"The file {name!r}")


def _multipart(fields, files):
    if isinstance(fields, (str, bytes)):
        raise TypeError("With files, data must be a dict of the form's other fields")
    parts = [(f"name={_quoted(name)}", v if isinstance(v, bytes) else str(v)) for name, v in pairs_of(fields or {})]
    for name, given in files.items() if hasattr(files, "items") else files:
        parts += [_file_part(name, one) for one in (given if isinstance(given, list) else [given])]
    parts = [
        f"Content-Disposition: form-data; {head}\r\n\r\n".encode() + (data.encode() if isinstance(data, str) else data)
        for head, data in parts
    ]
    import hashlib

    # Made from the content, so that the same call is the same request to a replay. No content can hold its own digest.
    boundary = hashlib.sha256(b"".join(parts)).hexdigest()[:40]
    line = f"--{boundary}".encode()
    body = b"".join(line + b"\r\n" + part + b"\r\n" for part in parts) + line + b"--\r\n"
    return body, f"multipart/form-data; boundary={boundary}"


def make_body(json, data, files):
    """Gives the body, or None, and the content type that it implies."""
    if json is not None:
        if data is not None or files:
            raise TypeError("fetch takes json, or data and files, but not both")
        return current.run.encode(json, "json").decode(), "application/json"
    if files:
        return _multipart(data, files)
    if data is None:
        return None, None
    if hasattr(data, "items") or isinstance(data, (list, tuple)):
        return form_text(data), "application/x-www-form-urlencoded"
    content = _content_of(data, "data")
    return content, "text/plain;charset=UTF-8" if isinstance(content, str) else None
