"""What can be asked of a frame that has stopped at a site."""

import functools
import types

from .instrument import ITEM
from .limits import ASKED, LISTED
from .members import ABSENT, is_a, member_of, name_of_type, objects_in
from .view import see


def names_in(frame):
    """One namespace, so that a comprehension in an expression sees the frame's variables."""
    names = {**frame.f_globals, **frame.f_locals}
    return {"item": names[ITEM], **names} if ITEM in names else names


def run(frame, expression):
    return eval(_compiled(expression), names_in(frame))


@functools.cache
def _compiled(expression):
    return compile(f"({expression.strip()}\n)", "<console>", "eval")


def describe(error):
    return f"{name_of_type(type(error))}: {error.msg if isinstance(error, SyntaxError) else error}"


class Inspector:
    def __init__(self, names, scope):
        self.provided = dict(scope)
        # Now, since the script may go on to sort or change its input.
        self.given = objects_in(names)
        # Each frame sees the top level, which need be looked at only once.
        self.seen = {}

    def variables(self, frame):
        own = {} if frame.f_locals is frame.f_globals else dict(frame.f_locals)
        free = frame.f_code.co_freevars
        found = [(name, "local", value) for name, value in own.items() if name not in free]
        found += [(name, "closure", value) for name, value in own.items() if name in free]
        for name, value in frame.f_globals.items():
            if name not in own and self.provided.get(name, ABSENT) is not value and not is_a(value, types.ModuleType):
                found.append((name, "script", value))
        if ITEM in frame.f_locals and all(name != "item" for name, _, _ in found):
            found.insert(0, ("item", "local" if own else "script", frame.f_locals[ITEM]))
        return [
            {"name": name, "scope": scope, **self._see(value)}
            for name, scope, value in found
            if type(name) is str and name.isidentifier() and not name.startswith("__")
        ]

    def _see(self, value):
        if id(value) not in self.seen:
            self.seen[id(value)] = see(value, LISTED, self.given)
        return self.seen[id(value)]

    def evaluate(self, frame, expression):
        try:
            return {"value": see(run(frame, expression), ASKED, self.given)}
        except BaseException as error:
            return {"error": describe(error)}

    def look(self, frame, path):
        value = functools.reduce(member_of, path, names_in(frame))
        if value is ABSENT:
            return {"error": f"{'.'.join(map(str, path))} has no value here."}
        return {"value": see(value, ASKED, self.given)}
