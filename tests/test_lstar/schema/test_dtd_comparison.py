"""Comparing DTDs, against what libxml2 accepts under each."""

import json
import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from schemas import judge

import lstar
from lstar.errors import FormatError
from lstar.schema.declarations import read_dtd

RULES = [
    None,
    *("CDATA #IMPLIED", "CDATA #REQUIRED", 'CDATA #FIXED "x"', "NMTOKEN #IMPLIED"),
    *("NMTOKENS #REQUIRED", "ID #IMPLIED", "(x|y) #IMPLIED", "(y|x) #IMPLIED", "(x) #REQUIRED"),
]
DOCUMENTS = [b"<r/>", *(b'<r k="%s"/>' % v for v in (b"x", b"y", b"z", b"1", b"x y", b"?"))]
DOCUMENTS.append(b'<r k="x"><r k="x"/></r>')


def compared(folder, *texts):
    paths = [folder / "a.dtd", folder / "b.dtd"]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return lstar.schema.compare(*paths)


def test_attributes_count_as_they_do_for_a_validator(tmp_path):
    for pair in product(RULES, repeat=2):
        texts = ["<!ELEMENT r (r?)>" + f"<!ATTLIST r k {rule}>" * bool(rule) for rule in pair]
        verdict = compared(tmp_path, *texts)["r"].verdict
        one, other = (set(filter(judge(tmp_path / f), DOCUMENTS)) for f in ("a.dtd", "b.dtd"))
        verdicts = ("equal", "narrower", "wider", "incomparable")
        assert verdict == verdicts[2 * bool(one - other) + bool(other - one)], pair


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("<!ELEMENT r (#PCDATA)>", "<!ELEMENT r EMPTY>", {"r": "wider"}),
        ("<!ELEMENT r (r)*>", "<!ELEMENT r (#PCDATA|r)*>", {"r": "narrower"}),
        ("<!ELEMENT r ANY>", "<!ELEMENT r (#PCDATA|r|s)*>", {}),
        ("<!ELEMENT r (p:a)>", "<!ELEMENT r (q:a)>", {"r": "incomparable"}),
        ('<!ATTLIST s k CDATA "a>b">', '<!ATTLIST s k CDATA "a>c">', {"s": "different"}),
        ('<!ATTLIST s k CDATA "1" k ID #IMPLIED>', "<!ATTLIST s k CDATA '1'>", {}),
        ("<!-- <!ATTLIST s k ID #IMPLIED> -->", "<![IGNORE[<!ELEMENT r ANY>]]>", {}),
        ('<!ENTITY % k "k ID #IMPLIED"><!ATTLIST s %k;>', "<!ATTLIST s k ID #IMPLIED>", {}),
        ('<!ENTITY e "1"><!ENTITY f "2">', "<!ENTITY e '1'>", {"&f;": "only in first"}),
        ('<!ENTITY e "1">', '<!ENTITY e "2">', {"&e;": "different"}),
    ],
)
def test_text_defaults_and_entities_count(one, other, expected, tmp_path):
    found = compared(tmp_path, *(text + "<!ELEMENT s EMPTY>" for text in (one, other)))
    assert {name: c.verdict for name, c in found.items() if c.verdict != "equal"} == expected


def test_encodings_and_errors(tmp_path):
    text = '<?xml version="1.0" encoding="{}"?><!ELEMENT 本 (題)>'
    found = compared(tmp_path, *(text.format(name).encode(name) for name in ("EUC-JP", "UTF-16")))
    assert found["本"].verdict == "equal"
    for bad, message in [("<!ELEMENT s (>", "line 2"), ("%no;", "line 2"), ("<!ELEMENT s", "ends")]:
        with pytest.raises(FormatError, match=rf"a\.dtd,? {message}"):
            compared(tmp_path, "<!ELEMENT r ANY>\n" + bad, "")


MARKS = st.sampled_from(["", "?", "*", "+"])
MODELS = st.recursive(
    st.builds(str.__add__, st.sampled_from("ab"), MARKS),
    lambda parts: st.builds(
        lambda joint, some, mark: f"({joint.join(some)}){mark}",
        st.sampled_from(",|"),
        st.lists(parts, min_size=1, max_size=3),
        MARKS,
    ),
    max_leaves=6,
)


@given(MODELS)
def test_a_content_model_is_read_as_it_was_written(tmp_path_factory, model):
    (path := tmp_path_factory.getbasetemp() / "model.dtd").write_text(f"<!ELEMENT r ({model})>")
    content = read_dtd(path).contents["r"]
    for word in ("".join(w) for size in range(5) for w in product("ab", repeat=size)):
        assert content.accepts(word) == bool(re.fullmatch(model.replace(",", ""), word)), word


def test_the_command(command_here, tmp_path):
    compared(tmp_path, "<!ELEMENT r EMPTY><!ATTLIST r k ID #REQUIRED>", "<!ELEMENT r EMPTY>")
    done = command_here("diff", "a.dtd", "b.dtd")
    assert done.returncode == 1
    assert "r: incomparable; attribute k is ID #REQUIRED, against undeclared\n" in done.stdout
    assert not json.loads(command_here("diff", "a.dtd", "b.dtd", "--json").stdout)["equivalent"]
