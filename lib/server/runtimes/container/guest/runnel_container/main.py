"""Runs one script and exits."""

import atexit
import gc
import io
import json
import os
import site
import sys
import time

from runnel_script.run import Run

from .lines import open_line
from .proxy import hand_over_ports, show_refusals

_EVENTS = 3
_encode = json.JSONEncoder().encode
_getpid, _write, _exit = os.getpid, os.write, os._exit


def _send_json(kind, text):
    line = memoryview(b"%s %s\n" % (kind.encode(), text))
    while line:
        line = line[_write(_EVENTS, line) :]


def _send(kind, event):
    _send_json(kind, _encode(event).encode())


def _cpu_ms():
    times = os.times()
    return (time.process_time() + times.children_user + times.children_system) * 1000


class _Host:
    cpu_at_start_ms = None

    def __init__(self, calls_port):
        self.open_line = lambda: open_line(calls_port)

    def started(self):
        with open("/proc/self/status", "rb") as status:
            kilobytes = next((int(line.split()[1]) for line in status if line.startswith(b"RssAnon:")), 0)
        self.cpu_at_start_ms = _cpu_ms()
        _send("started", {"memoryBytes": kilobytes * 1024, "cpuMs": self.cpu_at_start_ms})

    def log(self, level, text):
        _send("log", {"level": level, "text": text})

    def advise(self, error):
        if isinstance(error, ModuleNotFoundError):
            return "Add its package to the step's Requirements."


class _Run(Run):
    files_are_memory = False

    def __init__(self, job, host):
        super().__init__(job, host)
        if self.rule.get("prints"):
            # The value is the real standard output, which subprocesses write to as well.
            self.streams[0] = io.TextIOWrapper(
                open(1, "wb", closefd=False), "utf-8", "backslashreplace", newline="\n", line_buffering=True
            )

    def close(self):
        """Does what the end of a program would, such as flushing the files that the script left open."""
        atexit._run_exitfuncs()
        self.flush()
        self.scope.clear()
        gc.collect()


def main():
    hand_over_ports()
    os.set_inheritable(_EVENTS, False)
    job = json.loads(sys.stdin.buffer.readline())
    names_json = sys.stdin.buffer.read()

    # The guest's own folder goes last, for the `runnel` module.
    sys.path[:] = [os.getcwd(), *sys.path[1:], sys.path[0]]
    if packages := job.get("sitePackages"):
        sys.path.insert(1, packages)
        site.addsitedir(packages)
    show_refusals()
    # What is loaded so far is never garbage, so collections need not visit it.
    gc.freeze()

    host, own_pid = _Host(job.get("callsPort")), _getpid()
    run = _Run(job, host)
    run.prepare()
    outcome, value = run.execute(names_json)
    # A forked copy that reaches the script's end does not speak for it.
    if _getpid() == own_pid:
        cpu_ms = 0 if host.cpu_at_start_ms is None else _cpu_ms() - host.cpu_at_start_ms
        run.close()
        if value:
            _send_json("value", value)
        _send("done", {**outcome, "cpuTimeMs": cpu_ms})
    _exit(0)
