"""Writes a script's value as JSON, by the table in docs/python.md."""

# Other modules are imported where they are used: most values need none, and CPython pays for each at every start.
import itertools
import json
import math
import re

from .errors import Refusal

MAX_INTEGER_DIGITS = 4300
_TOO_LONG = 10**MAX_INTEGER_DIGITS
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_DEPTH_CHANGE = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


def _simplify(value):
    """One step towards JSON for a type that JSON lacks. Raises TypeError if the table has no row for it."""
    import base64
    import dataclasses
    import datetime
    import decimal
    import uuid

    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, (decimal.Decimal, uuid.UUID)):
        return str(value)
    if isinstance(value, (bytes, bytearray, memoryview)):
        return base64.b64encode(value).decode()
    if isinstance(value, (set, frozenset)):
        try:
            return sorted(value)
        except TypeError:
            return list(value)
    if callable(getattr(type(value), "toJSON", None)):
        return value.toJSON()
    if dataclasses.is_dataclass(type(value)):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    raise _UnknownType


class _UnknownType(TypeError):
    pass


_to_text = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_simplify).encode


def _to_bytes(value):
    # Half a surrogate pair comes out as \udXXX, which is also its JSON escape.
    return _to_text(value).encode("utf-8", "backslashreplace")


def _refuse_repeated_keys(pairs):
    if len(dict(pairs)) < len(pairs):
        raise ValueError


def _quickly(value):
    """The C encoder's text. It writes 1 and "1" as two keys of one name, of which a reader would keep the last."""
    text = _to_bytes(value)
    if re.search(rb'":(?:(?<=[0-9]":)|(?<="true":|"null":)|(?<="false":))', text):
        json.loads(text, object_pairs_hook=_refuse_repeated_keys)
    return text


def _is_deeper(text, max_depth):
    """Measures the nesting of JSON text without a loop in Python."""
    if text.count(b"[") + text.count(b"{") <= max_depth:
        return False
    import array

    marks = text.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_DEPTH_CHANGE, _NOT_STRUCTURE)
    outside_strings = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    return max(itertools.accumulate(array.array("b", outside_strings)), default=0) > max_depth


def too_large(limits):
    size = limits["outputBytes"]
    shown = f"{round(size / 2**20, 1):g} MB" if size >= 2**20 else f"{size} bytes"
    return Refusal("size", f"The output is larger than {shown}. Return less, or split the work over a loop.")


def too_deep(limits):
    return Refusal("size", f"The output is nested more than {limits['jsonDepth']} levels deep. Flatten it.")


def _key_text(key):
    if isinstance(key, str):
        return key
    if key is None or isinstance(key, (int, float)):
        return json.dumps(key)
    import datetime

    return key.isoformat() if isinstance(key, (datetime.date, datetime.time)) else str(key)


class _Walk:
    """The slow way, for values that the C encoder refuses. It knows the path, so it can name what is wrong."""

    def __init__(self, name, limits, warnings, wait):
        self.name, self.limits, self.warnings, self.wait = name, limits, warnings, wait
        self.path = []
        self.enclosing = set()
        self.least_bytes = 0
        self.has_warned = False

    def where(self):
        return self.name + "".join(f"[{json.dumps(key, ensure_ascii=False)}]" for key in self.path)

    def plain(self, value):
        self.least_bytes += len(value) + 2 if isinstance(value, str) else 1
        if self.least_bytes > self.limits["outputBytes"]:
            raise too_large(self.limits)
        if isinstance(value, float) and not math.isfinite(value):
            if not self.has_warned:
                self.warnings.append(f"{self.where()} is {value}. JSON has no NaN or infinity, so they became null.")
            self.has_warned = True
            return None
        if isinstance(value, int) and abs(value) >= _TOO_LONG:
            raise Refusal("size", f"{self.where()} is an integer of more than {MAX_INTEGER_DIGITS} digits.")
        if value is None or isinstance(value, (str, int, float)):
            return value
        if id(value) in self.enclosing:
            return "[Circular]"
        self.enclosing.add(id(value))
        result = self.compound(value)
        self.enclosing.remove(id(value))
        return result

    def compound(self, value):
        if not isinstance(value, (dict, list, tuple)):
            import inspect

            return self.plain(self.wait(value) if inspect.isawaitable(value) else self.simplified(value))
        if len(self.path) >= self.limits["jsonDepth"]:
            raise too_deep(self.limits)
        if isinstance(value, dict):
            return self.fields(value)
        return [self.member(index, item) for index, item in enumerate(value)]

    def fields(self, value):
        fields = {}
        for key, item in value.items():
            text = _key_text(key)
            if text in fields:
                problem = f'{self.where()} has two keys that are both "{text}" as text'
                raise Refusal("exception", f"TypeError: {problem}. Give its keys one type, as with str(key).")
            fields[text] = self.member(text, item)
        return fields

    def member(self, key, value):
        self.path.append(key)
        result = self.plain(value)
        self.path.pop()
        return result

    def simplified(self, value):
        try:
            return _simplify(value)
        except _UnknownType:
            advice = "Wrap it in list()" if hasattr(type(value), "__iter__") else "Turn it into a dict, text or number"
            problem = f"{self.where()} is of type {type(value).__name__}, which has no JSON form"
            raise Refusal("exception", f"TypeError: {problem}. {advice}.") from None


def encode_value(value, name, limits, warnings, wait):
    """UTF-8 JSON. Messages call the value `name`, and `wait` gives the result of an awaitable."""
    try:
        text = _quickly(value)
    except (TypeError, ValueError, RecursionError, MemoryError):
        text = None
    if text is None:
        text = _to_bytes(_Walk(name, limits, warnings, wait).plain(value))
    if len(text) > limits["outputBytes"]:
        raise too_large(limits)
    if _is_deeper(text, limits["jsonDepth"]):
        raise too_deep(limits)
    return text


def _refuse_constant(name):
    raise ValueError(name)


_from_text = json.JSONDecoder(parse_constant=_refuse_constant).decode


def printed_value(output, limits):
    """Standard output without its last line break: parsed if it is JSON, and text otherwise."""
    if output.endswith(b"\n"):
        output = output[:-1].removesuffix(b"\r")
    try:
        text = output.decode()
    except UnicodeDecodeError:
        raise Refusal("exception", "What the script printed is not UTF-8 text. Print bytes as Base64.") from None
    if output.lstrip().startswith((b"[", b"{")) and _is_deeper(output, limits["jsonDepth"]):
        raise too_deep(limits)
    try:
        return _from_text(text)
    except ValueError:
        return text


def log_text(value):
    """An argument of `print` as the log shows it: a dict or list as JSON where it has a JSON form."""
    if type(value) in (dict, list):
        try:
            return _to_text(value)
        except (TypeError, ValueError):
            pass
    return str(value)
