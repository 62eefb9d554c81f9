"""Files. The other end is lib/engine/file-calls.ts."""

from itertools import count

from ._calls import call, exchange

_PIECE_BYTES = 4 * 2**20
_uploads = count(1)


def _bytes_of(data):
    # A buffer that has just been written to stands at its end, where reading would give nothing.
    if hasattr(data, "getvalue"):
        data = data.getvalue()
    elif hasattr(data, "read"):
        data = data.read()
    if isinstance(data, str):
        return data.encode()
    if isinstance(data, (bytes, bytearray, memoryview)):
        return bytes(data)
    raise TypeError(f"files.write takes a name, and then text, bytes or an open file, not {type(data).__name__}.")


class Files:
    """The files that this run was given, and those that it makes."""

    def read(self, file):
        """The bytes of a file, inline or stored."""
        answer, first = exchange("files.read", {"file": file})
        starts = range(len(first or b""), answer["size"], _PIECE_BYTES)
        return b"".join([first or b"", *(exchange("files.read", {"file": file, "start": at})[1] for at in starts)])

    def text(self, file, encoding=None):
        """The text of a file. Without an encoding, that is its byte-order mark's, its charset or UTF-8."""
        if encoding is None:
            return call("files.text", file=file)
        return self.read(file).decode(encoding).removeprefix("\ufeff")

    def write(self, filename, data, content_type=None):
        """Stores text, bytes or an open file, and gives the file."""
        whole = _bytes_of(data)
        head = {"upload": next(_uploads), "filename": filename, "contentType": content_type}
        for at in range(0, len(whole) or 1, _PIECE_BYTES):
            end = at + _PIECE_BYTES
            file, _ = exchange("files.write", {**head, "isLast": end >= len(whole)}, whole[at:end])
        return file


files = Files()
