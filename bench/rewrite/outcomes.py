"""Prints "TEST OUTCOME" for each test in a folder of the JUnit files that CPython's tests write."""

import sys
from pathlib import Path
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case} & {"error", "failure", "skipped"}
    return "+".join(sorted(tags)) or "ok"


for path in Path(sys.argv[1]).glob("*.xml"):
    # A failure's message may hold characters that XML forbids.
    text = "".join(c for c in path.read_text(errors="replace") if c.isprintable())
    for case in ElementTree.fromstring(text).iter("testcase"):
        print(f"{path.stem}:{case.get('name', '').replace(' ', '_')}", outcome(case))
