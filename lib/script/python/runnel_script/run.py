"""One run of one script. It changes the interpreter for good, so each run needs a fresh one."""

import builtins
import contextlib
import errno
import json
import sys
import traceback

from . import current
from .errors import SCRIPT_FILE, Refusal, exception_failure, failure, innermost_line, sole_error, syntax_failure
from .leftovers import finish_tasks, finish_threads, watch_tasks, watch_threads
from .logs import Log, LogSink, ValueSink
from .prepare import check_imports, compile_script, main_module
from .signature import MAIN_NEVER_CALLED, arguments_by_name, has_uncalled_main
from .values import encode_value, log_text, printed_value, too_large

# inspect.CO_COROUTINE. Importing inspect would add a third to the time that CPython takes to start a script.
_CO_COROUTINE = 0x80
_NO_VALUE = object()
_builtin_print = print


class Run:
    """
    `job` is a `GuestJob` without its names. `host` has `started()`, `log(level, text)`, `open_line()`, which gives a
    stream for one call's frames, and `advise(error)`, which gives a sentence on what to do about an exception, or None.
    Only the preview has a `tracer`, from runnel_trace.
    """

    files_are_memory = True

    def __init__(self, job, host, tracer=None):
        current.run = self
        self.job, self.host = job, host
        self.rule, self.limits = job["source"]["value"], job["limits"]
        self.warnings = []
        self.tracer = tracer
        self.tree = self.code = self.syntax_error = None
        self.is_main_uncalled = False
        self.scope = {}
        self.arguments = (), {}
        self.loop = None
        self.unseen_errors = []
        self.is_writing_value = False
        log = Log(self.log, self.warnings)
        output = ValueSink(1, self.limits) if self.rule.get("prints") else LogSink(1, log, "log")
        self.sinks = [output, LogSink(2, log, "error")]
        self.streams = [sink.as_text() for sink in self.sinks]
        self.logged_streams = self.streams[1:] if self.rule.get("prints") else self.streams

    def prepare(self):
        """Does what is the same in every run of the job. None of the script runs."""
        try:
            self.tree, self.code = compile_script(self.job["source"], self.warnings)
            self.is_main_uncalled = has_uncalled_main(self.tree)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self.syntax_error = syntax_failure(error)

    def execute(self, names_json):
        """After `prepare`. Gives a `GuestOutcome` without its value and time, and the value as UTF-8 JSON or None."""
        if self.syntax_error or self.job["source"].get("parseOnly"):
            return self.outcome(self.syntax_error), None
        tree, code = self.tree, self.code
        try:
            check_imports(tree, code, self.host.advise)
            names = json.loads(names_json)
            if self.rule.get("byName"):
                self.arguments = arguments_by_name(tree, names)
            self.scope = main_module(names, self.job.get("spread"), self.rule.get("byName"))
            if self.tracer:
                code = self.tracer.compile(tree, code)
                self.tracer.begin(names, self.scope)
            value = self.evaluate(code)
            if value is _NO_VALUE:
                if self.is_main_uncalled:
                    self.warnings.append(MAIN_NEVER_CALLED)
                return self.outcome(), None
            self.is_writing_value = True
            text = encode_value(value, self.rule.get("variable", "output"), self.limits, self.warnings, self.wait)
            return self.outcome(), text
        except MemoryError as error:
            # Reporting takes memory too, so first let go of what the script holds.
            self.scope.clear()
            traceback.clear_frames(error.__traceback__)
            line = innermost_line(traceback.walk_tb(error.__traceback__))
            message = f"MemoryError: The script used more than its {self.limits['memoryMb']} MB of memory."
            return self.outcome(failure("memory", message, **({"line": line} if line else {}))), None
        except BaseException as error:
            if self.tracer:
                self.tracer.failed(sole_error(error))
            report = exception_failure(error, self.host.advise)
            if self.files_are_memory and isinstance(error, OSError) and error.errno == errno.ENOSPC:
                message = f"The script's files and data took more than its {self.limits['memoryMb']} MB of memory."
                report.update(reason="memory", message=message)
            return self.outcome(report), None

    def evaluate(self, code):
        sys.argv = [SCRIPT_FILE]
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__ = self.streams
        builtins.print = self.print
        # Only the debugger stops there, and it needs no hook for that.
        sys.breakpointhook = lambda *_arguments, **_options: None
        may_call = self.job["features"].get("network") or "runnel" in self.job["source"]["code"]
        if may_call:
            watch_threads(self.unseen_errors)
        self.host.started()
        returned = _NO_VALUE
        try:
            pending = eval(code, self.scope)
            if code.co_flags & _CO_COROUTINE:
                self.wait(pending)
            returned = self.call_entry()
        except SystemExit as request:
            if request.code not in (None, 0):
                raise
        if may_call:
            finish_tasks(self.loop, self.unseen_errors)
            finish_threads()
            if self.unseen_errors:
                raise self.unseen_errors[0]
        return self.take_value() if returned is _NO_VALUE else returned

    def call_entry(self):
        if "entry" not in self.rule:
            return _NO_VALUE
        positional, keywords = self.arguments
        returned = self.scope[self.rule["entry"]](*positional, **keywords)
        return self.wait(returned) if hasattr(returned, "__await__") else returned

    def encode(self, value, name):
        """A call's arguments as UTF-8 JSON, by the same table as the script's value."""
        return encode_value(value, name, self.limits, self.warnings, self.wait)

    def take_value(self):
        if self.rule.get("variable") in self.scope:
            return self.scope[self.rule["variable"]]
        if not self.rule.get("prints"):
            return _NO_VALUE
        self.flush()
        if self.sinks[0].has_overflowed:
            raise too_large(self.limits)
        return printed_value(self.sinks[0].output, self.limits) if self.sinks[0].output else _NO_VALUE

    def wait(self, awaitable):
        import asyncio

        # One loop for the whole run, so that a task left in the value can still finish.
        if not self.loop:
            self.loop = getattr(awaitable, "_loop", None) or asyncio.new_event_loop()
            watch_tasks(self.loop, self.unseen_errors)
        return self.loop.run_until_complete(awaitable)

    def print(self, *values, sep=" ", end="\n", file=None, flush=False):
        """Prints as the built-in does, but dicts and lists reach the log as JSON."""
        stream = sys.stdout if file is None else file
        if stream in self.logged_streams:
            values = [log_text(value) for value in values]
        if self.tracer and stream in self.streams:
            self.tracer.printing(values)
        _builtin_print(*values, sep=sep, end=end, file=file, flush=flush)

    def log(self, level, text):
        self.host.log(level, text)
        if self.tracer:
            self.tracer.logged()

    def flush(self):
        # The script may have put streams of its own in place, or closed ours.
        for stream in (sys.stdout, sys.stderr, *self.streams):
            with contextlib.suppress(Exception, Refusal):
                stream.flush()
        for sink in self.sinks:
            sink.finish()

    def outcome(self, error=None):
        self.flush()
        outcome = {"warnings": self.warnings}
        if error:
            outcome["error"] = error
        if self.tracer:
            self.tracer.flush()
        return outcome
