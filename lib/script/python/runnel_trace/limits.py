"""As in lib/script/probe.ts."""

LINE_LENGTH = 120
MAX_HITS = 100_000
LISTED = {"values": 300, "items": 100, "depth": 8, "characters": 1000}
ASKED = {"values": 20_000, "items": 2000, "depth": 32, "characters": 100_000}


def next_report_at(moment):
    return moment + min(1 + moment // 8, 20_000)
