"""Makes a script call its tracer's hooks. Every node keeps its place, so errors point where they did."""

import ast

# Holds a loop's item until it is unpacked.
ITEM = "__runnel_item__"

_LOAD = ast.Load()
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)
# These may be turned into text, or be evaluated in a frame of their own.
_LEFT_ALONE = {"annotation", "returns", "type_params", "pattern"}
_BLOCKS = ("body", "orelse", "finalbody")
_PARTS = (*_BLOCKS, "handlers", "cases")


def hook_name(hook):
    return f"__runnel_{hook}__"


def place_of(node):
    return {name: getattr(node, name) for name in ("lineno", "col_offset", "end_lineno", "end_col_offset")}


def call(hook, node, *arguments):
    place = place_of(node)
    arguments = [one if isinstance(one, ast.AST) else ast.Constant(one, **place) for one in arguments]
    return ast.Call(ast.Name(hook_name(hook), _LOAD, **place), arguments, [], **place)


def statement_of(expression):
    return ast.Expr(expression, **place_of(expression))


def _loaded(name):
    return ast.Name(name.id, _LOAD, **place_of(name))


def _truth(test):
    """Its truth is asked once, as `if` would."""
    place = place_of(test)
    return ast.IfExp(test, ast.Constant(True, **place), ast.Constant(False, **place), **place)


def _is_call_of(node, name):
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) == name


class Instrumenter:
    """`sites` gets (first node, last node, function's name, function's number, whether it pauses) for each."""

    def __init__(self, lines):
        self.sites = []
        self.function, self.function_count = ("", 0), 0
        # Most statements hold no site within them, and walking them would be most of the work.
        self.nesting = {number for number, line in enumerate(lines, 1) if "for" in line or "lambda" in line}

    def mark(self, first, last=None, hook="at", pauses=False):
        self.sites.append((first, last or first, *self.function, pauses))
        return call(hook, first, len(self.sites) - 1)

    def within(self, name, work, *arguments):
        outer = self.function
        self.function_count += 1
        self.function = (name, self.function_count)
        result = work(*arguments)
        self.function = outer
        return result

    def body(self, node):
        """Of a module, class or function. A docstring and `from __future__` must stay first."""
        start = 0 if ast.get_docstring(node, clean=False) is None else 1
        while start < len(node.body) and getattr(node.body[start], "module", None) == "__future__":
            start += 1
        if rest := node.body[start:]:
            node.body[start:] = [statement_of(call("enter", rest[0])), *self.block(rest)]

    def block(self, statements):
        return [marked for statement in statements for marked in self.statement(statement)]

    def statement(self, node):
        if isinstance(node, ast.TypeAlias):
            return [node]
        first_line = min([node.lineno, *(one.lineno for one in getattr(node, "decorator_list", ()))])
        if not self.nesting.isdisjoint(range(first_line, node.end_lineno + 1)):
            self.expressions(node, _PARTS)
        if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            self.within(node.name, self.body, node)
        else:
            for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                for name in _BLOCKS:
                    if statements := getattr(part, name, None):
                        setattr(part, name, self.block(statements))
        return self.marked(node)

    def marked(self, node):
        def shown(value, hook="value", last=None):
            return call(hook, value, self.mark(node, last), value)

        match node:
            case ast.Assign() | ast.AnnAssign() | ast.Return() if node.value:
                node.value = shown(node.value)
            case ast.Expr(value) if _is_call_of(value, "breakpoint"):
                return [statement_of(self.mark(node, pauses=True)), node]
            case ast.Expr(value):
                node.value = shown(value, "printed" if _is_call_of(value, "print") else "result")
            case ast.AugAssign(ast.Name() as target):
                # The moment's value is read after the statement, so the two cannot be one expression.
                after = statement_of(call("changed", node, _loaded(target)))
                return [ast.If(self.mark(node), [node, after], [node], **place_of(node))]
            case ast.If(test) | ast.While(test):
                node.test = shown(_truth(test), last=test)
            case ast.Match(subject):
                node.subject = shown(subject, last=subject)
            case ast.For() | ast.AsyncFor():
                self.mark_pass(node)
                return [statement_of(self.mark(node.iter)), node]
            case ast.With(items) | ast.AsyncWith(items):
                return [statement_of(self.mark(node, items[-1].optional_vars or items[-1].context_expr)), node]
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                head = {**place_of(node), "end_lineno": node.lineno, "end_col_offset": None}
                if isinstance(node, ast.ClassDef) or node.decorator_list or node.args.defaults:
                    return [statement_of(self.mark(node, ast.Pass(**head))), node]
            case ast.Try() | ast.TryStar() | ast.Global() | ast.Nonlocal() | ast.AnnAssign():
                pass
            case _:
                return [statement_of(self.mark(node)), node]
        return [node]

    def mark_pass(self, loop):
        """A pass's moment comes before its item is unpacked, so that a throw from that belongs to the right pass."""
        target, place, opening = loop.target, place_of(loop.target), []
        if not isinstance(target, ast.Name):
            loop.target = ast.Name(ITEM, ast.Store(), **place)
            forget = ast.Delete([ast.Name(ITEM, ast.Del(), **place)], **place)
            opening = [ast.Assign([target], _loaded(loop.target), **place), forget]
        loop.body[:0] = [statement_of(call("value", target, self.mark(loop, loop.iter), _loaded(loop.target))), *opening]

    def expressions(self, node, skipped=()):
        """Finds the lambdas and comprehensions beneath a node."""
        for name, field in ast.iter_fields(node):
            if name not in _LEFT_ALONE and name not in skipped:
                for child in field if isinstance(field, list) else [field]:
                    if isinstance(child, ast.AST):
                        self.expression(child)

    def expression(self, node):
        if isinstance(node, ast.Lambda):
            self.expressions(node.args)
            self.within("lambda", self.lambda_body, node)
        elif isinstance(node, _COMPREHENSIONS):
            self.expressions(node)
            self.within("comprehension", self.elements, node)
        else:
            self.expressions(node)

    def lambda_body(self, node):
        self.expression(node.body)
        node.body = call("value", node.body, self.mark(node.body, hook="enter_at"), node.body)

    def elements(self, node):
        """A comprehension has no frame of its own, so each condition and each element stands for a call."""

        def element(value):
            return call("element_value", value, self.mark(value, hook="element"), value)

        for generator in node.generators:
            generator.ifs = [element(_truth(test)) for test in generator.ifs]
        if isinstance(node, ast.DictComp):
            # The key is evaluated first, and has a moment only if it can fail.
            node.key = node.key if isinstance(node.key, (ast.Name, ast.Constant)) else element(node.key)
            node.value = element(node.value)
        else:
            node.elt = element(node.elt)
