"""JSON with one part of the wrong kind, and text that is cut into pieces."""

import json
from itertools import pairwise

ODD_VALUES = [
    *(None, True, -1, 0, 1.5, 2**70, 10**400, float("inf"), float("nan"), "", "x", "{", "\ud800", "\0"),
    *([], [None], ["x"], [[]], [{}], {}, {"type": None}, {"$bytes": 1}),
]


def places_in(value, path=()):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        here = (*path, key if isinstance(key, str) else "")
        yield here, (value, key)
        yield from places_in(value[key], here)


def damaged(rng, value):
    """Give a copy with one part changed or gone, and say which. A rare field is as likely as a common one."""
    value, by_path = json.loads(json.dumps(value)), {}
    for path, place in places_in(value):
        by_path.setdefault(path, []).append(place)
    holder, key = rng.choice(by_path[path := rng.choice(list(by_path))])
    if rng.random() < 0.15:
        del holder[key]
        return value, f"{'/'.join(path)} is gone"
    holder[key] = rng.choice(ODD_VALUES)
    return value, f"{'/'.join(path)} is {holder[key]!a:.20}"


def pieces_of(rng, text):
    cuts = sorted({rng.randint(0, len(text)) for _ in range(rng.choice((0, 2, 9, 99)))})
    return [text[start:end] for start, end in pairwise([0, *cuts, None]) if text[start:end]]
