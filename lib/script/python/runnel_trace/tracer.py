"""Joins an instrumented script to the probe that it runs for. It reads no clock and no random number."""

import ast
import builtins
import linecache
import sys
import traceback
import warnings

from runnel_script.errors import SCRIPT_FILE, place_at

from .calls import Calls
from .coverage import TOOL
from .inspector import Inspector
from .instrument import Instrumenter, hook_name
from .view import clip, short_text
from .watchers import create_watcher


def _site(first, last, within, function, pauses):
    end_offset = last.end_col_offset or len(linecache.getline(SCRIPT_FILE, last.end_lineno).rstrip().encode())
    end = place_at(last.end_lineno, end_offset)
    site = {**place_at(first.lineno, first.col_offset), "endLine": end["line"], "endColumn": end["column"]}
    return {**site, "within": within, "function": function, "pauses": pauses}


class Tracer:
    def __init__(self, probe, send):
        self.kind, self.send = probe["kind"], send
        reach, self.take = create_watcher(probe, self)
        self.values, self.logs = [], []
        self.last_printed = ()
        self.thrown_at = {}
        # By the id of a frame: the moment whose value an augmented assignment is about to give.
        self.wanted = {}

        def reach_and_keep(call, frame, site, moment):
            if wanted := reach(call, frame, site, moment):
                self.wanted[id(frame)] = wanted
            return wanted

        self.calls = Calls(reach_and_keep, follows=self.kind in ("trace", "origin"))
        self.inspector = self.origins = None
        if self.kind == "origin":
            from .origins import Origins

            self.origins = Origins(probe["path"], self.calls)

    def compile(self, tree, _code):
        instrumenter = Instrumenter(linecache.getlines(SCRIPT_FILE))
        instrumenter.body(tree)
        if self.origins:
            self.origins.instrument(tree)
        self.send({"sites": [_site(*site) for site in instrumenter.sites] if self.kind == "trace" else []}, False)
        with warnings.catch_warnings(action="ignore"):
            return compile(tree, SCRIPT_FILE, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)

    def begin(self, names, scope):
        if self.kind in ("state", "look", "evaluate"):
            self.inspector = Inspector(names, scope)
        hooks = {**self.calls.hooks, **self._value_hooks(), **(self.origins.hooks if self.origins else {})}
        for name, hook in hooks.items():
            setattr(builtins, hook_name(name), hook)
        if self.kind == "trace":
            sys.monitoring.use_tool_id(TOOL, "runnel")
            sys.monitoring.register_callback(TOOL, sys.monitoring.events.RAISE, self._raised)
            sys.monitoring.set_events(TOOL, sys.monitoring.events.RAISE)

    def _value_hooks(self):
        end_element = self.calls.end_element

        def value(wanted, given):
            if wanted and not callable(given):
                self.values.append((wanted - 1, short_text(given)))
            return given

        def result(wanted, given):
            if wanted and given is not None:
                value(wanted, given)

        def printed(wanted, _given):
            if wanted and self.last_printed:
                texts = (one if type(one) is str else short_text(one) for one in self.last_printed)
                self.values.append((wanted - 1, clip(" ".join(map(clip, texts)))))
            self.last_printed = ()

        return {
            **{"value": value, "result": result, "printed": printed},
            "changed": lambda given: value(self.wanted.get(id(sys._getframe(1))), given),
            "element_value": (lambda token, given: value(end_element(token), given)) if end_element else value,
        }

    def _moment(self, frame):
        call = self.calls.call_around(frame)
        return call.moment if call else -1

    def _raised(self, code, _offset, error):
        """Called in each frame that an exception passes through. The first of the script's is where it was thrown."""
        if code.co_filename == SCRIPT_FILE:
            deeper = traceback.walk_tb(error.__traceback__ and error.__traceback__.tb_next)
            if not any(frame.f_code.co_filename == SCRIPT_FILE for frame, _ in deeper):
                self.thrown_at[id(error)] = self._moment(sys._getframe(1))

    def printing(self, values):
        self.last_printed = values

    def logged(self):
        if self.kind == "trace":
            self.logs.append(self._moment(sys._getframe(1)))

    def failed(self, error):
        if error.__traceback__ and self.thrown_at.get(id(error), -1) >= 0:
            self.flush(thrownAt=self.thrown_at[id(error)])

    def flush(self, is_last=False, **finding):
        finding = {**self.take(), "values": self.values, "logs": self.logs, **finding}
        self.values, self.logs = [], []
        self.send(finding, is_last)

    def stop(self, **finding):
        self.flush(True, **finding)
