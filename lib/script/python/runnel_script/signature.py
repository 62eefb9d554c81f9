"""A script's `main`, as its source declares it. lib/script/signature.ts is the JavaScript twin."""

import ast

from .errors import Refusal

ALL_ARGUMENTS = "inputs"
HANDED_ARGUMENTS = "__handed"
MAIN_NEVER_CALLED = "The script defines main and never calls it."


def find_main(tree):
    functions = (ast.FunctionDef, ast.AsyncFunctionDef)
    return next((node for node in reversed(tree.body) if isinstance(node, functions) and node.name == "main"), None)


def has_uncalled_main(tree):
    main = find_main(tree)
    # A decorator may call it.
    if not main or main.decorator_list:
        return False
    others = (node for statement in tree.body if statement is not main for node in ast.walk(statement))
    return not any(isinstance(node, ast.Name) and node.id == "main" for node in others)


def argument_paths(tree):
    """What filling the parameters reads."""
    if not (main := find_main(tree)):
        return []
    named = [*main.args.posonlyargs, *main.args.args, *main.args.kwonlyargs]
    return [(ALL_ARGUMENTS, one.arg) for one in named] + ([(HANDED_ARGUMENTS,)] if main.args.kwarg else [])


def _convert(parameter, value):
    """JSON holds these types as text."""
    written = ast.unparse(parameter.annotation) if parameter.annotation else ""
    kind = written.replace(" | None", "").rstrip("]").rpartition("Optional[")[2].rpartition(".")[2]
    if not isinstance(value, str) or kind not in ("bytes", "date", "datetime"):
        return value
    import base64
    import datetime

    try:
        if kind == "bytes":
            return base64.b64decode(value, validate=True)
        moment = datetime.datetime.fromisoformat(value.replace("Z", "+00:00"))
        return moment.date() if kind == "date" else moment
    except ValueError:
        form = "Base64" if kind == "bytes" else "ISO 8601"
        message = f'The parameter "{parameter.arg}" of main is declared as {kind}, and {value[:60]!r} is not {form}.'
        raise Refusal("config", message, line=parameter.lineno) from None


def arguments_by_name(tree, names):
    """The positional and the keyword arguments to call `main` with."""
    if not (main := find_main(tree)):
        raise Refusal("config", "This style calls main, and the script has none. Define it, as in def main(id, net).")
    declared, given = main.args, names.get(ALL_ARGUMENTS, {})
    in_order = [*declared.posonlyargs, *declared.args]
    required = in_order[: len(in_order) - len(declared.defaults)]
    required += [one for one, default in zip(declared.kwonlyargs, declared.kw_defaults) if default is None]
    # One that goes only by position cannot be left out before another that is given.
    last_given = max((at for at, one in enumerate(declared.posonlyargs) if one.arg in given), default=0)
    for one in required + declared.posonlyargs[:last_given]:
        if one.arg not in given:
            advice = "Give it a value under Arguments in the step's settings, or a default."
            raise Refusal("config", f'The parameter "{one.arg}" of main finds nothing. {advice}', line=one.lineno)
    keywords = dict(names.get(HANDED_ARGUMENTS, {})) if declared.kwarg else {}
    keywords.update({one.arg: _convert(one, given[one.arg]) for one in in_order + declared.kwonlyargs if one.arg in given})
    return [keywords.pop(one.arg) for one in declared.posonlyargs if one.arg in keywords], keywords
