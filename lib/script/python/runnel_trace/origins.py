"""Notes what a run writes, to tell at its end which moment last changed one variable or member."""

import ast
from sys import _getframe

from .inspector import names_in
from .instrument import call, place_of, statement_of
from .members import ABSENT, member_of, objects_in

_CHANGES_ITS_OBJECT = set(
    "append appendleft extend insert pop popleft popitem remove clear sort reverse update setdefault add discard".split()
)
_MAKERS = (ast.Dict, ast.List, ast.Set, ast.DictComp, ast.ListComp, ast.SetComp)


class _Writes(ast.NodeTransformer):
    """It goes over a tree that has its moments already, and adds none."""

    def __init__(self, name):
        self.name = name

    def binds(self, *targets):
        nodes = (node for target in targets if target for node in ast.walk(target))
        return any(isinstance(node, ast.Name) and node.id == self.name and type(node.ctx) is ast.Store for node in nodes)

    def wrote(self, node):
        return statement_of(call("wrote", node, ast.Name(self.name, ast.Load(), **place_of(node))))

    def takes(self, function):
        return any(isinstance(node, ast.arg) and node.arg == self.name for node in ast.walk(function.args))

    def visit(self, node):
        if isinstance(node, (ast.arg, ast.pattern, ast.TypeAlias)):
            return node
        self.generic_visit(node)
        match node:
            case ast.Assign(targets) if self.binds(*targets):
                return [node, self.wrote(node)]
            case ast.AugAssign(target) | ast.AnnAssign(target) if node.value and self.binds(target):
                return [node, self.wrote(node)]
            case ast.For(target) | ast.AsyncFor(target) if self.binds(target):
                node.body.insert(1, self.wrote(node))
            case ast.With(items) | ast.AsyncWith(items) if self.binds(*(item.optional_vars for item in items)):
                node.body.insert(0, self.wrote(node))
            case ast.ExceptHandler() if node.name == self.name:
                node.body.insert(0, self.wrote(node))
            case ast.FunctionDef() | ast.AsyncFunctionDef() if self.takes(node):
                node.body.insert(1 if ast.get_docstring(node) is None else 2, self.wrote(node))
            case ast.NamedExpr(target) if self.binds(target):
                return call("wrote", node, node)
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                node.value = call("touch", node, node.value)
            case ast.Call(ast.Attribute() as method) if method.attr in _CHANGES_ITS_OBJECT:
                method.value = call("touch", node, method.value)
            case _ if isinstance(node, _MAKERS) and type(getattr(node, "ctx", ast.Load())) is ast.Load:
                return call("made", node, node)
        return node


class Origins:
    def __init__(self, path, calls):
        self.name, *self.keys = path
        self.calls = calls
        self.writes = []
        # By id: the object, then each moment that made it or was about to change it, with what it had under each key.
        self.touches = {}
        self.hooks = {"wrote": self.wrote, "touch": self.touch, "made": self.made}

    def instrument(self, tree):
        _Writes(self.name).visit(tree)

    def home(self, frame):
        """Where the variable lives, as this frame sees it."""
        if self.name in frame.f_code.co_freevars:
            return "closure"
        return "script" if frame.f_locals is frame.f_globals or self.name not in frame.f_locals else "local"

    def wrote(self, value):
        frame = _getframe(1)
        if writer := self.calls.call_around(frame):
            self.writes.append((writer.moment, value, self.home(frame), writer))
        return value

    def _note(self, value, before):
        if writer := self.calls.call_around(_getframe(2)):
            self.touches.setdefault(id(value), (value, []))[1].append((writer.moment, before))
        return value

    def touch(self, value):
        return self._note(value, [member_of(value, key) for key in self.keys] or [None])

    def made(self, value):
        return self._note(value, None)

    def _touches_of(self, value):
        return reversed(self.touches.get(id(value), (None, []))[1])

    def _last_write(self, frame, reader, variable):
        home = self.home(frame)
        for moment, value, written_home, writer in reversed(self.writes):
            if value is variable and (home == "script") == (written_home == "script"):
                if writer is reader or not home == written_home == "local":
                    return moment
        return -1

    def find(self, frame, reader):
        values = [names_in(frame).get(self.name, ABSENT)]
        for key in self.keys:
            values.append(member_of(values[-1], key))
        moment = -1
        # What no statement put in its holder came with that holder.
        for index in reversed(range(len(self.keys))):
            now, touches = values[index + 1], self._touches_of(values[index])
            changes = (at for at, before in touches if (before[index] is not now if before else now is not ABSENT))
            if (moment := next(changes, -1)) >= 0:
                break
        if moment < 0:
            moment = self._last_write(frame, self.calls.call_around(frame), values[0])
        # The variables of a lambda and of a comprehension come from the statement that runs it.
        if moment < 0 and self.home(frame) == "local":
            moment = reader.caller
        for entry in objects_in(values[-1]).values():
            at, before = next(self._touches_of(entry[0]), (-1, None))
            moment = max(moment, at if before else -1)
        return moment
