"""The page of a run, in a real browser."""

import os
import shutil

import pytest
from machines import INT, chain, random_machine
from test_table import AsInThePaper

import lstar
import oracles
from lstar.errors import FormatError


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or os.environ.get("CHROMIUM")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        running = driver.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        yield running
        running.close()


@pytest.fixture
def visit(browser, tmp_path):
    problems, contexts = [], []

    def visit(teacher, learner=None, title="A run", limits=None, **settings):
        report = lstar.Report.record(lstar.rounds(teacher, learner, **limits or {}), title)
        report.save(path := tmp_path / "run.html")
        contexts.append(browser.new_context(offline=True, **settings))
        page = contexts[-1].new_page()
        page.on("pageerror", problems.append)
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or problems.append(r.url))
        page.goto(path.as_uri())
        page.wait_for_selector("#picture svg", timeout=20_000)
        return page, report

    yield visit
    for context in contexts:
        context.close()
    assert problems == []


def texts(page, selector):
    return [text.strip() for text in page.locator(selector).all_text_contents()]


def test_stepping_through_the_papers_run(visit):
    page, _ = visit(AsInThePaper(), "angluin")
    assert page.inner_text("#heading").startswith("Round 1 of 3: 2 states")
    assert "11: the hypothesis says rejected, but the teacher says accepted" in page.inner_text(
        "#refutation"
    )
    assert texts(page, "#refutation .state") == ["0", "1", "1"]
    assert page.locator("#picture .edge.refuted").count() == 2
    assert texts(page, "tr.closedness th") == ["0"]

    page.keyboard.press("ArrowRight")
    assert page.inner_text("#heading").startswith("Round 2 of 3: 3 states")
    assert texts(page, "#picture .node.new") == ["2"]
    assert texts(page, "tr.consistency th") == ["0", "1"]
    assert texts(page, "#table th.new") == ["0"]

    page.locator("#slider").fill("2")
    assert "no counterexample" in page.inner_text("#refutation")
    assert page.locator("#forward").is_disabled()
    page.keyboard.press("Home")
    page.click("#forward")
    assert page.inner_text("#heading").startswith("Round 2")
    assert page.locator("#chart circle").count() >= 3


def test_typed_words_get_the_models_verdict(visit):
    page, report = visit(oracles.BlackBoxTeacher(oracles.parses(int), "01_ -"))
    assert "99% confidence" in page.inner_text("#summary")
    assert page.locator("#table-section").is_hidden()
    for index, current in enumerate(report.rounds):
        page.locator("#slider").fill(str(index))
        for word in ["1", " -1_0 ", "1__0", "-"]:
            page.fill("#word", word)
            verdict = "accepted" if current.hypothesis.accepts(word) else "rejected"
            assert texts(page, "#verdict p b") == [verdict]
            assert page.locator("#verdict .state").count() == len(word) + 1
    assert page.locator("#picture .edge.typed").count() == 1
    page.fill("#word", "1z")
    assert "z is not in the alphabet" in page.inner_text("#verdict")


def test_symbols_stay_text(visit):
    nasty = ["</script>", "<img/src=x/onerror=console.log(1)>", "&amp;", "{DATA}"]
    target = lstar.Mealy(nasty, [[1, 0, 0, 0], [0, 1, 1, 1]], [nasty, nasty[::-1]])
    page, _ = visit(oracles.ExactTeacher(target), title="</title><b>")
    assert page.title() == "</title><b>"
    assert set(nasty) <= set(texts(page, "#table th"))
    assert "</script>" in page.locator("#picture").text_content()
    page.fill("#word", "</script>, &amp;")
    assert texts(page, "#verdict p b") == [f"</script>, {nasty[1]}"]
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_both_colour_schemes_at_phone_width(visit, scheme, is_light):
    phone = {"width": 360, "height": 740}
    page, _ = visit(oracles.ExactTeacher(INT), color_scheme=scheme, viewport=phone)
    page.keyboard.press("End")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    def red(selector, name):
        colour = page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{name}")
        return int(colour.removeprefix("rgb(").partition(",")[0])

    assert (red("section", "backgroundColor") > 128) == is_light
    assert (red("#picture text", "fill") < 128) == is_light


def test_two_hundred_rounds_stay_small(visit, tmp_path):
    target = random_machine(lstar.Dfa, 205, 6, 5).minimize()
    page, report = visit(oracles.ExactTeacher(target), "ttt")
    assert len(report.rounds) >= 200
    assert (tmp_path / "run.html").stat().st_size < 5_000_000
    page.keyboard.press("End")
    assert "Only the part" in page.inner_text("#picture-note")
    for word in ["abbabaaabbbabab", "bbbbabbaab", "aaaaabbbab"]:
        page.fill("#word", word)
        assert texts(page, "#verdict p b") == ["accepted" if target.accepts(word) else "rejected"]


def test_a_run_that_hit_a_limit_claims_nothing(visit):
    page, _ = visit(oracles.ExactTeacher(chain(lstar.Moore, 9)), limits={"max_queries": 0})
    assert "The run stopped here" in page.inner_text("#refutation")
    assert "none; the model may be wrong" in page.inner_text("#summary")


def test_the_command_writes_a_page(command_here, tmp_path):
    assert (
        command_here("learn", "--regex", "(ab)*", "--alphabet", "ab", "-o", "run.html").returncode
        == 0
    )
    assert "<title>Learning (ab)*</title>" in (tmp_path / "run.html").read_text("utf-8")


def test_notebook_views_escape_text(tmp_path):
    target = lstar.Moore(["<i>"], [[0]], ["<u>"])
    report = lstar.Report.record(lstar.rounds(oracles.ExactTeacher(target)))
    for shown in (report.result, report.rounds[0].table):
        assert "&lt;i&gt;" in shown._repr_html_()
        assert "<i>" not in shown._repr_html_()
    assert "equals the target" in report.result._repr_html_()
    assert "<script" not in report._repr_html_()
    with pytest.raises(FormatError, match="extension"):
        report.save(tmp_path / "run.svg")
