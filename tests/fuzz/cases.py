"""Seeded cases. FUZZ_TIMES=50 tries fifty times as many."""

import os
import random


def cases(count):
    """Each case has its own generator, so a longer run begins with the cases of a shorter one."""
    return map(random.Random, range(count * int(os.environ.get("FUZZ_TIMES", "1"))))


def soup(rng, fragments, most):
    return fragments[0][:0].join(rng.choices(fragments, k=rng.randint(1, most)))


def mutated(rng, text, fragments):
    """The text with a few fragments put in, or a few characters taken out."""
    for _ in range(rng.choice((1, 1, 2, 3))):
        at = rng.randint(0, len(text))
        text = text[:at] + soup(rng, fragments, 1) * (rng.random() < 0.8) + text[at + rng.choice((0, 0, 1)) :]
    return text
