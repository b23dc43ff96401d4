"""Schemas from documents alone, judged by real validators."""

import json
import os
import re
from pathlib import Path
from random import Random
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from schemas import XS, XSI, holding, judge, judges, random_corpus, run_jing, run_xmllint

import lstar
from lstar.errors import FormatError, TooLargeError
from lstar.schema import parsing, reading

ALL = {"xsd", "xmlschema", "dtd", "rng"}
TYPED = ALL - {"dtd"}

# The documents; then others that must be accepted; then others, with the judges that reject them.
CASES = {
    "recursion": (["<a><a><c/></a><a/></a>"], [], {"<a><d/></a>": ALL}),
    "nil": (
        [f'<r {XSI}><n>1</n><n>2</n><n xsi:nil="true"/><p xsi:nil="1"/><p><x/></p></r>'],
        [],
        {f"<r {XSI}><n>x</n><p><x/></p></r>": TYPED},
    ),
    "location": ([f'<r {XSI} xsi:noNamespaceSchemaLocation="no.xsd"><a/></r>'], [], {}),
    "xsi:type": (
        [f'<r {XSI} {XS} xmlns:t="urn:t"><a xsi:type="xs:int">1</a><b xsi:type="t:B"><c/></b></r>'],
        [],
        {},
    ),
    "a root's name under xsi:type": (
        [f'<r {XSI} id="1"><a xsi:type="A"/><a><r other="2"/></a><z/></r>'],
        [],
        {f'<r {XSI} id="1"><z/><a/></r>': ALL},
    ),
    "a root's name beside a built-in type": (
        [f'<r {XSI} {XS} id="1"><a xsi:type="xs:string"/><a><r other="2"/></a></r>'],
        [],
        {},
    ),
    "a built-in type at the root": (
        [f'<r {XSI} {XS} xsi:type="xs:int">1</r>', "<r><s><u/></s></r>", '<s id="1"/>'],
        [],
        {},
    ),
    "nil below a built-in type": (
        [f'<r {XSI} {XS}><a xsi:type="xs:anyType"><b xsi:type="xs:int" xsi:nil="true"/></a></r>'],
        [],
        {},
    ),
    "a false claim": ([f'<r {XSI} {XS}><r xsi:type="xs:int">one</r></r>'], [], {}),
    "18 digits": (
        ["<r><n>123456789.123456789</n><n>2</n><m>123456789.1234567891</m><m>2</m></r>"],
        ["<r><n>1</n><m>x</m></r>"],
        {"<r><n>x</n><m>1</m></r>": TYPED},
    ),
    "xml elements": (["<r><xml:a><b/></xml:a></r>"], [], {"<r><b/></r>": {"dtd", "rng"}}),
    "standalone": (
        ['<?xml version="1.0" standalone="yes"?><r> <a><b/></a> </r>'],
        [],
        {"<r><a/></r>": ALL, "<r>x<a><b/></a></r>": TYPED},
    ),
    "blank CDATA": (["<r><a/><![CDATA[ ]]></r>", "<s><![CDATA[]]></s>"], [], {}),
    "two prefixes": (
        ['<r xmlns:p="urn:p" xmlns:q="urn:p"><p:a q:k="1"/><q:a p:k="2"/></r>'],
        [],
        {'<r xmlns:p="urn:p" xmlns:q="urn:p"><p:a p:k="1"/><q:a p:k="2"/></r>': {"dtd"}},
    ),
    "default under a prefix": (
        ['<!DOCTYPE p:r [<!ATTLIST p:r a CDATA "x">]><p:r xmlns:p="urn:p"/>'],
        ['<p:r xmlns:p="urn:p" a="y"/>'],
        {},
    ),
    "nil with content": ([f'<r {XSI}><a xsi:nil="true">x</a></r>'], [], {}),
    "namespace": (
        ['<r xmlns="urn:x" f="1"/>'],
        [],
        {'<r xmlns="urn:x"/>': ALL, '<r f="1"/>': TYPED},
    ),
    "namespaces": (
        ['<r xmlns="urn:x" xmlns:y="urn:y" y:f="1"><y:a><b/><c xmlns=""/></y:a></r>', "<s/>"],
        [],
        {'<r xmlns="urn:x" xmlns:y="urn:y" y:f="1"><a><b/><c xmlns=""/></a></r>': ALL},
    ),
    "cautious": (
        ["<r><zip>024</zip><zip>135</zip><n>1</n><who>Bob</who></r>"],
        ["<r><zip>N1 9</zip><n>100000</n><who>Bob B: Jr</who></r>"],
        {},
    ),
    "datatypes": (
        ['<r><v n="1" d="2024-02-29">1.5</v><v n="-20" d="2023-01-01"> 2 </v></r>'],
        [],
        {'<r><v n="x" d="2024-02-29">1</v></r>': TYPED, '<r><v n="1" d="soon">1</v></r>': TYPED},
    ),
    "no such day": (["<r><d>2023-02-29</d><d>2023-01-01</d></r>"], [], {}),
    "default": (['<!DOCTYPE r [<!ATTLIST r a CDATA "x">]><r/>'], ["<r/>", '<r a="y"/>'], {}),
    "not a choice": (["<r><a/><b/><a/></r>"], [], {"<r><b/></r>": ALL, "<r><a/><b/><b/></r>": ALL}),
    "unordered": (["<r><a/><b/></r>", "<r><b/><a/></r>"], [], {"<r><a/><a/></r>": ALL}),
    "two types": (
        ["<r><x><n><a/></n></x><y><n><b/></n></y></r>"],
        [],
        {"<r><x><n><b/></n></x><y><n><b/></n></y></r>": TYPED},
    ),
    "text or children": (
        ["<r><x><n>Bob</n></x><y><n><b/></n></y></r>"],
        [],
        {"<r><x><n><b/></n></x><y><n><b/></n></y></r>": TYPED},
    ),
    "mixed": (["<p>a <b>b</b> c <i>d</i></p>"], ["<p><i/>x<b/><i/></p>"], {"<p><u/></p>": ALL}),
    "entities": (
        ['<!DOCTYPE r [<!ENTITY e "<a>1</a>">]><r>&e;<b><![CDATA[<]]></b><c><!--c--></c></r>'],
        [],
        {"<r><b/><c/></r>": ALL},
    ),
    "xml attributes": (['<r xml:lang="en" xml:id="a" xml:space="preserve"/>'], [], {}),
}


@pytest.mark.parametrize("name", CASES)
def test_small_inputs(name, tmp_path):
    documents, accepted, rejected = CASES[name]
    found = judges(lstar.schema.infer([text.encode() for text in documents]), tmp_path)
    for text, expected in (dict.fromkeys(documents + accepted, frozenset()) | rejected).items():
        assert {key for key, valid in found.items() if not valid(text.encode())} == expected, text


@pytest.mark.parametrize("seed", range(40))
def test_generated_documents_are_accepted_in_any_order(seed, tmp_path):
    documents = random_corpus(Random(seed))
    for key, valid in judges(lstar.schema.infer(documents), tmp_path).items():
        assert [document for document in documents if not valid(document)] == [], key
    # Files are read in the order of their names, so other names give another order.
    (again := tmp_path / "again").mkdir()
    for number, document in enumerate(sorted(documents, reverse=True)):
        (again / f"{number}.xml").write_bytes(document)
    schema = lstar.schema.infer(again)
    for suffix in ("xsd", "dtd", "rng"):
        for path in lstar.schema.save(schema, again / f"s.{suffix}").files:
            assert path.read_bytes() == (tmp_path / path.name).read_bytes()


def test_jing_accepts_them_too(tmp_path):
    corpora = [[text.encode() for text in texts] for texts, _, _ in CASES.values()]
    corpora += [random_corpus(Random(seed)) for seed in range(100)]
    corpora.append([holding(f"key{n}" for n in range(400))])
    cases = [(tmp_path / f"{number}.rng", documents) for number, documents in enumerate(corpora)]
    for path, documents in cases:
        lstar.schema.save(lstar.schema.infer(documents), path)
    done = run_jing(cases, tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert run_jing([(cases[0][0], [b"<a><d/></a>"])], tmp_path).returncode == 1


@pytest.mark.parametrize("seed", range(100, 140))
def test_xmllint_accepts_them_too(seed, tmp_path):
    files = []
    for number, document in enumerate(random_corpus(Random(seed))):
        files.append(tmp_path / f"{number}.xml")
        files[-1].write_bytes(document)
    assert_xmllint_accepts(files, tmp_path)


def assert_xmllint_accepts(files, folder, suffixes=("xsd", "dtd", "rng")):
    schema = lstar.schema.infer(files)
    for suffix in suffixes:
        lstar.schema.save(schema, folder / f"s.{suffix}")
        done = run_xmllint(folder / f"s.{suffix}", files)
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "text",
    [
        '<r><ștampilă ț="1" k="2"><a/></ștampilă><b/></r>',
        "<r><a><b/><ក/></a><a><ក/><b/></a></r>",
        '<r ș="1"/>',
        "<xml:r><a/></xml:r>",
        '<r xmlns="not a URI"><a/></r>',
    ],
)
def test_names_that_a_format_cannot_declare(text, tmp_path):
    (tmp_path / "a.xml").write_bytes(text.encode())
    assert_xmllint_accepts([tmp_path / "a.xml"], tmp_path)


def test_entities_that_were_not_loaded_may_hold_anything(tmp_path):
    names = [f"e{number}" for number in range(250)]  # more than libxml2 reports at once
    (tmp_path / "a.dtd").write_text("".join(f'<!ENTITY {name} "x">' for name in names))
    leaves = "".join(f'<{name} n="1" w="{n}&{name};"/>' * 2 for n in "12" for name in names)
    (tmp_path / "a.xml").write_text(f'<!DOCTYPE r SYSTEM "a.dtd"><r>{leaves}</r>')
    assert_xmllint_accepts([tmp_path / "a.xml"], tmp_path)
    (tmp_path / "a.xml").write_text(
        '<!DOCTYPE r SYSTEM "a.dtd"><r><a n="1" w="1&e1;"/><a n="2" w="2"/></r>'
    )
    attributes = lstar.schema.infer(tmp_path / "a.xml").types["a"].attributes
    assert (attributes["n"].datatype, attributes["w"].datatype) == ("integer", "string")

    (tmp_path / "part").write_text("<chapter><title/></chapter>")
    (tmp_path / "a.xml").write_text('<!DOCTYPE r [<!ENTITY c SYSTEM "part">]><r><a/>&c;</r>')
    assert_xmllint_accepts([tmp_path / "a.xml"], tmp_path, ("xsd", "rng"))


def test_an_entity_takes_the_namespaces_of_its_place():
    schema = lstar.schema.infer(
        b'<!DOCTYPE r [<!ENTITY e "<a/><p:b/>">]>'
        b'<r xmlns="urn:r" xmlns:p="urn:1">&e;<s xmlns:p="urn:2">&e;</s></r>'
    )
    assert schema.types["r"].content.occurrences == ("{urn:r}a", "{urn:1}b", "{urn:r}s")
    assert schema.types["s"].content.occurrences == ("{urn:r}a", "{urn:2}b")


@given(st.integers(0, 10_000), st.integers(5, 200))
def test_where_the_pieces_end_changes_nothing(seed, size):
    def found():
        schema = lstar.schema.infer(random_corpus(Random(seed)))
        kinds = [*schema.types.values(), *schema.by_name.values()]
        return [vars(kind) | {"children": None} for kind in kinds]

    whole = found()
    with mock.patch.object(parsing, "_CHUNK", size):
        assert found() == whole


def test_free_form_content_gets_a_wildcard(tmp_path):
    documents = [f"<r><id/><set><k{n}>v</k{n}></set></r>".encode() for n in range(9)]
    found = judges(lstar.schema.infer(documents), tmp_path)
    assert {k for k in found if found[k](b"<r><id/><set><new x='1'><y/></new></set></r>")} == TYPED
    assert not any(valid(b"<r><set/></r>") for valid in found.values())


def test_what_a_format_cannot_say_is_reported(tmp_path):
    schema = lstar.schema.infer([holding("abcc"), holding("cba")])
    notes = {s: lstar.schema.save(schema, tmp_path / f"s.{s}").notes for s in ("xsd", "rng")}
    assert "cannot say this unordered content" in notes["xsd"][0]
    assert notes["rng"] == []


def test_a_side_file_never_replaces_another_file(tmp_path):
    (tmp_path / "s.1.xsd").write_text("mine")
    with pytest.raises(FormatError, match="is taken"):
        lstar.schema.save(lstar.schema.infer(b'<r><a xmlns="urn:a"/></r>'), tmp_path / "s.xsd")
    assert (tmp_path / "s.1.xsd").read_text() == "mine"


def test_summing_up_in_pieces_changes_nothing(monkeypatch):
    body = "<h/>" + "<a>1</a><b k='1'/><a>2</a>" * 1500 + "<t>" + " " * 500 + "7</t>"
    document = f"<r>{body}</r>".encode()
    whole = str(lstar.schema.infer(document))
    monkeypatch.setattr(reading, "_BATCH_BYTES", 100)
    monkeypatch.setattr(parsing, "_CHUNK", 700)
    assert str(lstar.schema.infer(document)) == whole
    assert whole.startswith("r: (h, (a, b?)+, t)\nh: empty\na: integer")


@pytest.mark.parametrize(
    "data",
    [
        "\ufeff<é>ü</é>".encode(),
        '<?xml version="1.0" encoding="UTF-16"?>\r\n<é>ü</é>'.encode("utf-16"),
        '<?xml version="1.0" encoding="ISO-8859-1"?><é>ü</é>'.encode("latin-1"),
        '<?xml version="1.0" encoding="utf8"?><é>ü</é>'.encode(),
        '<?xml version="1.0" encoding="EUC-JP"?><é>字</é>'.encode("euc-jp"),
        '<?xml version="1.0" encoding="GB18030"?><é>字</é>'.encode("gb18030"),
        '<!DOCTYPE é SYSTEM "missing.dtd"><é>&uuml;</é>'.encode(),
    ],
)
def test_encodings_and_doctypes(data):
    assert str(lstar.schema.infer(data)) == "é: string"


def test_nothing_external_is_loaded(tmp_path):
    (tmp_path / "part").write_text("<secret/>")
    (tmp_path / "more.dtd").write_text('<!ATTLIST r secret CDATA "1">')
    doctype = f'<!DOCTYPE r SYSTEM "{tmp_path}/more.dtd" [<!ENTITY e SYSTEM "{tmp_path}/part">]>'
    schema = lstar.schema.infer(f"{doctype}<r>&e;</r>".encode())
    assert (str(schema), schema.roots["r"].attributes) == ("r: string", {})
    assert "not loaded" in schema.notes[0]


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
CHAIN = "".join(f'<!ENTITY e{n + 1} "&e{n};">' for n in range(50_000))


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (f'<!DOCTYPE r [<!ENTITY e0 "{"ha" * 50}">{LAUGHS}]><r>&e9;</r>', TooLargeError, "expand"),
        (f'<!DOCTYPE r [<!ENTITY e0 "x">{CHAIN}]><r>&e50000;</r>', TooLargeError, "entities"),
        ("<a>" * 100_000, TooLargeError, "nest more than"),
        (f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]><r a="&e9;"/>', TooLargeError, "expand"),
        (f'<!DOCTYPE r SYSTEM "x" [<!ENTITY e0 "h">{LAUGHS}]><r>&e9;</r>', TooLargeError, "expand"),
        ("<a>" * 2000 + "<b/>" + "</a>" * 2000, TooLargeError, "nest more than"),
        ('<!DOCTYPE r [<!ENTITY e "<p:a/>">]><r>&e;</r>', FormatError, "unbound prefix"),
        ("<r>&e;</r>", FormatError, "'e' not defined"),
        ("<r><a/>", FormatError, "Premature end"),
        ("<r>\n<a>\n</r>", FormatError, "line 3, .*mismatched tag"),
        ("<r><p:a/></r>", FormatError, "line 1, .*unbound prefix"),
        ("", FormatError, "no element found"),
        ('<?xml version="1.0" encoding="nonesuch"?><r/>', FormatError, "encoding"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_refusals_name_the_file(text, error, message, tmp_path):
    (tmp_path / "bad.xml").write_text(text)
    with pytest.raises(error, match=rf"bad\.xml.*{message}"):
        lstar.schema.infer(tmp_path)


def test_the_deepest_document_and_a_pipe_are_read():
    assert str(lstar.schema.infer(b"<a>" * 2000 + b"</a>" * 2000)) == "a: (a?)"
    out, into = os.pipe()
    os.write(into, b'<!DOCTYPE r SYSTEM "r.dtd"><r>&nbsp;</r>')
    os.close(into)
    with os.fdopen(out):
        assert str(lstar.schema.infer(f"/dev/fd/{out}")) == "r: string"


def test_an_output_that_fails_costs_nothing_else(command_here, tmp_path):
    (tmp_path / "a.xml").write_bytes(document := "<ș><a/></ș>".encode())
    done = command_here("schema", "a.xml", "-o", "s.xsd", "-o", "s.dtd")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert judge(tmp_path / "s.dtd")(document)
    assert judge(Path(done.stderr.split()[-1]))(document)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no full device")
def test_a_report_that_fails_leaves_the_schema_in_a_file(command, tmp_path):
    (tmp_path / "a.xml").write_bytes(holding("ab"))
    with Path("/dev/full").open("w") as full:
        done = command("schema", "a.xml", stdout=full)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert judge(Path(done.stderr.split()[-1]))(holding("ab"))


def test_the_command(command_here, tmp_path):
    (tmp_path / "a.XML").write_bytes(holding("ab"))
    (tmp_path / "true.dtd").write_text("<!ENTITY % b 'b|c'><!ELEMENT r (a,(%b;)+)><!ELEMENT c ANY>")
    done = command_here("schema", ".", "-o", "s.dtd", "--draw", "pictures", "--compare", "true.dtd")
    assert "r: narrower; lacks (a, c)\n" in done.stdout
    assert [path.name for path in (tmp_path / "pictures").iterdir()] == ["r.svg"]
    done = command_here("diff", "true.dtd", "s.dtd", "--json")
    assert done.returncode == 1
    elements = json.loads(done.stdout)["elements"]
    assert elements["r"] == {"verdict": "wider", "extra": ["a", "c"], "missing": None}
    assert elements["c"]["verdict"] == "only in first"
    assert command_here("diff", "s.dtd", "s.dtd").returncode == 0

    (tmp_path / "parts.dtd").write_text('<!ENTITY % m SYSTEM "s.dtd">%m;')
    for arguments, message in [
        ("diff parts.dtd s.dtd", "nothing external is loaded"),
        ("schema . --workers 2", "--workers goes with"),
        ("schema . -o s.svg", "extension must be"),
        ("schema none.xml", "cannot read none.xml"),
    ]:
        done = command_here(*arguments.split())
        assert done.returncode == 2
        assert re.fullmatch(f"lstar: .*{message}.*\n", done.stderr)


def test_a_schema_is_a_result():
    schema = lstar.schema.infer([b"<r><a/></r>", b"<r><a/><a/></r>"])
    assert isinstance(schema, lstar.Result)
    assert schema.summary()["Learned"] == "2 element types from 2 documents."
    report = schema.to_dict()
    assert (report["types"]["r"]["content"], report["stop"], report["cost"]) == ("(a+)", None, None)
    assert "2 element types" in schema._repr_html_()
