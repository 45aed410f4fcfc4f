#!/usr/bin/env python3
"""Follows each block's hottest edge, puts hot functions first, and sends cold blocks to a second section."""
import json
import sys
from typing import TypedDict

Block = TypedDict("Block", {"size": int, "count": int})
Function = TypedDict("Function", {"name": str, "blocks": list[Block], "edges": list[list[int]]})


def traces(f: Function) -> list[list[int]]:
    successors: list[list[int]] = [[] for _ in f["blocks"]]
    for source, target, count in sorted(f["edges"], key=lambda edge: -edge[2]):
        successors[source] += [target] if count > 0 else []
    found: list[list[int]] = []
    free = set(range(len(f["blocks"])))
    for block in range(len(f["blocks"])):
        found.append([])
        while block in free:
            free.remove(block)
            found[-1].append(block)
            block = next((b for b in successors[block] if b in free), -1)
    return [trace for trace in found if trace]


functions: list[Function] = [json.loads(sys.stdin.readline()) for _ in range(json.loads(sys.stdin.readline())["functions"])]
functions.sort(key=lambda f: -sum(block["count"] for block in f["blocks"]))
placed = [(int(f["blocks"][t[0]]["count"] == 0 and t[0] > 0), f["name"], t) for f in functions for t in traces(f)]
for section, name, trace in sorted(placed, key=lambda item: item[0]):
    print(json.dumps({"function": name, "blocks": trace, "section": section}))
