"""Seeds `random`, and tells the host if the script has drawn on it. Only then does the run keep the seed."""

import random

from .channel import send

_get_state = random.getstate
_untouched = None


def seed(digits):
    global _untouched
    random.seed(int(digits, 16))
    _untouched = _get_state()


def tell_if_drawn():
    global _untouched
    if _untouched and _get_state() != _untouched:
        _untouched = None
        send("drew")
