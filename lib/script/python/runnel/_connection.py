"""The project's connections. The server adds the credential, and refuses a call that is not of the connection's type."""

import math

from ._calls import call
from ._fetch import request

_BYTES = (bytes, bytearray, memoryview)


def _parameter(value):
    """JSON would make text of bytes, and null of a number that is not finite."""
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"A parameter is {value}. For SQL's NULL, use None.")
    return {"contentType": "application/octet-stream", "base64": value} if isinstance(value, _BYTES) else value


def _parameters(params):
    return [_parameter(value) for value in params] if isinstance(params, (list, tuple)) else params


def _statement(given):
    return [given[0], *map(_parameters, given[1:])] if isinstance(given, (list, tuple)) and given else given


def _attachment(given):
    if not (isinstance(given, dict) and isinstance(given.get("content"), _BYTES)):
        return given
    return {"contentType": "", **given, "content": None, "base64": given["content"]}


class Connection:
    """A connection that the step lists."""

    __module__ = "runnel"

    def __init__(self, name):
        self.name = name

    def __repr__(self):
        return f"connection({self.name!r})"

    def fetch(self, url="", **options):
        """As `runnel.fetch`, with a URL that may be relative to the connection's base URL."""
        return request(self.name, url, **options)

    def call(self, operation, params=None, body=None, *, full_response=None, timeout=None):
        """Calls an operation of the connection's app or OpenAPI document, and gives the reply's body."""
        options = {"fullResponse": full_response, "timeoutMs": None if timeout is None else timeout * 1000}
        return call("api.call", connection=self.name, operation=operation, params=params, body=body, **options)

    def query(self, sql, params=None):
        """Runs SQL, and gives its rows. $1, $2 and so on stand for the values in params."""
        return call("sql.query", connection=self.name, sql=sql, params=_parameters(params))

    def transaction(self, statements):
        """Runs all of the (sql, params) pairs or none, and gives the rows of each."""
        listed = statements if isinstance(statements, str) else [_statement(one) for one in statements]
        return call("sql.transaction", connection=self.name, statements=listed)

    def send(self, message=None, /, **fields):
        """Sends a message: to, cc, bcc, reply_to, subject, text, html and attachments."""
        mail = {("replyTo" if name == "reply_to" else name): value for name, value in {**(message or {}), **fields}.items()}
        files = mail.get("attachments")
        if files is not None:
            mail["attachments"] = [_attachment(one) for one in (files if isinstance(files, (list, tuple)) else [files])]
        return call("email.send", **{**mail, "connection": self.name})


def connection(name):
    """The connection with this name. The script uses its credential, and never sees it."""
    if not isinstance(name, str) or not name:
        raise TypeError("connection takes a connection's name, as text")
    return Connection(name)
