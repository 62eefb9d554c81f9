"""The project's connections. The server adds the credential, and refuses a call that is not of the connection's type."""

from ._fetch import request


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


def connection(name):
    """The connection with this name. The script uses its credential, and never sees it."""
    if not isinstance(name, str) or not name:
        raise TypeError("connection takes a connection's name, as text")
    return Connection(name)
