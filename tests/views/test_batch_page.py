import pytest
from playwright.sync_api import expect
from views import runs
from views.runs import AWKWARD

from ruleout.views.batch_page import batch_page

URGENT = ["Key disagrees", "Several hold", "None holds", "Unsure", "No evidence found", "Not checked"]
RUNS = [runs.plain, runs.failed, runs.not_covered, runs.close_call, runs.none_holds, runs.several_hold]


def numbered(results):
    return [result.model_copy(update={"id": f"q{line}", "line": line}) for line, result in enumerate(results, 1)]


@pytest.fixture(scope="module")
def results():
    """The most urgent last."""
    return numbered([*(run(answer="A") for run in RUNS), runs.plain(answer="B")])


def column(page, name):
    return page.locator(f"#rows td.{name}").all_inner_texts()


def test_rows_that_need_a_person_come_first(visit, results):
    page = visit(batch_page(results, "quiz.jsonl"))

    assert column(page, "finding") == [*URGENT, "Key agrees"]
    expect(page.get_by_text("6 of 7 need a person.")).to_be_visible()
    assert column(page, "answer")[:2] == ["A. Oslo", "Best guess: A. Oslo"]
    assert column(page, "key")[0] == "B. Lima"


def test_they_come_first_without_a_key_too(visit):
    page = visit(batch_page([run(answer=None) for run in RUNS], "quiz.jsonl"))

    assert column(page, "finding") == [*URGENT[1:], "Answered"]


def test_filters_and_search_narrow_the_rows_together(visit, results):
    page = visit(batch_page(results, "quiz.jsonl"))

    page.get_by_role("button", name="Key agrees 1").click()
    assert column(page, "line") == ["1"]
    page.get_by_role("button", name="Need a person 6").click()
    assert column(page, "finding") == URGENT
    page.get_by_role("searchbox").fill("lima DEPOT")
    assert column(page, "line") == ["7"]
    page.get_by_role("searchbox").fill("q1")
    expect(page.get_by_role("status")).to_have_text("No row matches.")
    page.get_by_role("button", name="All 7").click()
    assert column(page, "line") == ["1"]


def test_headings_sort_both_ways(visit, results):
    page = visit(batch_page(results, "quiz.jsonl"))

    page.get_by_role("button", name="Line").click()
    assert column(page, "line") == list("1234567")
    page.get_by_role("button", name="Line").click()
    assert column(page, "line") == list("7654321")
    page.get_by_role("button", name="Confidence").click()
    by_confidence = sorted(results, key=lambda result: result.confidence or 0)
    assert column(page, "line")[:5] == [str(result.line) for result in by_confidence[:5]]
    page.get_by_role("button", name="Key", exact=True).click()
    assert column(page, "key")[-1] == "B. Lima"


@pytest.mark.parametrize("width", [360, 1200])
def test_a_row_opens_to_the_whole_view_and_closes(visit, results, width):
    page = visit(batch_page(results, "quiz.jsonl"), width=width)
    opener = page.locator("td.question button").nth(1)

    opener.press("Enter")
    expect(page.locator(".view .lane")).to_have_count(3)
    expect(page.locator(".view .node.taken", has_text="run_off")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.get_by_text("The numbers").click()
    page.get_by_role("button", name="Line").click()
    expect(page.locator("tr:has([aria-expanded=true]) + .view table")).to_be_visible()
    page.locator("[aria-expanded=true]").click()
    expect(page.locator(".view")).to_have_count(0)


def test_five_thousand_rows_are_shown_a_page_at_a_time(visit, results):
    failed, disagrees = results[1].model_copy(update={"steps": []}), results[-1]
    page = visit(batch_page(numbered([failed] * 4999 + [disagrees]), "large.jsonl"))

    assert column(page, "line")[:2] == ["5000", "1"]
    assert page.locator("*").count() < 2000
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("status")).to_have_text("101 to 200 of 5000")
    page.get_by_role("button", name="Previous").click()
    expect(page.get_by_role("status")).to_have_text("1 to 100 of 5000")
    page.get_by_role("searchbox").fill("q4321")
    assert column(page, "line") == ["4321"]


def test_awkward_text_stays_text(visit, results):
    page = visit(batch_page(map(runs.awkward_everywhere, results), AWKWARD))

    page.get_by_role("searchbox").fill(AWKWARD)
    for opener in page.locator("td.question button").all():
        assert AWKWARD in opener.text_content()
        opener.click()

    expect(page.locator(".view h1")).to_have_text([f"{runs.QUESTION} {AWKWARD}"] * 7)
    assert page.title() == f"{AWKWARD} · ruleout"
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_without_scripts_the_rows_can_still_be_read(visit, results):
    page = visit(batch_page(results, "quiz.jsonl"), java_script_enabled=False)

    assert page.locator("#rows > tr:visible").count() == 7
