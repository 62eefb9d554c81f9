"""The debugger's side of a run, as lib/script/probe.ts describes it. Only the preview loads it."""

from .coverage import Coverage
from .tracer import Tracer


def create_tracer(probe, send):
    """`send(finding, is_last)` ends the run when `is_last`."""
    return Coverage(send) if probe["kind"] == "coverage" else Tracer(probe, send)
