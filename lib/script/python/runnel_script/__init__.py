"""Runs a user's script. Nothing here is particular to Pyodide, and all of it works on CPython 3.9 and later."""
