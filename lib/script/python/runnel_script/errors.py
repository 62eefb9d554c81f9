"""Turns exceptions into failures as lib/flow/failure.ts defines them."""

import linecache
import traceback

SCRIPT_FILE = "script.py"
MAX_MESSAGE_CHARS = 4_000
MAX_STACK_CHARS = 16_000


class Refusal(BaseException):
    """A failure that Runnel raises itself. A script's `except Exception` does not swallow it."""

    def __init__(self, reason, message, **place):
        super().__init__(message)
        self.reason = reason
        self.place = place


def failure(reason, message, stack="", **place):
    return {
        "code": "TIMEOUT" if reason == "timeout" else "RUNTIME_ERROR",
        "reason": reason,
        "message": message[:MAX_MESSAGE_CHARS],
        "stack": stack[-MAX_STACK_CHARS:],
        **place,
    }


def place_at(line, byte_offset):
    """Python counts columns in UTF-8 bytes from 0, and editors in UTF-16 units from 1."""
    if byte_offset is None:
        return {"line": line}
    before = linecache.getline(SCRIPT_FILE, line).encode()[:byte_offset].decode(errors="ignore")
    return {"line": line, "column": len(before.encode("utf-16-le")) // 2 + 1}


def syntax_failure(error):
    message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
    if "'return' outside function" in message:
        message += ". A Python script gives its value by assigning to `result` or by printing, as its style says."
    line, offset = getattr(error, "lineno", None), getattr(error, "offset", None)
    if not line:
        return failure("syntax", message)
    before = linecache.getline(SCRIPT_FILE, line)[: max((offset or 1) - 1, 0)]
    return failure("syntax", message, **place_at(line, len(before.encode())))


def _keep_own_frames(report):
    """Drops the frames of Runnel and of libraries, in causes and the members of groups too."""
    pending = [report]
    while pending:
        current = pending.pop()
        current.stack[:] = [frame for frame in current.stack if frame.filename == SCRIPT_FILE]
        linked = [current.__cause__, current.__context__, *(getattr(current, "exceptions", None) or ())]
        pending.extend(filter(None, linked))


def sole_error(error):
    """A task group wraps even a single error, which is the one that the user needs to see."""
    while type(error).__name__ == "ExceptionGroup" and len(getattr(error, "exceptions", ())) == 1:
        error = error.exceptions[0]
    return error


def exception_failure(error, advise):
    """`advise` gives a sentence on what to do about an exception, or None."""
    error = sole_error(error)
    report = traceback.TracebackException.from_exception(error, lookup_lines=False)
    _keep_own_frames(report)
    place = error.place if isinstance(error, Refusal) else {}
    if report.stack:
        frame = report.stack[-1]
        place = place_at(frame.lineno, getattr(frame, "colno", None))
    if isinstance(error, Refusal):
        return failure(error.reason, str(error), "".join(report.stack.format()), **place)
    message = "".join(report.format_exception_only()).strip()
    if advice := advise(error):
        message = f"{message.rstrip('.')}. {advice}"
    reason = "library" if isinstance(error, ModuleNotFoundError) else "exception"
    if vars(error).get("_runnel_blames_setting"):
        reason = "config"
    return failure(reason, message, "".join(report.format()).rstrip(), **place)


def innermost_line(frames):
    """The last line of the script among (frame, line) pairs, outermost first. It allocates next to nothing."""
    found = None
    for frame, line in frames:
        if frame.f_code.co_filename == SCRIPT_FILE and line:
            found = line
    return found
