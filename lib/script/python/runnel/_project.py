"""The project's collections and tools."""

import math
import re

from runnel_script import current

from ._calls import call


def _check_filter(value, path):
    """JSON would turn these numbers into null, and the filter would then match other records."""
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{path} is {value}, which no record can hold. To match a missing field, use None.")
    if isinstance(value, (dict, list, tuple, set, frozenset)):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            _check_filter(member, f"{path}[{key!r}]")


class Collections:
    """The collections that the step lists."""

    def get(self, name, id):
        """The record with this id. Raises if there is none."""
        return call("collections.get", name=name, id=id)

    def list(self, name, filter=None, page=None, *, limit=None, offset=None, sort=None):
        """The records that match the filter. With no limit it gives all, and raises past 10,000."""
        _check_filter(filter, "filter")
        named = {"limit": limit, "offset": offset, "sort": sort}
        page = {**(page or {}), **{key: value for key, value in named.items() if value is not None}}
        return call("collections.list", name=name, filter=filter, page=page or None)

    def create(self, name, data):
        """Adds a record, and gives it."""
        return call("collections.create", name=name, data=data)

    def update(self, name, id, changes, options=None):
        """Changes some fields of a record, and gives it. With {"if": filter} it gives None unless the record matches."""
        _check_filter(options, "options")
        return call("collections.update", name=name, id=id, changes=changes, options=options)

    def delete(self, name, id):
        """Removes a record."""
        return call("collections.delete", name=name, id=id)

    def upsert(self, name, records):
        """Adds each record, or changes the one with the same unique fields."""
        return call("collections.upsert", name=name, records=records)


def _function_name(tool):
    return re.sub(r"^\d", r"_\g<0>", re.sub(r"\W", "_", tool, flags=re.ASCII))


class Tools:
    """The tools that the step lists: `tools.find_order({"id": 7})`, or `tools["find-order"](id=7)`."""

    def __getitem__(self, key):
        granted = current.run.job["tools"]
        # A tool that is not granted is left to the server, which says so.
        name = key if key in granted else next((tool for tool in granted if _function_name(tool) == key), key)

        def tool(input=None, /, **fields):
            return call("tool.call", name=name, input={**(input or {}), **fields} if fields else input)

        return tool

    def __getattr__(self, key):
        if key.startswith("__"):
            raise AttributeError(key)
        return self[key]

    def __iter__(self):
        return iter(current.run.job["tools"])

    def __dir__(self):
        return map(_function_name, self)


collections = Collections()
tools = Tools()
