"""Compiles the standard library ahead, since compiling is most of what an import costs."""

import importlib.util
import marshal
import zipfile

# Pyodide's bridge to JavaScript, and what needs a browser.
LEFT_OUT = ("pyodide/", "_pyodide/", "site-packages/", "antigravity.py", "webbrowser.py")
UNCHECKED_HEADER = importlib.util.MAGIC_NUMBER + b"\x01" + bytes(11)


def compile_library(source_path, target_path):
    with zipfile.ZipFile(source_path) as source, zipfile.ZipFile(target_path, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            if name.startswith(LEFT_OUT):
                continue
            content = source.read(name)
            if name.endswith(".py"):
                code = compile(content, name, "exec", dont_inherit=True)
                name, content = f"{name}c", UNCHECKED_HEADER + marshal.dumps(code)
            target.writestr(name, content, compresslevel=3)
