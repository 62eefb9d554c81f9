"""The flow's store."""

import math

from ._calls import call


def _finite(name, value):
    """JSON would turn such a number into null, which deletes the key."""
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{name} is {value}, which the store cannot hold.")
    return value


class Store:
    """This flow's values, kept between runs. A test run writes to a copy."""

    def get(self, key):
        """The key's value, or None."""
        return call("store.get", key=key)

    def set(self, key, value):
        """Gives the key a value."""
        call("store.set", key=key, value=_finite("value", value))

    def delete(self, key):
        """Removes the key."""
        call("store.delete", key=key)

    def increment(self, key, by=1):
        """Adds to the key's number, atomically, and gives the sum."""
        if by is None:
            raise TypeError("by is None, and must be a number.")
        return call("store.increment", key=key, by=_finite("by", by))

    def swap(self, key, expected, value):
        """Sets the key only if it holds what is expected, atomically, and says whether it did."""
        return call("store.swap", key=key, expected=_finite("expected", expected), value=_finite("value", value))


store = Store()
