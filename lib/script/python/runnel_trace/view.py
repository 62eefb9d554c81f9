"""Values as text and as JSON, each within a bound."""

import datetime
import decimal
import enum
import fractions
import itertools
import math
import pathlib
import re
import types
import uuid
import zoneinfo

from .limits import LINE_LENGTH
from .members import attributes, is_a, key_text, list_base, members, name_of_type

# The `repr` of exactly these types is short, and calls no other.
_PLAIN = (
    *(type(None), type(...), bool, float, complex, range, re.Pattern, re.Match, types.FunctionType),
    *(datetime.date, datetime.timedelta, datetime.timezone, zoneinfo.ZoneInfo),
    *(decimal.Decimal, fractions.Fraction, uuid.UUID, pathlib.PosixPath, pathlib.PurePosixPath),
)
_PLAIN_IDS = {id(kind) for kind in _PLAIN}
_BRACKETS = {"list": "[]", "tuple": "()", "set": "{}", "dict": "{}"}
_MAX_DEPTH = 8


def _leaf(value, length):
    kind = type(value)
    if id(kind) in _PLAIN_IDS:
        return f"<function {value.__name__}>" if kind is types.FunctionType else repr(value)
    if is_a(value, enum.Enum):
        return f"{name_of_type(kind)}.{object.__getattribute__(value, '_name_')}"
    if is_a(value, int):
        bits = int.bit_length(value)
        return int.__repr__(value) if bits < 10_000 else f"<int of {bits} bits>"
    for base in (str, bytes, bytearray):
        if is_a(value, base):
            return repr(base.__getitem__(value, slice(length)))
    if (kind is datetime.datetime or kind is datetime.time) and id(type(value.tzinfo)) in _PLAIN_IDS:
        return repr(value)
    if is_a(value, float):
        return float.__repr__(value)
    if is_a(value, type):
        return f"<class {name_of_type(value)}>"
    if is_a(value, BaseException):
        arguments = BaseException.args.__get__(value)
        return f"{name_of_type(kind)}({', '.join(_leaf(one, length) or '…' for one in arguments[:5] if one is not value)})"
    if not is_a(value, dict) and not list_base(value):
        fields = attributes(value)
        if name_of_type(kind) == "Response" and type(fields.get("status")) is int:
            return f"<Response {fields['status']}>"
        if not fields:
            return f"<{name_of_type(kind)}>"
    return None


def _pieces(value, enclosing=()):
    """A piece at a time, so that a large value costs no more than a small one."""
    if (leaf := _leaf(value, LINE_LENGTH)) is not None:
        yield leaf
        return
    if id(value) in enclosing or len(enclosing) == _MAX_DEPTH:
        yield "..."
        return
    name, enclosing = name_of_type(type(value)), (*enclosing, id(value))
    is_dict, is_list = is_a(value, dict), list_base(value)
    size, pairs = members(value)
    inner = "{}" if is_dict else "[]" if is_list else ""
    is_bare = name in _BRACKETS and (size or name != "set")
    opening, closing = _BRACKETS[name] if is_bare else (f"{name}({inner[:1]}", f"{inner[1:]})")
    yield opening
    for index, (key, member) in enumerate(pairs):
        if index:
            yield ", "
        if is_dict:
            yield from _pieces(key, enclosing)
        if not is_list:
            yield ": " if is_dict else f"{key_text(key, index)}="
        yield from _pieces(member, enclosing)
    yield ",)" if name == "tuple" and size == 1 else closing


def clip(text):
    text = text[: LINE_LENGTH + 1].replace("\n", " ")
    return text if len(text) <= LINE_LENGTH else text[: LINE_LENGTH - 1] + "…"


def short_text(value):
    text = ""
    try:
        for piece in _pieces(value):
            if len(text := text + piece) > LINE_LENGTH:
                break
    except Exception:
        text += "…"
    return clip(text)


def _to_json(root, room, cuts, stand_ins):
    left = room["values"]

    def convert_and_note(value, enclosing, path):
        json = convert(value, enclosing, path)
        if type(json) is str and type(value) is not str:
            stand_ins.append(path)
        return json

    def convert(value, enclosing, path):
        nonlocal left
        left -= 1
        kind = type(value)
        if kind is str:
            left -= min(len(value), room["characters"]) >> 8
            if len(value) <= room["characters"]:
                return value
            cuts[f"text past {room['characters']} characters"] = None
            return value[: room["characters"]] + "…"
        if value is None or kind is bool or (kind is int and abs(value) < 2**53) or (kind is float and math.isfinite(value)):
            return value
        if kind is not dict and kind is not list and (leaf := _leaf(value, room["characters"])) is not None:
            return leaf
        if id(value) in enclosing:
            cuts["a part that holds itself"] = None
            return "[Circular]"
        size, pairs = members(value)
        if size and (left <= 0 or len(enclosing) >= room["depth"]):
            cuts["inner parts"] = None
            return f"[{name_of_type(kind)} of {size}]"
        enclosing = (*enclosing, id(value))
        as_list, items = kind is not dict and list_base(value), {}
        for index, (key, member) in enumerate(itertools.islice(pairs, room["items"])):
            name = key_text(key, index)
            items[name] = convert_and_note(member, enclosing, [*path, index if as_list else name])
        if size > room["items"]:
            cuts[f"items past the first {room['items']}"] = None
            stand_ins.append([*path, len(items) if as_list else "…"])
            items["…"] = f"… {size - room['items']} more"
        return list(items.values()) if as_list else items

    try:
        return convert_and_note(root, (), [])
    except Exception:
        cuts["what only the script's code could tell"] = None
        stand_ins[:] = [[]]
        return "[Not shown]"


def see(value, room, given):
    """A `SeenValue`. `given` holds the objects of the script's input."""
    cuts, stand_ins = {}, []
    json = _to_json(value, room, cuts, stand_ins)
    seen = {"type": name_of_type(type(value)), "text": short_text(value), "json": json}
    if stand_ins:
        seen["standIns"] = stand_ins
    if cuts:
        seen["cut"] = f"Left out: {'; '.join(cuts)}."
    entry = given.get(id(value))
    while entry and entry[1]:
        seen.setdefault("inputPath", []).insert(0, entry[2])
        entry = entry[1]
    return seen
