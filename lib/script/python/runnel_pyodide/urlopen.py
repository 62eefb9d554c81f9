"""Has urllib send its requests through the server. Its handlers still see to redirects, cookies, passwords and errors."""

import io

from runnel._fetch import FetchError, header_text, send

# The server frames the request, and unpacks the response.
_OWN_REQUEST_HEADERS = {"host", "connection", "content-length", "transfer-encoding"}
_OWN_RESPONSE_HEADERS = {"content-encoding", "content-length", "transfer-encoding"}


def _body_of(data):
    data = data.read() if hasattr(data, "read") else data
    if data is not None and not isinstance(data, str):
        data = bytes(data) if isinstance(data, (bytes, bytearray, memoryview)) else b"".join(data)
    return data


class _Received:
    """Stands in for the socket that `HTTPResponse` reads."""

    def __init__(self, answer, content):
        headers = [pair for pair in answer["headers"] if pair[0].lower() not in _OWN_RESPONSE_HEADERS]
        lines = [f"HTTP/1.1 {answer['status']} {answer.get('statusText', '')}", *map(": ".join, headers)]
        head = "\r\n".join([*lines, f"content-length: {len(content)}", "", ""])
        self.data = head.encode("latin-1" if max(head) < "\u0100" else "utf-8") + content

    def makefile(self, *_arguments):
        return io.BufferedReader(io.BytesIO(self.data))


def patch(module):
    import http.client

    def open_request(_handler, request):
        headers = {name.lower(): header_text(value) for name, value in request.header_items()}
        headers = {name: value for name, value in headers.items() if name not in _OWN_REQUEST_HEADERS}
        timeout = request.timeout if isinstance(request.timeout, (int, float)) else None
        method = request.get_method()
        try:
            received = send(method, request.full_url, headers, _body_of(request.data), "manual", timeout)
        except FetchError as error:
            raise module.URLError(str(error)) from None
        response = http.client.HTTPResponse(_Received(*received), method=method)
        response.begin()
        response.url, response.msg = request.get_full_url(), response.reason
        return response

    class HTTPSHandler(module.AbstractHTTPHandler):
        """Takes an SSL context and ignores it: the server always checks certificates."""

        def __init__(self, debuglevel=None, context=None, check_hostname=None):
            super().__init__(debuglevel)

        https_open = open_request
        https_request = module.AbstractHTTPHandler.do_request_

    module.HTTPHandler.http_open = open_request
    module.HTTPSHandler = HTTPSHandler
    # Without it, as when there is no `ssl`, urllib leaves the handler out.
    vars(http.client).setdefault("HTTPSConnection", http.client.HTTPConnection)
