"""The lines that ran. The interpreter tells of each line once, so the script runs at its full speed."""

import sys
import types

_monitoring = sys.monitoring
TOOL = 4


class Coverage:
    def __init__(self, send):
        self.send = send
        self.lines, self.ran = set(), set()

    def compile(self, _tree, code):
        _monitoring.use_tool_id(TOOL, "runnel")
        _monitoring.register_callback(TOOL, _monitoring.events.LINE, self._reach)
        self._watch(code)
        return code

    def _watch(self, code):
        _monitoring.set_local_events(TOOL, code, _monitoring.events.LINE)
        self.lines.update(line for _, _, line in code.co_lines() if line)
        for inner in code.co_consts:
            if isinstance(inner, types.CodeType) and inner.co_name != "__annotate__":
                self._watch(inner)

    def _reach(self, _code, line):
        self.ran.add(line)
        return _monitoring.DISABLE

    def flush(self):
        if self.lines:
            self.send({"coverage": {"ran": sorted(self.ran & self.lines), "missed": sorted(self.lines - self.ran)}}, False)

    def _ignore(self, *_arguments):
        pass

    begin = printing = logged = failed = _ignore
