"""What parsing alone can tell about a script. Answers may say too much, but never too little."""

import ast

from .signature import argument_paths

# Ways to the script's variables that do not spell their names.
_REFLECTIVE_BUILTINS = {"globals", "locals", "dir", "eval", "exec", "__import__", "__builtins__"}
_REFLECTIVE_MEMBERS = {
    *("f_globals", "f_locals", "__globals__", "__builtins__", "__self__", "__dict__", "__getattribute__"),
    *("_getframe", "tb_frame", "gi_frame", "cr_frame", "ag_frame", "modules", "get_type_hints", "attrgetter"),
    *("FunctionType", "singledispatch", "walk_stack", "capture_locals"),
}
_REFLECTIVE_MODULES = {
    *("__main__", "builtins", "inspect", "gc", "ctypes", "importlib", "pkgutil", "runpy", "code", "pdb", "bdb"),
    *("timeit", "doctest", "profile", "cProfile", "trace", "pickle", "pydoc", "annotationlib", "unittest"),
    # `DataFrame.query("@name")` and `bmat("name")` look in the caller's frame.
    *("pandas", "numpy", "numexpr"),
}
_IMPORTERS = {"__import__", "eval", "exec", "importlib", "pkgutil", "runpy", "pickle"}


def _parse(code):
    try:
        return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def imported_roots(node):
    """The top-level packages that an import statement names."""
    if isinstance(node, ast.Import):
        return [alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, ast.ImportFrom) and not node.level:
        return [node.module.partition(".")[0]]
    return []


def _constant_key(node):
    return node.value if isinstance(node, ast.Constant) and type(node.value) in (str, int) else None


def _path_from(name, parents):
    """Climbs from a name through `[constant]` and `.get("constant")` for as long as they last."""
    path, node = [name.id], name
    while True:
        parent, key = parents[node], None
        if isinstance(parent, ast.Subscript) and parent.value is node and isinstance(parent.ctx, ast.Load):
            key, node = _constant_key(parent.slice), parent
        elif isinstance(parent, ast.Attribute) and parent.attr == "get":
            call = parents[parent]
            if isinstance(call, ast.Call) and call.func is parent and call.args:
                key, node = _constant_key(call.args[0]), call
        if key is None or (isinstance(key, int) and key >= 2**31):
            return tuple(path)
        path.append(key)


def _is_reflective(node, parent):
    if isinstance(node, ast.Name):
        if node.id == "getattr":
            is_called = isinstance(parent, ast.Call) and parent.func is node and len(parent.args) > 1
            return not (is_called and _constant_key(parent.args[1]))
        # In some styles `vars` is the flow's variables, but elsewhere it is the built-in.
        if node.id == "vars":
            is_member = isinstance(parent, (ast.Subscript, ast.Attribute)) and parent.value is node
            return not is_member or getattr(parent, "attr", "").startswith("__")
        return node.id in _REFLECTIVE_BUILTINS or node.id in _REFLECTIVE_MEMBERS
    if isinstance(node, ast.Attribute):
        return node.attr in _REFLECTIVE_MEMBERS
    if isinstance(node, ast.alias):
        return node.name in _REFLECTIVE_MEMBERS
    if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "getattr":
        return any(_constant_key(argument) in _REFLECTIVE_MEMBERS for argument in node.args)
    return not _REFLECTIVE_MODULES.isdisjoint(imported_roots(node))


def read_paths(code):
    """`Reads` of lib/sandbox/sandbox.ts. Scopes are ignored: a local name counts as the global that it hides."""
    tree = _parse(code)
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    paths = dict.fromkeys(argument_paths(tree))
    for node, parent in parents.items():
        if _is_reflective(node, parent):
            return "all"
        if isinstance(node, ast.Name) and (not isinstance(node.ctx, ast.Store) or isinstance(parent, ast.AugAssign)):
            paths[_path_from(node, parents)] = None
    return [path for path in paths if not any(path[:length] in paths for length in range(1, len(path)))]


def may_import_beyond(code, known_modules):
    """Whether the script might import a top-level module that is not among those known."""
    for node in ast.walk(_parse(code)):
        if isinstance(node, ast.Name) and node.id in _IMPORTERS:
            return True
        if any(root in _IMPORTERS or root not in known_modules for root in imported_roots(node)):
            return True
    return False
