"""The editor's index of the standard library: each importable module with its public members."""

import annotationlib
import importlib
import inspect
import json
import pkgutil
import re
import sys
import warnings

# These act when imported, or are of no use without a terminal, a network or processes.
LEFT_OUT = {
    *("this", "antigravity", "webbrowser", "pydoc", "pdb", "bdb", "rlcompleter", "tty", "pty", "multiprocessing"),
    *("ftplib", "imaplib", "poplib", "smtplib", "socketserver", "wsgiref", "xmlrpc", "posix", "pyexpat"),
    *("sre_compile", "sre_constants", "sre_parse", "genericpath", "ntpath", "nturl2path"),
}
# Their submodules are codecs or internals.
FLAT = {"encodings", "asyncio", "ctypes", "sysconfig"}


def _summary(value):
    doc = getattr(value, "__doc__", None)
    return doc.strip().partition("\n")[0] if isinstance(doc, str) else ""


def _signature(value, is_method):
    try:
        signature = inspect.signature(value, annotation_format=annotationlib.Format.FORWARDREF)
    except (TypeError, ValueError):
        return None
    parameters = list(signature.parameters.values())
    if is_method and parameters and parameters[0].name == "self":
        signature = signature.replace(parameters=parameters[1:])
    return re.sub(r"=<[^>]*>+", "=...", str(signature))


def _describe(value, in_class):
    if inspect.ismodule(value):
        kind = "module"
    elif inspect.isclass(value):
        kind = "class"
    elif callable(value):
        kind = "method" if in_class else "function"
    elif in_class and inspect.isdatadescriptor(value):
        kind = "property"
    else:
        return {"kind": "constant"}
    member = {
        "kind": kind,
        "signature": callable(value) and _signature(value, in_class),
        "doc": _summary(value),
        "members": kind == "class" and not in_class and not issubclass(value, BaseException) and _members(value),
    }
    return {key: part for key, part in member.items() if part}


def _members(owner):
    in_class = inspect.isclass(owner)
    listed = None if in_class else getattr(owner, "__all__", None)
    members = {}
    for name in sorted(listed or dir(owner)):
        if name.startswith("_") or not hasattr(owner, name):
            continue
        value = getattr(owner, name)
        if listed or not inspect.ismodule(value):
            members[name] = _describe(value, in_class)
    return members


def _modules(name):
    if name in LEFT_OUT or name.rpartition(".")[2].startswith("_"):
        return
    try:
        module = importlib.import_module(name)
    except ImportError:
        return
    yield name, module
    if name not in FLAT:
        for child in pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}."):
            yield from _modules(child.name)


def index_library():
    warnings.simplefilter("ignore")
    names = sorted({*sys.stdlib_module_names, "os.path", "collections.abc"})
    modules = dict(found for name in names for found in _modules(name))
    index = {name: {"doc": _summary(module), "members": _members(module)} for name, module in modules.items()}
    return json.dumps(index, separators=(",", ":"))
