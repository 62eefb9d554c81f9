"""The guest's side of lib/sandbox/pyodide."""
