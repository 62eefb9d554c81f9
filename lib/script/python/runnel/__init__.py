"""
What a script may ask of Runnel. Each call blocks until the server has answered, and the server checks it against the
step's settings. Its JavaScript twin is lib/script/guest/module.ts.
"""

from ._calls import Error
from ._connection import connection
from ._fetch import FetchError, HTTPError, Reply, fetch
from ._files import files
from ._link import link
from ._project import collections, tools
from ._store import store

__all__ = ["Error", "FetchError", "HTTPError", "Reply", "collections", "connection", "fetch", "files", "link", "store", "tools"]
