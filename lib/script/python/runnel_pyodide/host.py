"""What the host calls. A request and a reply are each a head of JSON and a body."""

import contextlib
import gc
import importlib.util
import json
import marshal
import sys
import traceback
import warnings

from runnel_script import current
from runnel_script.errors import Refusal, exception_failure, innermost_line
from runnel_script.reads import may_import_beyond, read_paths
from runnel_script.run import Run
from runnel_script.values import encode_value, too_deep

from . import chance
from .adapt import adapt, advise
from .channel import Line, send

# Each of these is free to import in a script, and adds to what is copied back before every run.
PRELOADED = """
    array base64 bisect calendar collections copy csv dataclasses datetime decimal enum fractions functools hashlib heapq
    hmac html itertools logging math operator pathlib pprint random re secrets statistics string tempfile textwrap
    typing unicodedata urllib.parse uuid zoneinfo _strptime encodings.utf_16_le encodings.utf_8_sig runnel
""".split()

_decode = json.JSONDecoder().decode
_encode = json.JSONEncoder().encode
_OWN_MODULES = {*sys.stdlib_module_names, "runnel"}


class _Host:
    advise = staticmethod(advise)

    def open_line(self):
        chance.tell_if_drawn()
        return Line()

    def started(self):
        send("started")

    def log(self, level, text):
        send("log", level, text)


def _create_tracer(probe):
    """It is kept out of the image, which the server uses too."""
    sys.path.insert(0, "/tracer")
    from runnel_trace import create_tracer

    del sys.path[0]
    return create_tracer(probe, lambda *finding: send("finding", *finding))


def _prepare(job, _body):
    Run(job, _Host(), _create_tracer(job["probe"]) if "probe" in job else None).prepare()
    return None, None


def _run(seed, names_json):
    chance.seed(seed)
    outcome = current.run.execute(names_json)
    chance.tell_if_drawn()
    return outcome


def _after_halt(has_overflowed_stack, _body):
    """The host cut the run short. Its frames were never unwound, so they still say where it was."""
    chance.tell_if_drawn()
    line = innermost_line(reversed(list(traceback.walk_stack(sys._getframe()))))
    if has_overflowed_stack and current.run.is_writing_value and not line:
        return current.run.outcome(exception_failure(too_deep(current.run.limits), advise)), None
    return {**current.run.outcome(), "line": line}, None


def _wrote(descriptor, data):
    # The sink remembers an overflow, and the run fails on it at its end.
    with contextlib.suppress(Refusal):
        current.run.sinks[descriptor - 1].write(data)
    return None, None


def _compile(_request, source):
    """A wheel's module as a .pyc file that is not checked against its source, or nothing if it does not compile."""
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(source, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return None, None
    return None, importlib.util.MAGIC_NUMBER + b"\x01" + bytes(11) + marshal.dumps(code)


_OPERATIONS = {
    "compile": _compile,
    "wrote": _wrote,
    "prepare": _prepare,
    "run": _run,
    "afterHalt": _after_halt,
    "reads": lambda code, _: (read_paths(code), None),
    "needsWheels": lambda code, _: (may_import_beyond(code, _OWN_MODULES), None),
}


def handle(head, body):
    operation, request = _decode(head.decode())
    reply, value = _OPERATIONS[operation](request, body)
    return _encode(reply).encode(), value or b""


def prepare_image():
    for name in PRELOADED:
        importlib.import_module(name)
    adapt()
    # The first value that is written compiles a regular expression, which takes longer than most scripts do.
    encode_value({"a": [1]}, "", {"outputBytes": 100, "jsonDepth": 10}, [], None)
    sys.setrecursionlimit(3000)
    sys.path[:] = [*(path for path in sys.path if path.endswith(".zip")), "/wheels"]
    gc.collect()
    # What is in the image is never garbage, so collections during a run need not visit it.
    gc.freeze()
