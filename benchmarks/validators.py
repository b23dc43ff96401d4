"""Fifteen real validators for cold starts, with their languages over printable ASCII.

They were fixed before the search for unknown forms was written. Each truth is a pattern written
from the validator's documentation; running this file checks it against the real thing.
"""

import configparser
import decimal
import functools
import http
import http.cookies
import keyword
import random
import string
import time

from boxes import Box
from packaging.utils import canonicalize_name

import lstar
import oracles

ASCII = "".join(map(chr, range(32, 127)))
_ZEROS = dict.fromkeys(string.hexdigits.encode(), ord("0"))


def boolean(word):
    return configparser.ConfigParser(interpolation=None).getboolean(
        "DEFAULT", "a", vars={"a": word}
    )


def clock(word):
    return time.strptime(word, "%H:%M")


def cookie_name(word):
    http.cookies.Morsel().set(word, "", "")


def template(word):
    return string.Template(word).is_valid()


def hex_float(word):
    try:
        float.fromhex(word)
    except OverflowError:  # only the form counts, so judge a small number of the same form
        mantissa, p, exponent = word.lower().partition("p")
        small = exponent.translate(dict.fromkeys(string.digits.encode(), ord("0")))
        float.fromhex(mantissa.translate(_ZEROS) + p + small)


def _box(name, function, pattern, but=None):
    truth = lstar.from_regex(pattern, ASCII)
    if but:
        truth -= lstar.from_regex(but, ASCII)
    return Box(name, function, ASCII, [], truth)


def _prefixes(*words):
    return "|".join(word[:n] for word in words for n in range(1, len(word) + 1))


def in_python():
    return [
        _box("keyword", keyword.iskeyword, "|".join(keyword.kwlist)),
        _box("ini boolean", oracles.parses(boolean), "(?i)1|yes|true|on|0|no|false|off"),
        _box("strptime", oracles.parses(clock), "(2[0-3]|[01]?[0-9]):[0-5]?[0-9]"),
        _box(
            "cookie name",
            oracles.parses(cookie_name, http.cookies.CookieError),
            r"[\w!#$%&'*+.^`|~:-]+",
            "(?i)" + "|".join(http.cookies.Morsel()),
        ),
        _box(
            "project name",
            oracles.parses(functools.partial(canonicalize_name, validate=True)),
            r"(?i)[a-z0-9]([a-z0-9._-]*[a-z0-9])?",
        ),
        _box("template", template, r"(?i)([^$]|\$\$|\$[_a-z]|\$\{[_a-z]\w*\})*"),
        _box("HTTP method", oracles.parses(http.HTTPMethod), "|".join(http.HTTPMethod)),
    ]


def in_c():
    digits = r"\d(_?\d)*"
    real = rf"(({digits}(\.({digits})?)?|\.{digits})(e[+-]?{digits})?|inf|infinity|nan)"
    number = rf"([+-]?{real}|([+-]?{real}[+-]|[+-])?{real}?j)"
    plain = r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity|s?nan\d*)"
    context = decimal.Context(traps=[decimal.InvalidOperation], prec=decimal.MAX_PREC)
    return [
        _box("complex", oracles.parses(complex), rf"(?i) *({number}|\( *{number} *\)) *"),
        _box(
            "decimal",
            oracles.parses(context.create_decimal, decimal.InvalidOperation),
            f"(?i){plain}",
        ),
        _box(
            "hex float",
            oracles.parses(hex_float),
            r"(?i) *[+-]?((0x)?([\da-f]+\.?[\da-f]*|\.[\da-f]+)(p[+-]?\d+)?|inf|infinity|nan) *",
        ),
        _box(
            "int literal",
            oracles.parses(functools.partial(int, base=0)),
            r"(?i) *[+-]?(0(_?0)*|[1-9](_?\d)*|0x(_?[\da-f])+|0o(_?[0-7])+|0b(_?[01])+) *",
        ),
        _box("hex bytes", oracles.parses(bytes.fromhex), r"(?i)( |[\da-f]{2})*"),
    ]


def as_programs():
    part = r"[^ ~^:?*\[\\/.][^ ~^:?*\[\\/]*"
    orders = "general-numeric", "human-numeric", "month", "numeric", "random", "version"
    return [
        _box(
            "git branch",
            oracles.Command("git check-ref-format refs/heads/{}"),
            f"{part}(/{part})*",
            r".*(\.\.|@\{|\.lock/).*|.*\.(lock)?",
        ),
        _box(
            "Debian package",
            oracles.Command("dpkg --validate-pkgname -- {}", rejects=[1, 2]),
            r"(?i)[a-z0-9][a-z0-9+._-]*",
        ),
        _box("sort order", oracles.Command("sort --sort={}"), _prefixes(*orders)),
    ]


def real_validators():
    return in_python() + in_c() + as_programs()


def near_valid(words, alphabet, count, seed=0):
    """Each is one of `words` after up to two edits."""
    rng = random.Random(seed)
    for _ in range(count):
        word = rng.choice(words)
        for _ in range(rng.randrange(3)):
            place = rng.randint(0, len(word))
            new = rng.choice(["", rng.choice(alphabet), rng.choice(word or alphabet)])
            word = word[:place] + new + word[place + rng.randrange(2) :]
        yield word


if __name__ == "__main__":
    for box in real_validators():
        count = 3000 if isinstance(box.function, oracles.Command) else 60_000
        words = near_valid(
            [
                *filter(box.truth.accepts, box.truth.covering_words()),
                *box.truth.sample(500, seed=0),
            ],
            ASCII,
            count,
        )
        wrong = {word for word in words if box.truth.accepts(word) != bool(box.function(word))}
        print(f"{box.name}: {box.truth.size} states; wrong on {sorted(wrong, key=len)[:5]}")
