"""HTTP requests, which the server makes by the step's Network Access."""

import json as json_module
from collections.abc import Mapping
from urllib.parse import urlsplit

from runnel_script import current

from ._bodies import form_text, make_body
from ._calls import Error, exchange


class FetchError(Error, OSError):
    """A request was refused, or got no response."""

    __module__ = "runnel"


class HTTPError(FetchError):
    """What `raise_for_status` raises. `reply` is the response."""

    __module__ = "runnel"


class Headers(Mapping):
    """A response's headers, by name in any case."""

    def __init__(self, pairs):
        self._values = {}
        for name, value in pairs:
            self._values.setdefault(name.lower(), []).append(value)

    def __getitem__(self, name):
        return ", ".join(self._values[name.lower()])

    def __iter__(self):
        return iter(self._values)

    def __len__(self):
        return len(self._values)

    def __repr__(self):
        return repr(dict(self))

    def get_all(self, name):
        """Each value of a header that came more than once, as Set-Cookie does."""
        return list(self._values.get(name.lower(), ()))

    def toJSON(self):
        return dict(self)


class Reply:
    """A response of any status: `status`, `ok`, `reason`, `url`, `headers`, and `content`, `text` or `json()`."""

    __module__ = "runnel"

    def __init__(self, answer, content):
        self.status, self.reason, self.url = answer["status"], answer.get("statusText", ""), answer.get("url", "")
        self.ok = 200 <= self.status < 300
        self.headers = Headers(answer["headers"])
        self.content = content
        self._text = None
        self._is_plain = answer.get("isPlainText")

    def __repr__(self):
        return f"<Reply {self.status}, {len(self.content)} bytes>"

    def _describe(self):
        # Only the host: a path or a query may hold a credential.
        return f"The response from {host_of(self.url)}, with status {self.status},"

    @property
    def text(self):
        """The body, by its byte-order mark or its charset, and otherwise as UTF-8."""
        if self._is_plain:
            return self.content.decode()
        if self._text is None:
            verdict, text = exchange("text.decode", {"contentType": self.headers.get("content-type")}, self.content)
            if not verdict["isValid"]:
                advice = "Read its content, and decode that by its encoding."
                raise ValueError(f"{self._describe()} is not valid {verdict['charset']} text. {advice}")
            self._text = text.decode()
        return self._text

    def json(self, **options):
        """The body, parsed as JSON. The options are those of `json.loads`."""
        try:
            return json_module.loads(self.text, **options)
        except json_module.JSONDecodeError as error:
            message = f"{self._describe()} is not JSON. {error.msg}"
            raise json_module.JSONDecodeError(message, error.doc, error.pos) from None

    def raise_for_status(self):
        """Raises HTTPError if the status is 400 or more."""
        if self.status >= 400:
            error = HTTPError(f"{host_of(self.url)} answered with status {self.status} {self.reason}".rstrip())
            error.reply = self
            raise error
        return self


def host_of(url):
    return urlsplit(url).netloc.rpartition("@")[2] or "that address"


def send(method, url, headers, body, redirect, timeout, connection=None):
    """Gives the answer and its body."""
    if connection is None and not current.run.job["features"].get("network"):
        refusal = "Network access is disabled for this step. Allow it under the step's Network Access setting."
    else:
        timeout_ms = None if timeout is None else max(round(timeout * 1000), 1)
        asked = {"url": url, "method": method, "headers": headers, "redirect": redirect, "timeoutMs": timeout_ms}
        answer, content = exchange("http.request", {**asked, "connection": connection}, body, FetchError)
        if (refusal := answer.get("refusal")) is None:
            return answer, content
    raise FetchError(f"The request to {host_of(url)} was refused. {refusal}")


def header_text(value):
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)


def fetch(
    url, *, method=None, params=None, headers=None, json=None, data=None, files=None, timeout=None, redirect="follow"
):
    """
    Sends a request and gives its Reply, whatever the status. The method is GET, or POST if there is a body. `params`
    are added to the query. The body is `json`, or `data` (a dict for a form, text or bytes) and `files`.
    """
    return request(None, url, method, params, headers, json, data, files, timeout, redirect)


def request(
    connection, url, method=None, params=None, headers=None, json=None, data=None, files=None, timeout=None,
    redirect="follow",
):
    if not isinstance(url, str):
        raise TypeError(f"The URL must be text, and not {type(url).__name__}")
    if query := params if isinstance(params, str) else form_text(params or {}):
        address = url.partition("#")[0]
        url = address + ("" if address.endswith(("?", "&")) else "&" if "?" in address else "?") + query
    body, implied_type = make_body(json, data, files)
    method = (method or ("GET" if body is None else "POST")).upper()
    if body is not None and method in ("GET", "HEAD"):
        raise TypeError(f"A {method} request cannot have a body. Put a query in params, or use another method.")
    named = {name.lower(): header_text(value) for name, value in dict(headers or {}).items() if value is not None}
    # A multipart type is of no use without its boundary.
    if implied_type and (files or "content-type" not in named):
        named["content-type"] = implied_type
    return Reply(*send(method, url, named, body, redirect, timeout, connection))
