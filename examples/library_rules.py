"""A validator written as code, and the schema that it turns out to enforce."""

import re
from pathlib import Path
from xml.etree import ElementTree

CHILDREN = {"library": "(book )*", "book": "title (author ){1,3}(note )?"}


def is_valid(document):
    for node in ElementTree.fromstring(document).iter():
        names = "".join(f"{child.tag} " for child in node)
        if not re.fullmatch(CHILDREN.get(node.tag, ""), names):
            return False
        if node.tag in CHILDREN and (node.text or "").strip():
            return False
    return True


if __name__ == "__main__":
    import oracles

    print(oracles.learn_schema(Path(__file__).parent / "data/library", is_valid))
