"""From a script's text to code that is ready to run."""

import ast
import builtins
import importlib.util
import io
import keyword
import linecache
import sys
import types
import warnings

from .errors import SCRIPT_FILE, Refusal, place_at
from .reads import imported_roots

# A script that mentions one of these may be about to make a module importable.
_IMPORT_MACHINERY = {"path", "modules", "meta_path", "addsitedir"}


def _drop_unused_client(tree):
    """Windmill's starter script imports `wmill`, and many scripts keep the line without using it."""
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}

    def is_unused(statement):
        if set(imported_roots(statement)) != {"wmill"}:
            return False
        bound = {alias.asname or alias.name.partition(".")[0] for alias in statement.names}
        return "*" not in bound and used.isdisjoint(bound)

    tree.body = [statement for statement in tree.body if not is_unused(statement)]


def compile_script(source, step_warnings):
    """Gives the syntax tree and the code object. Raises what `compile` raises."""
    text = source["code"]
    linecache.cache[SCRIPT_FILE] = (len(text), None, io.StringIO(text, newline=None).readlines(), SCRIPT_FILE)
    with warnings.catch_warnings(record=True) as caught:
        tree = ast.parse(text, SCRIPT_FILE)
        if source["value"].get("byName") and "wmill" in text:
            _drop_unused_client(tree)
        code = compile(tree, SCRIPT_FILE, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    step_warnings.extend(f"Line {note.lineno}: {note.category.__name__}: {note.message}" for note in caught[:10])
    return tree, code


def check_imports(tree, code, advise):
    """Refuses, before the first line runs, an import that is sure to be reached and sure to fail."""
    if not _IMPORT_MACHINERY.isdisjoint(code.co_names):
        return
    for statement in tree.body:
        for root in imported_roots(statement):
            if root not in sys.modules and importlib.util.find_spec(root) is None:
                error = ModuleNotFoundError(f"No module named {root!r}", name=root)
                message = f"ModuleNotFoundError: {error}. {advise(error) or ''}".rstrip()
                raise Refusal("library", message, **place_at(statement.lineno, statement.col_offset))


def main_module(names, spread, is_imported):
    """A real `__main__`, as dataclasses, pickle and typing look a class's module up by name."""
    # Under another name, the block that a script keeps for being run by hand stays out.
    name = "script" if is_imported else "__main__"
    module = sys.modules["__main__"] = sys.modules[name] = types.ModuleType(name)
    scope = vars(module)
    scope.update(names, __file__=SCRIPT_FILE, __builtins__=builtins)
    fields = names.get(spread)
    if isinstance(fields, dict):
        for name, value in fields.items():
            if name.isidentifier() and not keyword.iskeyword(name) and not hasattr(builtins, name):
                scope.setdefault(name, value)
    return scope
