"""The guest program for Python. lib/server/container/wire.ts describes what it reads and writes."""
