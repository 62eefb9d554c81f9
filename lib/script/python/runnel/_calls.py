"""One call to the server. Every member of the module is made of these."""

import json

from runnel_script import current

from ._frames import read_frame, write_frame


class Error(Exception):
    """The server refused a call, or could not carry it out."""

    __module__ = "runnel"


def exchange(method, arguments, content=None, error=Error):
    """Gives the answer, and its content as bytes. Arguments that are None are left out."""
    run = current.run
    body = run.encode({name: value for name, value in arguments.items() if value is not None}, method)
    with run.host.open_line() as line:
        write_frame(line, {"type": "call", "question": 1, "method": method}, body, content)
        head, body, content = read_frame(line)
    if head["type"] == "refusal":
        refused = error(head["message"])
        refused._runnel_blames_setting = head.get("reason") == "config"
        raise refused
    return json.loads(body), content


def call(method, **arguments):
    return exchange(method, arguments)[0]
