"""Inline values: what each top-level statement and `print` call came to."""

import ast
import itertools

RECORDER = "__inline_value__"
MAX_CHARS = 120
_BRACKETS = {list: "[]", tuple: "()", set: "{}", dict: "{}"}


def _pieces(value):
    """`repr` a piece at a time, so that a large value costs no more than a small one."""
    brackets = _BRACKETS.get(type(value))
    if not brackets or not value:
        yield repr(value[:MAX_CHARS] if type(value) in (str, bytes, bytearray) else value)
        return
    yield brackets[0]
    for index, item in enumerate(value):
        if index:
            yield ", "
        yield from _pieces(item)
        if type(value) is dict:
            yield ": "
            yield from _pieces(value[item])
    yield ",)" if type(value) is tuple and len(value) == 1 else brackets[1]


class InlineValues:
    def __init__(self):
        self.by_line = {}
        self.print_ends = {}

    def find_prints(self, tree):
        """A frame knows the line on which a call begins, and its value is shown where it ends."""
        calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
        self.print_ends = {call.lineno: call.end_lineno for call in calls if getattr(call.func, "id", "") == "print"}

    def printed(self, line, text):
        self.note(self.print_ends.get(line, line), text)

    def note(self, line, text):
        short = text[: MAX_CHARS + 1].replace("\n", " ")
        self.by_line[line] = short if len(short) <= MAX_CHARS else short[: MAX_CHARS - 1] + "…"

    def record(self, line, value, is_assigned):
        if is_assigned or value is not None:
            try:
                self.note(line, "".join(itertools.islice(_pieces(value), MAX_CHARS + 1)))
            except Exception:
                self.note(line, f"<{type(value).__name__}>")
        return value

    def to_list(self):
        return [{"line": line, "text": text} for line, text in sorted(self.by_line.items())]


def _recorded(statement, value):
    arguments = [ast.Constant(statement.end_lineno), value, ast.Constant(not isinstance(statement, ast.Expr))]
    return ast.copy_location(ast.Call(ast.Name(RECORDER, ast.Load()), arguments, []), value)


def _instrument(statements):
    for statement in statements:
        if isinstance(statement, (ast.If, ast.With, ast.Try)):
            for block in ("body", "orelse", "finalbody"):
                if hasattr(statement, block):
                    setattr(statement, block, list(_instrument(getattr(statement, block))))
        elif isinstance(statement, (ast.Assign, ast.AnnAssign, ast.Expr)):
            may_be_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            if statement.value and not may_be_docstring:
                statement.value = _recorded(statement, statement.value)
        yield statement
        if isinstance(statement, ast.AugAssign) and isinstance(statement.target, ast.Name):
            name = ast.copy_location(ast.Name(statement.target.id, ast.Load()), statement)
            yield ast.copy_location(ast.Expr(_recorded(statement, name)), statement)


def instrument(tree):
    """Routes top-level values through RECORDER. Every node keeps its place, so errors point where they did."""
    tree.body = list(_instrument(tree.body))
    return ast.fix_missing_locations(tree)
