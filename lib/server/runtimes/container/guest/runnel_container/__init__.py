"""The guest program for Python. lib/server/runtimes/container/wire.ts describes what it reads and writes."""
