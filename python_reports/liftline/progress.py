"""Progress on long work, on standard error."""

import re
import sys


def say(text: str) -> None:
    print(f"\r\033[K{text}" if sys.stderr.isatty() else text, file=sys.stderr, flush=True)


def follow_dbt(line: str) -> None:
    """Names the experiments and plans that a build will redo, and on a terminal the table that it is at."""
    if stale := re.fullmatch(r"Liftline: days to redo: (?!none$)(.*)", line):
        say("  Updating " + re.sub(r" \([\d-]+ to [\d-]+\)", "", stale[1]))
    elif left_out := re.fullmatch(r"Liftline: (.* is left out\. .*)", line):
        say("  " + left_out[1])
    elif sys.stderr.isatty() and (step := re.match(r"(\d+ of \d+) START .* \w+\.(\w+) ", line)):
        print(f"\r\033[K  {step[1]}: {step[2]}", end="", file=sys.stderr, flush=True)
