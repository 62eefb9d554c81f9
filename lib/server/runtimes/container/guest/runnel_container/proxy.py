"""The jail's end of the egress proxy."""

import _socket
import io
import os
import sys

from runnel_script.on_import import on_import

_REFUSED = "Tunnel connection failed: 403 "
# The server is a Node.js process, and this is how its channel to a child announces a socket.
_HANDLE_MESSAGE = b'{"cmd":"NODE_HANDLE","type":"net.Server","msg":"%d"}\n'


def hand_over_ports():
    """In a jail, opens the ports that the server asks for and hands it the listening sockets, to answer from outside."""
    descriptor = os.environ.pop("NODE_CHANNEL_FD", None)
    if descriptor is None:
        return
    os.environ.pop("NODE_CHANNEL_SERIALIZATION_MODE", None)
    channel = _socket.socket(fileno=int(descriptor))
    for port in map(int, os.environ.pop("RUNNEL_PORTS").split(",")):
        listener = _socket.socket()
        listener.bind(("127.0.0.1", port))
        listener.listen(511)
        rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, listener.fileno().to_bytes(4, sys.byteorder))
        channel.sendmsg([_HANDLE_MESSAGE % port], [rights])
        listener.close()
    channel.close()


def _patch(module):
    import email.message

    do_open = module.AbstractHTTPHandler.do_open

    def open_or_refuse(handler, connection_class, request, **options):
        try:
            return do_open(handler, connection_class, request, **options)
        except module.URLError as error:
            if not str(error.reason).startswith(_REFUSED):
                raise
            body = io.BytesIO(str(error.reason).removeprefix(_REFUSED).encode())
        headers = email.message.Message()
        headers["Content-Type"] = "text/plain; charset=utf-8"
        response = module.addinfourl(body, headers, request.full_url, 403)
        response.msg = response.reason = "Forbidden"
        return response

    module.AbstractHTTPHandler.do_open = open_or_refuse


def show_refusals():
    """urllib raises on a refused HTTPS tunnel. This makes it the same 403 that HTTP gets."""
    on_import("urllib.request", _patch)
