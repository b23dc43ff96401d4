"""Schemas learned from a validator, against the schema that it enforces."""

import io
import json
import shutil
import time
from random import Random

import pytest
from lxml import etree
from machines import Counting
from schemas import holding, judges, parsed, random_corpus

import lstar
import oracles
from lstar.errors import BoxError, CacheError, InputError

LIBRARY = """
<!ELEMENT library (title, note?, book+, loan*)>
<!ELEMENT book (title, (author+ | editor), note?, (tag, tag)?)>
<!ATTLIST book id ID #REQUIRED lang CDATA #IMPLIED>
<!ELEMENT loan (note*)> <!ATTLIST loan book IDREF #REQUIRED>
<!ELEMENT title (#PCDATA)> <!ELEMENT author (#PCDATA)> <!ELEMENT editor (#PCDATA)>
<!ELEMENT note (#PCDATA | tag)*> <!ELEMENT tag EMPTY>
"""
BOOKS = [
    b'<library><title>T</title><book id="a" lang="en"><title>1</title><author>A</author></book>'
    b'<book id="b" lang="de"><title>2</title><editor>E</editor><note/><tag/><tag/></book>'
    b'<loan book="b"/></library>'
]


def dtd_validator(text):
    dtd = etree.DTD(io.StringIO(text))
    return lambda document: dtd.validate(parsed(document))


def xsd_validator(body, more=""):
    text = f'<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" {more}>{body}</xs:schema>'
    schema = etree.XMLSchema(etree.fromstring(text))
    return lambda document: schema.validate(parsed(document))


def test_one_document_gives_the_true_dtd_despite_ids(tmp_path):
    schema = oracles.learn_schema(BOOKS, dtd_validator(LIBRARY))
    (tmp_path / "true.dtd").write_text(LIBRARY)
    compared = lstar.schema.compare(schema, tmp_path / "true.dtd")
    assert {each.verdict for each in compared.values()} == {"equal"}
    book = schema.types["book"]
    assert {name: each.required for name, each in book.attributes.items()} == {"id": 1, "lang": 0}
    assert (book.guarantee.epsilon, schema.types["note"].text) == (0.01, "string")
    assert all(valid(BOOKS[0]) for valid in judges(schema, tmp_path).values())


@pytest.mark.parametrize("seed", range(9))
def test_generated_documents_are_accepted_whatever_the_validator(seed, tmp_path):
    documents = random_corpus(Random(seed))
    validator = judges(lstar.schema.infer(documents), tmp_path)[("xsd", "dtd", "rng")[seed % 3]]
    given = documents[: 1 + len(documents) // 2]
    schema = oracles.learn_schema(given, validator, max_queries=20_000)
    for key, valid in judges(schema, tmp_path, "learned").items():
        assert [document for document in given if not valid(document)] == [], key


def test_twenty_unordered_children_cost_no_automaton():
    names = [f"e{n:02}" for n in range(20)]
    parts = "".join(f'<xs:element name="{n}" minOccurs="{int(n == "e07")}"/>' for n in names)
    parts = parts.replace("/>", ' type="xs:string"/>')
    valid = xsd_validator(
        f'<xs:element name="r"><xs:complexType>'
        f"<xs:all>{parts}</xs:all></xs:complexType></xs:element>"
    )
    schema = oracles.learn_schema([holding(names)], valid)
    assert str(schema.roots["r"]) == f"({'? & '.join(names)}?)".replace("e07?", "e07")
    assert schema.cost.calls < 2000


@pytest.mark.parametrize(("size", "ending"), [(60, ""), (20, ", n3?")])
def test_a_long_sequence_costs_calls_by_the_square_of_its_names(size, ending, tmp_path):
    """Neighbours explain the first. In the second, a name comes back with other neighbours."""
    names = [f"n{number}" for number in range(size)]
    model = ", ".join(f"{name}{'?*'[number % 7 == 0]}" for number, name in enumerate(names))
    text = f"<!ELEMENT r ({model}, last{ending})>"
    text += "".join(f"<!ELEMENT {name} EMPTY>" for name in [*names, "last"])
    (tmp_path / "true.dtd").write_text(text)
    schema = oracles.learn_schema([holding([*names, "last"])], dtd_validator(text))
    assert lstar.schema.compare(schema, tmp_path / "true.dtd")["r"].verdict == "equal"
    assert schema.cost.calls < 30_000 + 20 * size**2


def test_places_namespaces_wildcards_and_datatypes(tmp_path):
    def holder(name, inner):
        body = f"<xs:complexType><xs:sequence>{inner}</xs:sequence></xs:complexType>"
        return f'<xs:element name="{name}">{body}</xs:element>'

    number = '<xs:element name="v" type="xs:integer" maxOccurs="{}"/>'
    anything = '<xs:any processContents="skip" minOccurs="0" maxOccurs="unbounded"/>'
    inner = holder("x", holder("n", number.format(2))) + holder("y", holder("n", number.format(1)))
    valid = xsd_validator(
        holder("r", inner + holder("z", anything)),
        'targetNamespace="urn:t" elementFormDefault="qualified"',
    )
    document = b'<r xmlns="urn:t"><x><n><v>1</v></n></x><y><n><v>2</v></n></y><z><q/></z></r>'
    schema = oracles.learn_schema([document], valid)
    shown = {label: str(schema.types[label]) for label in ("x.n", "y.n", "z", "v")}
    assert shown == {"x.n": "(v, v?)", "y.n": "(v)", "z": "any elements", "v": "integer"}
    assert all(accepts(document) for accepts in judges(schema, tmp_path).values())


def group(name, *inner, more=""):
    body = f"<xs:complexType><xs:sequence>{''.join(inner)}</xs:sequence></xs:complexType>"
    return f'<xs:element name="{name}">{body}{more}</xs:element>'


def leaf(name, datatype, more=""):
    if "<" not in datatype:
        return f'<xs:element name="{name}" type="xs:{datatype}" {more}/>'
    return f'<xs:element name="{name}" {more}>{restricted(datatype)}</xs:element>'


def restricted(facets):
    facets = f'<xs:restriction base="xs:string">{facets}</xs:restriction>'
    return f"<xs:simpleType>{facets}</xs:simpleType>"


def constraint(kind, selector, field, more=""):
    paths = f'<xs:selector xpath="{selector}"/><xs:field xpath="{field}"/>'
    return f'<xs:{kind} name="{kind}" {more}>{paths}</xs:{kind}>'


MANY = 'maxOccurs="unbounded"'


@pytest.mark.parametrize(
    ("datatype", "value"),
    [
        ("string", "two words"),
        ("short", "12"),
        ("decimal", "1.5"),
        ("date", "2024-02-29"),
        ('<xs:pattern value="[A-Z]{2}-[0-9]{3}"/>', "AB-123"),
        ('<xs:pattern value="[a-z]+"/>', "a"),
    ],
)
@pytest.mark.parametrize("field", [".", "@v"])
def test_unique_values_do_not_pass_for_a_single_child(datatype, value, field):
    item, document = leaf("i", datatype, MANY), f"<r><i>{value}</i></r>"
    if field == "@v":
        attribute = leaf("v", datatype, 'use="required"').replace("xs:element", "xs:attribute")
        item = f'<xs:element name="i" {MANY}><xs:complexType>{attribute}</xs:complexType>'
        item, document = item + "</xs:element>", f'<r><i v="{value}"/></r>'
    valid = xsd_validator(group("r", item, more=constraint("unique", "i", field)))
    root = oracles.learn_schema(document.encode(), valid, epsilon=0.1).roots["r"]
    assert (str(root), bool(root.guarantee)) == ("(i+)", True)


@pytest.mark.parametrize(
    ("inner", "children", "expected"),
    [
        (leaf("i", "string", 'maxOccurs="2"'), "<i>a</i>", "(i, i?)"),
        (leaf("i", "string", f'minOccurs="2" {MANY}'), "<i>a</i><i>b</i>", "(i, i+)"),
        (leaf("i", "string"), "<i>a</i>", "(i)"),
        (
            f"<xs:sequence {MANY}>{leaf('i', 'string')}{leaf('j', 'date')}</xs:sequence>",
            "<i>a</i><j>2024-01-01</j>",
            "(i, j)+",
        ),
    ],
)
def test_unique_values_in_other_models(inner, children, expected):
    valid = xsd_validator(group("r", inner, more=constraint("unique", "i", ".")))
    root = oracles.learn_schema(f"<r>{children}</r>".encode(), valid, epsilon=0.1).roots["r"]
    assert (str(root), bool(root.guarantee)) == (expected, True)


def test_unique_values_that_run_out_leave_no_guarantee():
    item = leaf("i", '<xs:pattern value="[a-z]"/>', MANY)
    valid = xsd_validator(group("r", item, more=constraint("unique", "i", ".")))
    root = oracles.learn_schema(b"<r><i>a</i></r>", valid).roots["r"]
    assert (str(root), root.guarantee) == ("(i+)", None)


def test_keys_and_references_in_text():
    inner = leaf("i", "string", MANY), leaf("see", "string", f'minOccurs="0" {MANY}')
    more = constraint("key", "i", ".") + constraint("keyref", "see", ".", 'refer="key"')
    valid = xsd_validator(group("r", *inner, more=more))
    root = oracles.learn_schema(b"<r><i>a</i><i>b</i><see>b</see></r>", valid).roots["r"]
    assert (str(root), bool(root.guarantee)) == ("(i+, see*)", True)


@pytest.mark.parametrize(
    ("datatype", "value", "expected"),
    [
        ("boolean", "false", "boolean"),
        ("boolean", "1", "boolean"),
        ("unsignedByte", "1", "integer"),
        ("long", "-007", "integer"),
        ("decimal", "3", "decimal"),
        ("float", "2.5", "double"),
        ("date", "2024-01-01Z", "date"),
        ("dateTime", "2024-01-01T10:00:00", "dateTime"),
        ("time", "10:00:00", "time"),
        ("string", "3", "string"),
        ("NMTOKEN", "true", "string"),
        ("integer", "1" * 20, "string"),
        ('<xs:enumeration value="1"/><xs:enumeration value="many"/>', "1", "string"),
    ],
)
def test_one_value_and_a_validator_give_the_datatype(datatype, value, expected):
    attribute = leaf("a", datatype).replace("xs:element", "xs:attribute")
    body = group("r", leaf("v", datatype)).replace("</xs:sequence>", f"</xs:sequence>{attribute}")
    document = f'<r a="{value}"><v>{value}</v></r>'.encode()
    types = oracles.learn_schema(document, xsd_validator(body), epsilon=0.2).types
    assert (types["v"].text, types["r"].attributes["a"].datatype) == (expected, expected)


def test_a_datatype_that_an_attribute_decides_is_widened():
    def valid(document):
        root = parsed(document)
        return not len(root) and (root.get("as") == "word" or (root.text or "").isdigit())

    documents = [b'<r as="n">1</r>', b'<r as="word">one</r>']
    assert oracles.learn_schema(documents[0], valid).roots["r"].text == "integer"
    assert oracles.learn_schema(documents, valid).roots["r"].text == "string"


def test_the_time_limit_holds_however_many_draws_are_due():
    parts = "".join(f'<xs:element name="{name}" type="xs:string"/>' for name in "abc")
    body = f"<xs:complexType><xs:all>{parts}</xs:all></xs:complexType>"
    valid = xsd_validator(f'<xs:element name="r">{body}</xs:element>')
    began = time.process_time()
    schema = oracles.learn_schema([holding("abc")], valid, epsilon=1e-7, max_seconds=0.3)
    assert (schema.stop, str(schema.roots["r"])) == (lstar.Stop.MAX_SECONDS, "(a, b, c)")
    assert time.process_time() - began < 2


def test_the_time_limit_holds_while_documents_are_read(command_here, tmp_path, monkeypatch):
    (tmp_path / "r.xml").write_bytes(holding("ab"))
    arguments = "schema", "r.xml", "--predicate", "builtins:bool", "--max-seconds", 0
    done = command_here(*arguments)
    assert (done.returncode, done.stdout[:9]) == (3, "r: (a, b)")
    monkeypatch.setattr(oracles.xml.learning, "_GRACE", 0)
    done = command_here(*arguments)
    assert (done.returncode, done.stdout) == (3, "")
    assert "before the documents had been read" in done.stderr


def test_lists_of_one_name_whose_items_differ():
    def valid(document):
        root = parsed(document)
        items = [[c.tag for c in item] for item in root.iterfind("*/list/item")]
        shape = [node.tag for node in root.iter() if node.tag not in "ab"]
        return shape == ["r", "x", "list", "item", "y", "list", "item"] and items == [["a"], ["b"]]

    document = b"<r><x><list><item><a/></item></list></x><y><list><item><b/></item></list></y></r>"
    root = oracles.learn_schema([document], valid).roots["r"]
    items = [root.children[side].children["list"].children["item"] for side in "xy"]
    assert [item.content.names for item in items] == [["a"], ["b"]]
    assert all(item.guarantee for item in items)


def test_what_has_no_deterministic_expression_is_widened_and_reported(tmp_path):
    def valid(document):
        root = parsed(document)
        names = "".join(child.tag for child in root)
        plain = not (root.text or any(len(child) or child.text for child in root))
        return plain and set(names) <= set("ab") and names[-2:-1] == "a"

    schema = oracles.learn_schema([holding("ab"), holding("baa")], valid)
    assert "no deterministic" in lstar.schema.save(schema, tmp_path / "s.xsd").notes[0]


def test_documents_are_accepted_where_an_attribute_decides_the_children(tmp_path):
    def valid(document):
        root = parsed(document)
        return [node.tag for node in root.iter()] == ["r", root.get("has")]

    documents = [b'<r has="a"><a/></r>', b'<r has="b"><b/></r>']
    schema = oracles.learn_schema(documents, valid)
    assert (str(schema.roots["r"].content), schema.roots["r"].guarantee) == ("(a | b)", None)
    assert all(all(map(accepts, documents)) for accepts in judges(schema, tmp_path).values())


def test_a_budget_leaves_a_usable_schema_and_the_cache_resumes(tmp_path):
    box, cache = Counting(dtd_validator(LIBRARY)), tmp_path / "cache"
    partial = oracles.learn_schema(BOOKS, box, max_queries=300, cache=cache)
    assert (partial.stop, len(box.asked) <= 300) == (lstar.Stop.MAX_QUERIES, True)
    assert all(valid(BOOKS[0]) for valid in judges(partial, tmp_path).values())
    first = oracles.learn_schema(BOOKS, box, cache=cache)
    again = oracles.learn_schema(BOOKS, box, cache=cache, workers=1)
    assert str(again) == str(first)
    assert again.cost.calls == again.cost.checks < first.cost.calls / 4
    box.function = lambda _: False
    with pytest.raises(CacheError, match="has changed"):
        oracles.learn_schema(BOOKS, box, cache=cache)


def test_bad_documents_and_validators():
    with pytest.raises(InputError, match="rejects 1 document"):
        oracles.learn_schema([b"<library/>", *BOOKS], dtd_validator(LIBRARY))
    with pytest.raises(BoxError, match=r"<library>.*ZeroDivisionError"):
        oracles.learn_schema(BOOKS, lambda document: document == BOOKS[0] or 1 / 0)


@pytest.mark.skipif(not shutil.which("xmllint"), reason="xmllint is not installed")
def test_a_program_that_reads_the_doctype(command_here, tmp_path):
    doctype = "<!DOCTYPE r [<!ELEMENT r (a?, b)><!ELEMENT a EMPTY><!ELEMENT b EMPTY>]>"
    (tmp_path / "r.xml").write_bytes(f'<?xml version="1.0"?>{doctype}<r><a/><b/></r>'.encode())
    done = command_here(
        *("schema", "r.xml", "--command", "xmllint --noout --valid {file}", "--json"),
        *("--reject-status", 3, "--reject-status", 4, "--workers", 2, "--epsilon", 0.1),
    )
    root = json.loads(done.stdout)["types"]["r"]
    assert (root["content"], root["guarantee"]["kind"]) == ("(a?, b)", "pac")


def test_a_crash_loses_no_answer(command_here, tmp_path):
    (tmp_path / "r.xml").write_bytes(holding("ab"))
    (tmp_path / "mybox.py").write_text(
        "import os\ndef valid(document):\n"
        "    assert os.path.exists('mended') or document.count(b'<a>') < 2\n"
        "    return document.count(b'<') < 7 and b'text' not in document\n"
    )
    box = "schema", "r.xml", "--predicate", "mybox:valid"
    done = command_here(*box)
    assert done.returncode == 5
    (tmp_path / "mended").touch()
    resumed = json.loads(command_here(*box, "--json", "--cache", done.stderr.split()[-1]).stdout)
    fresh = json.loads(command_here(*box, "--json").stdout)
    assert resumed["types"] == fresh["types"]
    asked = [report["cost"]["calls"] - report["cost"]["checks"] for report in (resumed, fresh)]
    assert asked[0] < asked[1]
    assert len(list(tmp_path.glob("*.sqlite"))) == 1
