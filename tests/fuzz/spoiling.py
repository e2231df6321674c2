"""Spoils a JSON or TOML document that was right, so that most of it still gets past the first check."""

from copy import deepcopy


def spoiled(rng, document, values, keys=()):
    """A copy in which a few values are left out, swapped for odd ones, or put under another key."""
    document = deepcopy(document)
    for _ in range(rng.choice((1, 1, 1, 2, 3))):
        places = list(_places(document))
        if not places:
            break
        holder, key = rng.choice(places)
        match rng.randrange(8):
            case 0:
                del holder[key]
            case 1:
                other, its_key = rng.choice(places)
                holder[key] = deepcopy(other[its_key])
            case 2 if keys and isinstance(holder, dict):
                holder[rng.choice(keys)] = deepcopy(holder[key])
            case 3 | 4 | 5 if alike := [each for each in values if type(each) is type(holder[key])]:
                holder[key] = deepcopy(rng.choice(alike))
            case _:
                holder[key] = deepcopy(rng.choice(values))
    return document


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])
