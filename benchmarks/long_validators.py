"""Real validators with limits on length, learned from nothing and judged on near-valid words."""

import functools
import random
import string
import time

import email_validator
import pathvalidate
import semver
from validators import ASCII, near_valid

import lstar
import oracles


def _field(rng, characters, longest):
    """Mostly short, and sometimes about as long as a limit."""
    length = rng.choice([rng.randint(1, 4), rng.randint(1, 10), rng.randint(1, longest + 5)])
    length = rng.choice([length] * 9 + [longest + rng.randint(-2, 2)])
    return "".join(rng.choices(characters, k=length))


def _fields(rng, joint, characters, longest, names=()):
    parts = (
        rng.choice(names) if names and rng.random() < 0.2 else _field(rng, characters, longest)
        for _ in range(rng.randint(1, 4))
    )
    return joint.join(parts)


def _address(rng):
    names = ["com", "org", "test", "local", "localhost", "onion", "arpa", "invalid", "example"]
    local = _fields(rng, ".", string.ascii_letters + "0123456789_+-", 64)
    label = functools.partial(_fields, rng, ".", string.ascii_lowercase + "019--", 63, names)
    return f"{local}@{label()}.{label()}"


def _path(rng):
    names = [".", "..", "CON", "nul", "COM1", "lpt9.txt", "aux.c", "C:", "CLOCK$"]
    return _fields(rng, rng.choice("//\\"), string.ascii_letters + "019 ._-", 255, names)


def _version(rng):
    core = ".".join(str(rng.choice([0, 1, 10, 10 ** rng.randrange(100)])) for _ in range(3))
    extras = (mark + _fields(rng, ".", "abZ0019-", 120) for mark in "-+" if rng.random() < 0.6)
    return core + "".join(extras)


VALIDATORS = {
    "email_validator": (
        oracles.parses(
            functools.partial(email_validator.validate_email, check_deliverability=False)
        ),
        _address,
    ),
    "pathvalidate, file name": (pathvalidate.is_valid_filename, _path),
    "pathvalidate, path": (pathvalidate.is_valid_filepath, _path),
    "semver": (oracles.parses(semver.Version.parse), _version),
}


def main():
    print(
        "| Validator | Alphabet | Model | Stop | Calls | Seconds | Accepted | Wrong, of 100,000 |"
    )
    print("|---" * 8 + "|")
    for name, (function, generate) in VALIDATORS.items():
        rng = random.Random(0)
        words = list(near_valid([generate(rng) for _ in range(20_000)], ASCII, 100_000))
        truths = [bool(function(word)) for word in words]
        for label, alphabet in {"default": None, "ASCII": ASCII}.items():
            started = time.perf_counter()
            result = lstar.learn(oracles.BlackBoxTeacher(function, alphabet))
            seconds = time.perf_counter() - started
            verdicts = result.automaton.classify(words)
            wrong = sorted(
                (w for w, a, b in zip(words, truths, verdicts, strict=True) if a != b), key=len
            )
            print(
                f"| {name} | {label} | {result.automaton!r} | {result.stop} | "
                f"{result.cost.calls:,} | {seconds:.1f} | {sum(truths):,} | {len(wrong)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
