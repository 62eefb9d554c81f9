"""Standard output and standard error."""

import io

from .values import too_large

MAX_LINES = 500
MAX_LINE_CHARS = 10_000
_MAX_LINE_BYTES = 4 * MAX_LINE_CHARS + 1


class Log:
    """Hands each line to `emit(level, text)` as it is written, up to the limit."""

    def __init__(self, emit, warnings):
        self.emit, self.warnings = emit, warnings
        self.count = 0

    @property
    def is_closed(self):
        return self.count > MAX_LINES

    def add(self, level, line):
        self.count += 1
        if self.count <= MAX_LINES:
            text = line.removesuffix(b"\r").decode(errors="replace")
            self.emit(level, text if len(text) <= MAX_LINE_CHARS else text[:MAX_LINE_CHARS] + "…")
        elif self.count == MAX_LINES + 1:
            self.warnings.append(f"The log was cut after {MAX_LINES} lines.")


class _Sink(io.RawIOBase):
    def __init__(self, descriptor):
        self.descriptor = descriptor

    def writable(self):
        return True

    def fileno(self):
        return self.descriptor

    def as_text(self):
        return io.TextIOWrapper(self, "utf-8", "backslashreplace", newline="\n", line_buffering=True)


class LogSink(_Sink):
    """Cuts bytes into lines for the log."""

    def __init__(self, descriptor, log, level):
        super().__init__(descriptor)
        self.log, self.level = log, level
        self.unfinished = b""

    def write(self, data):
        if not self.log.is_closed:
            *lines, rest = (self.unfinished + data).split(b"\n", MAX_LINES + 1)
            self.unfinished = rest[:_MAX_LINE_BYTES]
            for line in lines:
                self.log.add(self.level, line[:_MAX_LINE_BYTES])
        return len(data)

    def finish(self):
        if self.unfinished:
            self.log.add(self.level, self.unfinished)
        self.unfinished = b""


class ValueSink(_Sink):
    """Keeps what is printed, for styles whose value it is."""

    def __init__(self, descriptor, limits):
        super().__init__(descriptor)
        self.limits = limits
        self.output = bytearray()
        self.has_overflowed = False

    def write(self, data):
        if self.has_overflowed:
            return len(data)
        # The last line break is not part of the value.
        if len(self.output) + len(data) > self.limits["outputBytes"] + 1:
            self.has_overflowed = True
            raise too_large(self.limits)
        self.output += data
        return len(data)

    def finish(self):
        pass
