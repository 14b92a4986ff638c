import csv

import pypdfium2
import pytest
from playwright.sync_api import expect
from views import runs, situations
from views.runs import AWKWARD

from ruleout.views.batch_page import batch_page

TO_DO = ["Change this key", *["Check by hand"] * 4, "Not taught"]
RUNS = [runs.plain, runs.failed, runs.not_covered, runs.close_call, runs.none_holds, runs.several_hold]


def numbered(results):
    return [result.model_copy(update={"id": f"q{line}", "line": line}) for line, result in enumerate(results, 1)]


@pytest.fixture(scope="module")
def results():
    """The most urgent last."""
    return numbered([*(run(answer="A") for run in RUNS), runs.plain(answer="B")])


@pytest.fixture(scope="module")
def long_page(results):
    """More keys to change than fit on a page, after one that is confirmed."""
    sound, disputed = (results[place].model_copy(update={"steps": []}) for place in (0, -1))
    return batch_page(numbered([sound, *[disputed] * 130]), "quiz.xlsx")


def column(page, name):
    return [" ".join(text.split()) for text in page.locator(f"#rows > tr > td.{name}").all_inner_texts()]


def test_an_audit_is_a_to_do_list_whose_counts_are_those_of_its_filters(visit, results):
    page = visit(batch_page(results, "quiz.jsonl"))

    assert column(page, "task .tag") == [*TO_DO, "Confirmed"]
    expect(page.locator(".lead")).to_have_text(
        "7 questions: 1 key to change, 4 rows to check, 1 topic not taught, 1 key confirmed."
    )
    page.get_by_role("button", name="Check by hand 4").click()
    assert column(page, "task .aside")[:3] == [
        "No candidate survives.",
        "Quotes back more than one option.",
        "Unsure: it is a close call.",
    ]
    assert "_" not in page.locator("main").inner_text()


def test_rows_without_a_key_have_findings_of_their_own(visit):
    built = [situations.listed(), situations.routed_nowhere(), situations.not_stated(), situations.fault_guide()]

    page = visit(batch_page(built, "asked.jsonl"))

    assert column(page, "task .tag") == ["Ask for a fact", "Not stated", "None fits", "Answered"]
    assert column(page, "answer") == ["", "", "", "Bring these: - a passport - a bank card"]
    conditions, nearest, *_ = column(page, "grounds")
    assert "held: The fan hums — fact: “The fan hums.” (question) unknown: The grill works" in conditions
    assert nearest == "Nearest passage, not an answer: You get 30 days off a year. leave.md · Leave"


def test_a_disputed_row_shows_the_quotes_for_both_sides_unopened(visit):
    page = visit(batch_page([situations.odd_one_out(key=["A"], audit="disagrees")], "quiz.jsonl"))

    assert column(page, "grounds") == [
        "For “Picnics”: Picnics are welcome. park.md Against the key “Swimming”: Do not swim. park.md"
    ]


def test_a_guess_that_differs_from_its_key_says_so_and_comes_first(visit):
    page = visit(batch_page([runs.close_call(answer=key) for key in "AB"], "quiz.jsonl"))

    assert column(page, "answer") == ["Best guess: A. Oslo Differs from the key", "Best guess: A. Oslo Same as the key"]
    assert column(page, "confidence") == ["", ""]


def test_a_skipped_document_is_named_once_above_the_rows(visit, results):
    skipped = "Skipped scan.pdf: it has no text."
    rows = [result.model_copy(update={"warnings": [skipped]}) for result in results]
    rows[-1].warnings.append("Of this row alone.")
    page = visit(batch_page(rows, "quiz.jsonl"))

    page.locator("td.question button").first.click()

    expect(page.locator(".warning bdi")).to_have_text([skipped, "Of this row alone."])
    assert page.get_by_text(skipped).bounding_box()["y"] < page.locator(".lead").bounding_box()["y"]


def test_filters_and_search_narrow_the_rows_together(visit, results):
    page = visit(batch_page(results, "quiz.jsonl"))

    page.get_by_role("button", name="Confirmed 1").click()
    assert column(page, "line") == ["1"]
    page.get_by_role("button", name="To do 6").click()
    assert column(page, "task .tag") == TO_DO
    page.get_by_role("searchbox").fill("b. lima DEPOT change")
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
    assert [bool(shown) for shown in column(page, "confidence")] == [False] * 5 + [True] * 2
    page.get_by_role("button", name="Key", exact=True).click()
    assert column(page, "key")[-1] == "B. Lima"


@pytest.mark.parametrize("width", [360, 1200])
def test_a_row_opens_to_the_whole_view_and_closes(visit, results, width):
    page = visit(batch_page(results, "quiz.jsonl"), width=width)
    opener = page.get_by_role("row").filter(has_text="more than one option").get_by_role("button")

    opener.press("Enter")
    expect(page.locator(".view .lane")).to_have_count(3)
    expect(page.locator(".view .node.taken", has_text="run_off")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.get_by_text("The numbers").click()
    page.get_by_role("button", name="Line").click()
    expect(page.locator("tr:has([aria-expanded=true]) + .view table")).to_be_visible()
    page.locator("[aria-expanded=true]").click()
    expect(page.locator(".view")).to_have_count(0)


def test_search_finds_what_people_type_anywhere_in_a_row(visit):
    long = situations.listed().model_copy(update={"answer_text": f"{'Wait. ' * 40}Don’t sign at the café – yet."})
    page = visit(batch_page([long, situations.not_stated()], "asked.jsonl"))

    for typed, line in [("don't cafe - yet", "1"), ("30 DAYS off", "2")]:
        page.get_by_role("searchbox").fill(typed)
        assert column(page, "line") == [line]


def test_the_view_is_kept_in_the_address(visit, long_page):
    page = visit(long_page)
    page.get_by_role("button", name="Change this key").click()
    page.get_by_role("searchbox").press_sequentially("oslo")
    for name in ("Line", "Line", "Next"):
        page.get_by_role("button", name=name).click()
    page.locator("td.question button").first.click()

    page.reload()

    expect(page.get_by_role("status")).to_have_text("101 to 130 of 130")
    expect(page.get_by_role("searchbox")).to_have_value("oslo")
    expect(page.locator(".view footer")).to_contain_text("Question q31")
    for _ in range(5):
        page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("")
    expect(page.get_by_role("button", pressed=True)).to_have_text("Change this key 130")
    assert (column(page, "line")[0], page.locator(".view").count()) == ("2", 0)


def test_a_rows_address_opens_it_on_whatever_page_it_is(visit, long_page):
    page = visit(long_page)
    page.get_by_role("button", name="Next").click()
    address = page.get_by_role("link", name="125").evaluate("link => link.href")

    for opened in (address, address.replace("open=125", "open=125&show=x&sort=y&page=NaN")):
        page.goto("about:blank")
        page.goto(opened)
        expect(page.locator(".view footer")).to_contain_text("Question q125")
    page.goto(address)
    expect(page.locator(".view h1")).to_be_in_viewport()


def test_the_keyboard_keeps_its_place(visit, long_page):
    page = visit(long_page)
    first = page.locator("td.question button").first

    page.get_by_role("button", name="Next").press("Enter")
    expect(first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".view")).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    expect(page.locator(".view")).to_have_count(0)
    expect(first).to_be_focused()


def test_the_filtered_list_is_printed_whole_as_a_table(visit, long_page):
    page = visit(long_page)
    page.get_by_role("button", name="Change this key").click()

    printed = "".join(sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf()))

    assert (printed.count("The depot is in"), printed.count("Confirmed"), printed.count("Sort by")) == (130, 0, 0)
    expect(page.get_by_role("status")).to_have_text("1 to 100 of 130")


def test_the_filtered_list_is_exported_and_copied_with_its_quotes_and_no_formula(visit, results):
    formula = results[-1].model_copy(update={"question": '=HYPERLINK("x"),\n1'})
    page = visit(batch_page([*results[:-1], formula], "quiz.xlsx"), permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Change this key").click()

    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()

    (row,) = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines(keepends=True))
    assert [row[name] for name in ("Line", "Question", "Key")] == ["7", f"'{formula.question}", "B. Lima"]
    assert "The depot is in Oslo.\nshelf.md" in row["Evidence"]
    copied = page.evaluate("navigator.clipboard.readText()")
    assert list(csv.DictReader(copied.splitlines(keepends=True), delimiter="\t")) == [row]


def test_a_served_page_links_to_no_file(served):
    page = served(batch_page([runs.from_source("/srv/depots.md")], "quiz.jsonl"))

    page.locator("td.question button").click()

    expect(page.locator(".view figcaption").first).to_have_text("/srv/depots.md")
    assert page.locator("a[href^=file]").count() == 0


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
