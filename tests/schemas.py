"""Real validators as judges of schemas, and generated documents to judge them on."""

import io
import shutil
import subprocess
import warnings

import pytest
import xmlschema
from hypothesis import strategies as st
from lxml import etree

import lstar

XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'


def parsed(document):
    return etree.fromstring(document, etree.XMLParser(no_network=True, huge_tree=True))


def judge(path):
    """libxml2's verdict on a document, as a function."""
    load = {".xsd": etree.XMLSchema, ".rng": etree.RelaxNG, ".dtd": etree.DTD}[path.suffix]
    schema = load(file=str(path))
    return lambda document: schema.validate(parsed(document))


def judges(schema, folder, name="s"):
    """One for each format, and `xmlschema` as a second one for XSD."""
    found = {}
    for suffix in ("xsd", "dtd", "rng"):
        lstar.schema.save(schema, folder / f"{name}.{suffix}")
        found[suffix] = judge(folder / f"{name}.{suffix}")
    with warnings.catch_warnings(action="ignore"):
        second = xmlschema.XMLSchema(folder / f"{name}.xsd", allow="local")
    found["xmlschema"] = lambda document: second.is_valid(io.BytesIO(document))
    return found


def run_jing(cases, folder):
    """Each case is a RELAX NG file with its documents. One run takes all: Java starts slowly."""
    if not shutil.which("jing"):
        pytest.skip("jing is not installed")
    ways, files = [], []
    for number, (path, documents) in enumerate(cases):
        ways.append(f'<element name="case{number}"><externalRef href="{path.name}"/></element>')
        for index, document in enumerate(documents):
            files.append(folder / f"{number}-{index}.xml")
            body = etree.tostring(parsed(document))
            files[-1].write_bytes(b"<case%d>%s</case%d>" % (number, body, number))
    whole = f'<choice xmlns="http://relaxng.org/ns/structure/1.0">{"".join(ways)}</choice>'
    (folder / "all.rng").write_text(whole)
    return subprocess.run(["jing", folder / "all.rng", *files], capture_output=True, text=True)


def run_xmllint(path, files):
    option = {".xsd": "--schema", ".rng": "--relaxng", ".dtd": "--dtdvalid"}[path.suffix]
    if not shutil.which("xmllint"):
        pytest.skip("xmllint is not installed")
    command = ["xmllint", "--noout", "--nonet", "--noent", "--loaddtd", option, path, *files]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


TEXTS = ["", " ", "1", "25", " 7\n", "024", "1.5", "true", "2024-02-29", "Bob", "\xa0", "&lt;"]
NUMBERS = ["1", "2.5", "9" * 17, "9" * 30, "1234567890.12345678", "1234567890.1234567890123456"]
FILLERS = ["<!-- c -->", "<?pi x?>", "<![CDATA[ ]]>", "<![CDATA[3]]>"]
XS = 'xmlns:xs="http://www.w3.org/2001/XMLSchema"'
DECLARATIONS = f'xmlns:p="urn:p" xmlns:q="urn:p" xmlns:o="urn:o" {XSI} {XS}'
OWN_TYPES = ["p:T", "o:a"]
TYPES = [
    *OWN_TYPES,
    "T",
    "a",
    "xs:string",
    "xs:int",
    "xs:decimal",
    "xs:anyType",
    "xs:nonesuch",
    "no:T",
]
ENTITIES = (
    '<!ENTITY n "4"><!ENTITY w "w&n;"><!ENTITY none "">'
    "<!ENTITY tree \"<b xmlns='' k='&n;'/> \">"  # xmllint gives it no other namespace
)


def random_document(rng, plain):
    names = ["a", "b", "c", "d"] + ([] if plain else ["p:a", "q:a", "o:e"])
    keys = ["k", "m"] + ([] if plain else ["p:k", "o:n", "xml:lang"])
    has_entities, typed = rng.random() < 0.4, 0 if plain else rng.choice([0, 0.05, 0.2])
    texts = rng.choice([TEXTS, TEXTS, NUMBERS]) + ["&n;", "1&w;", "&none;"] * has_entities
    fillers = FILLERS + ["&tree;"] * has_entities

    def node(depth, extra=""):
        name = rng.choice(names)
        given = rng.sample(keys, rng.choice([0, 0, 1, 2]))
        tag = name + extra + "".join(f' {key}="{rng.choice(texts)}"' for key in given)
        if not plain and rng.random() < 0.1:
            tag += f' xmlns="{rng.choice(["urn:p", "urn:d", ""])}"'
        if rng.random() < typed:  # no XSD accepts a root that breaks its own type
            tag += f' xsi:type="{rng.choice(TYPES if depth else OWN_TYPES)}"'
        if not plain and depth and rng.random() < 0.1:
            return f'<{tag} xsi:nil="true"/>'
        parts = [node(depth + 1) for _ in range(rng.randint(0, 5 - 2 * depth) if depth < 3 else 0)]
        if rng.random() < (0.1 if parts else 0.7):
            parts.insert(rng.randint(0, len(parts)), rng.choice(texts + fillers))
        return f"<{tag}>{''.join(parts)}</{name}>"

    prolog = '<?xml version="1.0" standalone="yes"?>' * (rng.random() < 0.2)
    prolog += f"<!DOCTYPE a [{ENTITIES}]>" * has_entities
    return (prolog + node(0, "" if plain else " " + DECLARATIONS)).encode()


def random_corpus(rng):
    plain = rng.random() < 0.5
    return [random_document(rng, plain) for _ in range(rng.randint(1, 4))]


CHILDREN = st.lists(st.text("abcd", max_size=6), min_size=1, max_size=6)


def holding(word, root="r"):
    return f"<{root}>{''.join(f'<{name}/>' for name in word)}</{root}>".encode()
