"""Prints scipy.json. From internal/report: python3 testdata/expected.py > testdata/scipy.json"""

import json
import math
import random
from fractions import Fraction

import numpy as np
import scipy
from scipy import stats

Pair = tuple[int, int]  # the baseline's value, and the rival's


def log_ratio(base: int, value: int) -> float:
    """A halving has exactly the size of a doubling; a lone zero is beyond all others."""
    if base == value:
        return 0.0
    size = math.log(Fraction(max(base, value), min(base, value))) if base and value else 1e6
    return math.copysign(size, value - base)


def positive_ranks(changes: np.ndarray, axis: int) -> np.ndarray:
    return (stats.rankdata(abs(changes), axis=axis) * (changes > 0)).sum(axis=axis)


def p_value(logs: list[float]) -> float | None:
    changes = np.array([x for x in logs if x])
    if len(changes) == 0:
        return None
    if len(changes) > 50:
        return stats.wilcoxon(logs, zero_method="wilcox", correction=False, method="approx").pvalue
    if len(set(abs(changes))) == len(changes):
        return stats.wilcoxon(changes, method="exact").pvalue
    return stats.permutation_test((changes,), positive_ranks, permutation_type="samples", vectorized=True, n_resamples=np.inf).pvalue


def describe(name: str, pairs: list[Pair]) -> str:
    ratios = [value / base if base else 1.0 for base, value in pairs if (base == 0) == (value == 0)]
    logs, low, high = np.log(ratios), None, None
    if len(ratios) > 1:
        low, high = np.exp(stats.ttest_1samp(logs, 0).confidence_interval(0.95)) if logs.std() else (ratios[0],) * 2
    return json.dumps({
        "name": name, "geometric_mean": stats.gmean(ratios) if ratios else None, "low": low, "high": high,
        "p": p_value([log_ratio(*pair) for pair in pairs]),
        "wins": sum(v < b for b, v in pairs), "ties": sum(v == b for b, v in pairs), "losses": sum(v > b for b, v in pairs),
        "one_sided_zeros": len(pairs) - len(ratios), "pairs": pairs,
    })


def drawn(count: int, low: int, high: int) -> list[Pair]:
    source = random.Random(count)
    return [(source.randint(low, high), source.randint(low, high * 4 // 5)) for _ in range(count)]


CASES: dict[str, list[Pair]] = {
    "one pair": [(10, 7)],
    "all equal": [(5, 5), (0, 0), (9, 9)],
    "only lone zeros": [(5, 0), (3, 0), (0, 9)],
    "balanced": [(1, 2), (2, 1), (1, 3), (3, 1)],
    "distinct": drawn(12, 1000, 9000),
    "zero differences": drawn(9, 1000, 9000) + [(7, 7), (0, 0), (40, 40)],
    "tied ranks": [(10, 5), (6, 3), (4, 8), (9, 3), (30, 10), (7, 5), (5, 7), (100, 99), (21, 15), (8, 1)],
    "ties and lone zeros": [(10, 5), (4, 8), (9, 0), (3, 0), (0, 2), (0, 0), (6, 6), (9, 3), (50, 49), (12, 4), (7, 2)],
    "last exact": drawn(50, 1000, 9000) + [(3, 3)],
    "first approximate": drawn(51, 1000, 9000),
    "approximate with ties and zeros": drawn(120, 0, 8),
}

print(f'{{"scipy": "{scipy.__version__}", "cases": [')
print(",\n".join(describe(name, pairs) for name, pairs in CASES.items()))
print("]}")
