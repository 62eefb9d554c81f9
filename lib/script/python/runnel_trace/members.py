"""Reads values without running anything of the script's: no property, `__repr__`, `__iter__` or `__getattr__`."""

import collections
import itertools
import types

ABSENT = object()
MAX_VISITED = 200_000

_type_field = type.__dict__
name_of_type = _type_field["__name__"].__get__
_bases_of, _fields_of = _type_field["__mro__"].__get__, _type_field["__dict__"].__get__
_LISTS = (list, tuple, set, frozenset, collections.deque)
_OPAQUE = (str, bytes, bytearray, int, float, type(None), type, types.ModuleType, types.FunctionType)
_VIEWS = (type({}.keys()), type({}.values()), type({}.items()))


def is_a(value, bases):
    """`isinstance` would ask the value for its `__class__`."""
    return issubclass(type(value), bases)


def list_base(value):
    return next((base for base in (*_LISTS, *_VIEWS) if is_a(value, base)), None)


def attributes(value):
    found = {}
    if is_a(value, _OPAQUE):
        return found
    for base in _bases_of(type(value))[:-1]:
        for name, field in _fields_of(base).items():
            if name == "__dict__" and type(field) is types.GetSetDescriptorType:
                found.update(dict.items(field.__get__(value)))
            elif type(field) is types.MemberDescriptorType and not name.startswith("__"):
                try:
                    found[name] = field.__get__(value)
                except AttributeError:
                    pass
    return found


def members(value):
    """How many there are, and each with its key."""
    if is_a(value, dict):
        base = collections.OrderedDict if type(value) is collections.OrderedDict else dict
        return dict.__len__(value), base.items(value)
    if base := list_base(value):
        return base.__len__(value), enumerate(base.__iter__(value))
    found = attributes(value)
    return len(found), found.items()


def key_text(key, index):
    if type(key) is str:
        return key
    is_plain = type(key) in (int, float, bool, type(None))
    is_row = type(key) is tuple and all(type(part) in (str, int) for part in key)
    return repr(key) if is_plain or is_row else f"[key {index}]"


def member_of(value, key):
    if type(value) is list and type(key) is int:
        return value[key] if -len(value) <= key < len(value) else ABSENT
    if type(value) is dict and key in value:
        return value[key]
    pairs = itertools.islice(members(value)[1], MAX_VISITED)
    return next((member for index, (other, member) in enumerate(pairs) if key_text(other, index) == str(key)), ABSENT)


def objects_in(root):
    """The objects within a value, by id. Each is (object, holder's entry, key), and keeps its id its own."""
    queue = [] if is_a(root, _OPAQUE) else [(root, None, None)]
    found = {id(root): entry for entry in queue}
    for entry in queue:
        holder = entry[0]
        kind = type(holder)
        for key, member in holder.items() if kind is dict else enumerate(holder) if kind is list else members(holder)[1]:
            if type(member) is not str and not issubclass(type(member), _OPAQUE) and id(member) not in found:
                queue.append(found.setdefault(id(member), (member, entry, key)))
                if len(queue) > MAX_VISITED:
                    return found
    return found
