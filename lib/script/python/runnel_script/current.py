"""The run in progress, for the `runnel` module."""

run = None
