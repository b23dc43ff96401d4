"""Files of labelled words, and `lstar infer`."""

import json
import re

import pytest
from machines import same, words

import lstar
from lstar.formats.tables import parse_tokens
from lstar.passive import read_lists, read_sample

PAIRS = [("", True), ("007", False), ("1", True), ("10", False)]
CSV = ",1\n007,0\n1,1\n10,0\n"
FILES = {
    "train.A": "4 3:0\n1 0\n0 3 0 0 7\n1 1 1\n0 2 1 0\n",
    "titled.dat": "My words\n\n5 3\r\n1 0 \r\n0\t3\t0 0 7\r\n\r\n1 1 1\r\n0 2 1 0\r\n-1 1 0",
    "attributes.dat": "4:1 3:1\n1 0:5\n0 3:6 0:.5 0:.1 7:2\n1 1:7 1:0\n0 2:8 1:1 0:1\n",
    "excel.csv": "sep=,\n" + CSV,
    "titled.csv": "My four words,\n" + CSV,
    "stamina.txt": "+ \n- 0 0 7\n+ 1\n? 7\n- 1 0\n",
    "plain.csv": CSV,
    "header.csv": "\ufeffWord,Label\n" + CSV,
    "other_header.csv": "code,is valid\n" + CSV,
    "short_header.csv": "w,ok\n" + CSV,
    "verdict_header.csv": "word,accepted\n" + CSV,
    "valid_header.csv": "code,Valid\n" + CSV,
    "verdicts.csv": ",valid\n007,invalid\n1,valid\n10,invalid\n",
    "semicolons.csv": "Export;\n;\nword;label\n;TRUE\n007;FALSE\n\n1;TRUE\n10;FALSE\n",
    "label_first.tsv": "yes\t\nno\t007\nyes\t1\nno\t10\n",
    "numbered.csv": ",code,label,\n0,,1,\n1,007,0,\n2,1,1,\n3,10,0,\n",
    "quoted.tsv": '"word"\t"label"\n""\t1\n"007"\t0\n"1"\t1\n"10"\t0\n',
    "table.txt": CSV,
    "words.jsonl": '{"word": "", "label": true}\n\n{"Word": "007", "Label": 0}\n["1", "yes"]\n'
    '{"label": false, "word": "10", "id": 4}',
}


def read(tmp_path, name, text, **options):
    (tmp_path / name).write_bytes(text.encode())
    return read_sample(tmp_path / name, **options)


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_words(name, tmp_path):
    assert list(read(tmp_path, name, FILES[name])) == PAIRS


@pytest.mark.parametrize(
    ("name", "text", "options", "pairs"),
    [
        ("a.csv", 'a;b,1\nc;d,0\n"e,""f", 1\n', {}, [("a;b", 1), ("c;d", 0), ('e,"f', 1)]),
        ("a.csv", "a,b;1\nc,d;0\ne,f;1\n", {}, [("a,b", 1), ("c,d", 0), ("e,f", 1)]),
        ("a.tsv", '"a"\t1\nb\t0\n c \t0\n', {}, [('"a"', 1), ("b", 0), (" c ", 0)]),
        ("a.csv", "#fff,1\n#f,0\n", {}, [("#fff", 1), ("#f", 0)]),
        ("a.csv", "text,1\nword,0\n", {}, [("text", 1), ("word", 0)]),
        ("a.csv", "GET PUT,1\n,0\n", {"tokens": True}, [(("GET", "PUT"), 1), ((), 0)]),
        ("a.csv", "x,y,z\na,b,1\n", {"word": "Y", "label": "z"}, [("b", 1)]),
        ("a.csv", "a,red\nb,blue\n", {"kind": lstar.Moore}, [("a", "red"), ("b", "blue")]),
        ("a.csv", "ab,ok no\n", {"kind": lstar.Mealy}, [("ab", ("ok", "no"))]),
        ("a", "1 1\n1 2 p/u p/v\n", {"symbol_data": "drop"}, [("pp", 1)]),
        ("a", "1 2\n1 2 p/u p/v\n", {"symbol_data": "keep"}, [(("p/u", "p/v"), 1)]),
        ("a", "1 1\n1 2 p/u p/v\n", {"kind": lstar.Mealy}, [("pp", ("u", "v"))]),
        ("a", "1 2\n1 2 x:p x:q\n", {}, [(("x:p", "x:q"), 1)]),
        ("a.txt", "+ 10 2\n- 2\n", {}, [(("10", "2"), 1), (("2",), 0)]),
        ("a.jsonl", '{"word": [1, 2], "outputs": [null, "x"]}', {}, [((1, 2), (None, "x"))]),
    ],
)
def test_awkward_words_survive(name, text, options, pairs, tmp_path):
    assert list(read(tmp_path, name, text, **options)) == pairs


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "ab,1\nb,0\n\nab,0\n", r"line 1 and .*line 4: the word 'ab' is both"),
        ("a.csv", "abc,ture\nb,0\n", "line 1: the label 'ture'"),
        ("a.csv", "ab,x\nba,0\n", "line 1: the label 'x'"),
        ("a.csv", "xy,\nx,0\ny,1\n", "line 1: the label ''"),
        ("a.csv", "xyz\nx,0\ny,1\n", "line 1: 1 values"),
        ("a.csv", "xyx,maybe\nx,0\ny,1\n", "line 1 may be a header or a word"),
        ("a.csv", "pq,acepted\nx,accepted\ny,rejected\n", "line 1: the label 'acepted'"),
        ("a", "x 0 1\n+ 0\n- 1\n", "line 1: expected"),
        ("a", "1 1\n1 2 p/u p/v\n", "FlexFringe.*symbol_data="),
        ("a", "1 1\n1 2 p:1 p:2\n", "FlexFringe.*symbol_data="),
        ("a", "2 2\n1 1\n3 0 0 1\n", "PAutomaC.*positive="),
        ("a.csv", "a,1\nb,0\nc,d,1\n", "line 3: 3 values"),
        ("a.csv", "a,b,1\nc,d,0\n", "word="),
        ("a.txt", "ab\nba\n", "positive="),
        ("a.txt", "", "no words"),
        ("a", "3 2\n1 1 0\n0 1 1\n", "promises 3 words"),
        ("a", "3 2\n1 1 0\n0 1 1\n1 3 0\n", "line 4: expected a label"),
        ("a", "? 0\n? 1\n", "none of its words has a label"),
        ("a", '{"word": "a", "label": 1}\n{"word": 7, "label": 1}', "line 2: expected a word"),
        ("a", '{"word": "a", "label": 1}\n{"word"', "line 2: it is not JSON"),
    ],
)
def test_refusals_name_the_place(name, text, message, tmp_path):
    with pytest.raises(lstar.LstarError, match=message):
        read(tmp_path, name, text)


def test_an_unknown_header_above_free_labels_is_not_guessed(tmp_path):
    text = "code,colour\n" + "".join(f"{n},x{n % 2}\n" for n in range(9))
    with pytest.raises(lstar.LstarError, match="may be a header"):
        read(tmp_path, "a.csv", text, kind=lstar.Moore)
    assert len(read(tmp_path, "a.csv", text, kind=lstar.Moore, label="colour")) == 9


@pytest.mark.parametrize(
    ("text", "blank_lines", "expected"),
    [
        ("\r\n007\r\n a\r\n", None, ["", "007", " a"]),
        ("007\n  \n\n", None, ["007"]),
        ("007\n\n", "word", ["007", ""]),
        ("\n007\n\nb", "skip", ["007", "b"]),
    ],
)
def test_lists(text, blank_lines, expected, tmp_path):
    (tmp_path / "yes").write_bytes(text.encode())
    assert read_lists(tmp_path / "yes", blank_lines=blank_lines).positive == expected


def test_a_list_may_be_in_pautomacs_form(tmp_path):
    (tmp_path / "yes").write_text("3 11\n1 10\n0\n2 0 1\n")
    assert read_lists(tmp_path / "yes").positive == [("10",), (), ("0", "1")]


@pytest.mark.parametrize(
    ("name", "text", "form"),
    [
        ("a.txt", "Case ID;Activity\n1;pay\n1;ship\n2;pay\n", "event log"),
        ("a.txt", "1,pay,2020-01-01\n1,ship,2020-01-02\n2,pay,2020-01-02\n", "event log"),
        ("a.csv", "Fall,Schritt\n" + "1,pay\n2,ship\n" * 3, "event log"),
        ("a.xes", "<?xml version='1.0'?>\n<log>\n<trace/>\n</log>\n", "XES"),
        ("a.csv", "ab,1\nb,0\nbb,1\n", "labelled words"),
        ("a.txt", "2 2\n1 1 0\n0 2 1 1\n", "Abbadingo"),
        ("a.txt", "+ 0 1\n- 1\n", "StaMinA"),
    ],
)
def test_other_files_are_not_taken_for_lists(name, text, form, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(lstar.LstarError, match=f"{form}.*verbatim=True"):
        read_lists(tmp_path / name, tokens=True)
    assert len(read_lists(tmp_path / name, tokens=True, verbatim=True)) == text.count("\n")


def test_words_of_one_length_between_commas_are_a_list(tmp_path):
    (tmp_path / "a.csv").write_text("event,pay,ship\n" + "event,ship,pay\n" * 9)
    assert len(read_lists(tmp_path / "a.csv", tokens=True).positive) == 2


def test_a_cell_may_have_any_length(tmp_path):
    assert read(tmp_path, "a.csv", f"{'x' * 150_000},1\ny,0\n").positive == ["x" * 150_000]
    assert len(parse_tokens("x" * 200_000 + ",y")) == 2


def test_a_comma_among_blanks_is_not_guessed():
    for text in ("( ) ,", ", ( )", "( , )", "( ),"):
        with pytest.raises(lstar.LstarError, match="a token or a separator"):
            parse_tokens(text)
    assert parse_tokens('( "," )') == parse_tokens('(,",",)') == ("(", ",", ")")
    assert parse_tokens("GET /, PUT /,") == ("GET /", "PUT /")


def test_a_large_file_is_refused_by_its_beginning(command_here, tmp_path, monkeypatch):
    monkeypatch.setattr("lstar.cli.commands.infer._LARGE_FILE", 100)
    rows = "".join(f"{n % 2} 9 {' '.join(f'{n:09b}')}\n" for n in range(500))
    (tmp_path / "a.dat").write_text("500 2\n" + rows)
    assert command_here("infer", "a.dat").returncode == 0
    monkeypatch.setattr("lstar.passive.graph.MAX_NODES", 100)
    (tmp_path / "a.dat").write_text("500 2\n" + rows + "never reached\n")
    assert "more than 100 different prefixes" in command_here("infer", "a.dat").stderr


def test_the_command_stops_in_time(command_here, tmp_path):
    (tmp_path / "a.csv").write_text(CSV)
    done = command_here("infer", "a.csv", "--max-seconds", 0, "-o", "m.json")
    assert (done.returncode, "limit of 0 s" in done.stderr) == (3, True)
    assert not (tmp_path / "m.json").exists()


def test_the_command_learns_and_bounds_the_accuracy(command_here, tmp_path):
    rows = [f"{word},{int(word.endswith('01'))}\n" for word in words("01", 8)]
    (tmp_path / "a.csv").write_text("".join(rows))
    done = command_here("infer", "a.csv", "-o", "m.json", "--hold-out", 0.2, "--json")
    held = json.loads(done.stdout)["held_out"]
    assert (held["words"], held["errors"]) == (102, 0)
    assert 0 <= 0.01 ** (1 / 102) - held["least_accuracy"] < 1e-3
    assert same(lstar.load(tmp_path / "m.json"), lstar.from_regex(".*01", "01"))

    box = "learn", "--regex", "[01]*01", "--alphabet", "01", "--sample", "a.csv"
    done = command_here(*box, "--teacher", "pac", "--epsilon", 0.1)
    assert (done.returncode, "your labelled words" in done.stdout) == (0, True)


def test_a_sample_seeds_the_search(command_here, tmp_path):
    (tmp_path / "a.csv").write_text("xyzzy-plugh,1\nxyzzy,0\n")
    command_here("learn", "--regex", "xyzzy-plugh", "--sample", "a.csv", "-o", "m.json")
    assert list(lstar.load(tmp_path / "m.json").words()) == ["xyzzy-plugh"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--positive yes --negative no", "yes, line 2 and no, line 1: the word 'b' is both"),
        ("--positive gaps", "--blank-lines"),
        ("--negative no", "name one file"),
        ("--positive yes --label x", "--label goes with"),
        ("--positive yes --alphabet a", "yes, line 2: .* not in the alphabet"),
        ("a.json -o a.json", "both an output and an input"),
    ],
)
def test_the_command_refuses(arguments, message, command_here, tmp_path):
    for name, text in {"yes": "a\nb\n", "no": "b\n", "gaps": "a\n\nb\n\nc\n"}.items():
        (tmp_path / name).write_text(text)
    done = command_here("infer", *arguments.split())
    assert done.returncode == 2
    assert re.fullmatch(f"lstar: .*{message}.*\n", done.stderr)


def test_abbadingo_a(shared):
    sample = read_sample(shared / "samples/abbadingo/train.A")
    assert lstar.infer(sample.positive, sample.negative).size == 61
