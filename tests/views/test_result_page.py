import pytest
from playwright.sync_api import expect
from scripted import ENTAILED, Scripted
from views import runs, situations
from views.runs import AWKWARD

from ruleout import solve
from ruleout.result import Evidence, SubQuestion
from ruleout.views.page import result_page


def texts(locator):
    return [" ".join(text.split()) for text in locator.all_text_contents()]


def test_the_answer_comes_first_and_each_candidate_has_a_lane(visit):
    page = visit(result_page(runs.plain()))

    assert page.locator("main").inner_text().split()[:7] == ["Where", "is", "the", "depot?", "Answer", "A", "Oslo"]
    assert texts(page.locator(".lane h3")) == ["A Oslo", "B Lima", "C Pune"]
    assert texts(page.locator(".outcome")) == ["chosen", "ruled out: contradicted", "ruled out: unsupported"]
    assert texts(page.locator(".premise .tag")) == ["entailed 95%", "contradicted 95%", "unknown"]


@pytest.mark.parametrize(
    ("run", "status", "beneath"),
    [
        (runs.close_call, "Unsure: it is a close call.", ["Best guess: A Oslo"]),
        (runs.none_holds, "No candidate survives.", []),
        (situations.fault_guide, "Unsure: a fact is missing.", ["Does the grill work?"]),
        (situations.not_stated, "Unsure: not stated in the documents.", []),
    ],
)
def test_a_doubt_has_a_marked_guess_or_a_question_and_no_confidence(visit, run, status, beneath):
    page = visit(result_page(run()))

    assert texts(page.locator(".status")) == [status]
    assert texts(page.locator(".headline .answer")) == beneath
    assert "Confidence" not in page.locator(".headline").inner_text()


def test_a_fault_guide_is_a_grid_of_candidates_by_facts(visit):
    page = visit(result_page(situations.fault_guide()))

    assert [texts(row.locator("th, td")) for row in page.locator(".by-facts tr").all()[:3]] == [
        ["Candidate", "“The oven stays cold.”", "“The fan hums.”", "Unknown"],
        ["Blown fuse ruled out: contradicted", "held The oven stays cold", "failed The fan is silent", ""],
        ["Broken element open", "held The oven stays cold", "held The fan hums", "unknown The grill works"],
    ]
    assert "five years" not in page.locator(".lanes").inner_text()


def test_each_condition_stands_between_its_rule_and_its_fact(visit):
    page = visit(result_page(situations.rule_book()))

    assert texts(page.locator("h2")) == ["Conditions for “Yes”"]
    assert texts(page.locator(".condition").last.locator("p, blockquote")) == [
        "failed (true, but must be false) You are a student",
        "Students cannot apply.",
        "I study law.",
    ]
    assert texts(page.locator(".alternatives .tag")) == ["held", "failed", "held"]


def test_an_open_answer_keeps_its_lines_and_a_near_miss_is_called_one(visit):
    answered, not_stated = (visit(result_page(run())) for run in (situations.listed, situations.not_stated))

    assert answered.locator(".headline .answer").inner_text().strip() == situations.listed().answer_text
    assert texts(answered.locator(".evidence figure")) == [
        "Bring these: • a passport • a bank card start.md · First day"
    ]
    assert texts(not_stated.locator("h2, blockquote")) == [
        "Nearest passage, not an answer",
        "You get 30 days off a year.",
    ]


def test_an_except_question_says_how_it_was_read_and_marks_the_key(visit):
    page = visit(result_page(situations.odd_one_out(key=["A"], audit="disagrees")))

    expect(page.locator(".headline")).to_contain_text("asking for the odd one out")
    assert texts(page.locator(".premise > p")) == [
        "true, but must be false Swimming is forbidden",
        "false, as it must be Picnics are forbidden",
    ]
    assert texts(page.locator(".lane", has_text="Your key").locator("h3")) == ["A Swimming"]


def test_a_file_is_not_linked_where_the_link_would_be_dead(served):
    result = runs.from_source("/srv/depots.md")

    page = served(result_page(result))

    assert page.locator("a").count() == 0
    expect(page.get_by_text("/srv/depots.md").first).to_be_visible()
    assert "<a " not in result._repr_html_()


def test_what_was_read_in_vain_is_folded_away(visit):
    lane = visit(result_page(runs.plain())).locator(".lane").last

    expect(lane.locator("mark")).to_be_hidden()
    lane.get_by_text("Read without settling it").click()
    expect(lane.locator("mark")).to_be_visible()


def test_a_quote_is_marked_in_its_passage_and_links_to_its_page(visit, tmp_path):
    manual, result = tmp_path / "site manual #2.pdf", runs.plain()
    passage = "It moved in May. The depot is in Oslo. Ask at the gate."
    cited = Evidence(source=manual.name, page=3, quote="The depot is in Oslo.", passage=passage)
    result.candidates[0].premises[0].evidence = [cited.model_copy(update={"metadata": {"path": str(manual)}})]

    lane = visit(result_page(result)).locator(".lane").first

    assert lane.locator("blockquote").inner_text() == passage
    assert lane.locator("mark").inner_text() == cited.quote
    link = lane.get_by_role("link", name="site manual #2.pdf, page 3")
    assert link.get_attribute("href") == f"{tmp_path.as_uri()}/site%20manual%20%232.pdf#page=3"


def test_a_link_opens_the_local_file(visit, tmp_path):
    (source := tmp_path / "depot & co.txt").write_text("The depot is in Oslo.")
    page = visit(result_page(runs.from_source(str(source))))

    with page.context.expect_page() as opened:
        page.get_by_role("link").first.click()

    expect(opened.value.locator("body")).to_have_text("The depot is in Oslo.")


def test_a_source_that_is_no_address_is_plain_text(visit):
    page = visit(result_page(runs.from_source("javascript:alert(1)")))

    assert page.locator("a").count() == 0
    expect(page.get_by_text("javascript:alert(1)").first).to_be_visible()


def test_the_chart_shows_where_a_candidate_fell_and_came_back(visit):
    page = visit(result_page(runs.revived()))

    lima, oslo = (page.locator(f'.series[data-label="{label}"]') for label in "BA")
    fell, came_back, rival_fell = (
        marker.bounding_box() for marker in (lima.locator(".fell"), lima.locator(".came-back"), oslo.locator(".fell"))
    )
    assert fell["x"] < came_back["x"] < rival_fell["x"]
    assert lima.locator("text").bounding_box()["y"] < oslo.locator("text").bounding_box()["y"]
    page.get_by_text("The numbers").click()
    assert page.get_by_role("row").nth(2).inner_text().split() == [
        "B",
        "<1%",
        "2%",
        "fell",
        "2%",
        "came",
        "back",
        "98%",
    ]


def test_the_graph_shows_the_path_taken(visit):
    page = visit(result_page(runs.revived()))

    taken = set(texts(page.locator(".node.taken")))
    assert {"survey", "entail", "backtrack", "revive", "answer"} <= taken
    assert not {"run_off", "link"} & taken
    labels = set(texts(page.locator(".edge.taken")))
    assert {"in doubt", "revive", "settled"} <= labels
    assert not {"look again", "failed"} & labels
    page.get_by_text("A, B, C in parallel").click()
    expect(page.locator(".branch").first).to_be_visible()


def test_a_reviewed_run_shows_the_review_on_its_path(visit):
    page = visit(result_page(runs.reviewed()))

    taken = texts(page.locator(".node.taken"))
    assert {"review", "reconsider", "settle", "end"} <= set(taken)
    assert taken.count("entail") == 6
    assert "approved" not in texts(page.locator(".edge.taken"))


def test_an_order_shows_its_rivals_and_their_broken_links(visit):
    page = visit(result_page(runs.order()))

    assert texts(page.locator(".headline li bdi")) == runs.SENTENCES
    rival = page.locator(".lane", has=page.get_by_role("heading", name="B → C → A"))
    expect(rival).to_contain_text("Broken link: C comes before A")
    assert texts(rival.locator(".at-fault")) == ["C", "A"]
    assert page.locator(".lane.chosen .at-fault").count() == 0


def test_of_many_options_those_that_were_checked_show_and_the_rest_unfold(visit):
    page = visit(result_page(situations.routed_nowhere()))

    assert page.locator(".lane:visible").count() == 3
    page.get_by_text("74 more, not checked").click()
    assert texts(page.locator(".lane:visible .outcome"))[3:] == ["not checked"] * 74


def test_a_baseline_shows_its_reasoning_and_an_error_its_cause(visit):
    expect(visit(result_page(runs.baseline())).locator(".steps")).to_contain_text("Ships dock there.")
    failed = visit(result_page(runs.failed()))
    expect(failed.locator(".status")).to_contain_text("it is down")
    assert failed.locator(".lane").count() == 0


def test_awkward_text_stays_text_in_every_field(visit):
    result = runs.revived()
    premise = result.candidates[0].premises[0]
    premise.evidence[0].metadata = {"heading": "Depots", "path": "/srv/depots"}
    premise.sub_questions = [SubQuestion(question="Q", answer="A", answered_by="evidence", evidence=premise.evidence)]

    page = visit(result_page(runs.awkward_everywhere(result)))

    assert page.locator("main script, img").count() == 0
    assert page.title().startswith("Where is the depot? <script>")
    fields = "h1,.answer,.warning,.lane h3,.premise > p,.asked > p,mark,figcaption a,.series text,.steps li,footer"
    for field in fields.split(","):
        assert AWKWARD in page.locator(field).first.text_content(), field


@pytest.mark.parametrize("run", [situations.fault_guide, situations.rule_book, situations.not_stated])
def test_awkward_text_stays_text_in_conditions_and_evidence(visit, run):
    page = visit(result_page(runs.awkward_everywhere(run())))

    assert page.locator("script, img").count() == 0
    assert '<script>document.title="ran"</script>' in page.locator("blockquote").first.text_content()


def test_awkward_text_stays_text_in_an_order(visit):
    sentences = [f"{sentence} {AWKWARD}" for sentence in runs.SENTENCES]

    page = visit(result_page(runs.order(sentences)))

    assert texts(page.locator(".headline li bdi")) == sentences
    assert page.get_by_text("Broken link").count() == 3


def test_right_to_left_text_keeps_its_direction_to_itself(visit):
    model = Scripted({"באוסלו": 20}, {"באוסלו": ENTAILED})
    page = visit(result_page(solve("איפה המחסן?", ["באוסלו", "\u202eLima"], model=model)))

    assert page.locator("h1").evaluate("element => getComputedStyle(element).direction") == "rtl"
    assert page.locator(".answer .label").bounding_box()["x"] < page.locator(".answer bdi").bounding_box()["x"]
    assert "\u202e" not in page.content()


@pytest.mark.parametrize(
    "run", [runs.revived, runs.order, runs.baseline, situations.fault_guide, lambda: runs.from_source("x" * 300)]
)
def test_nothing_overflows_a_phone(visit, run):
    page = visit(result_page(run()), width=360)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")

    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_page_follows_the_colour_scheme_and_needs_no_script(visit):
    html = result_page(runs.plain())

    light, dark = (visit(html, color_scheme=scheme, java_script_enabled=False) for scheme in ("light", "dark"))

    expect(light.locator(".lane").first).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(dark.locator(".lane").first).to_have_css("background-color", "rgb(28, 32, 41)")


def test_in_a_notebook_results_display_and_leave_the_rest_of_the_page_alone(visit):
    own = '<!doctype html><meta charset="utf-8"><h1>Mine</h1><p class="card tag">mine</p>'
    look = "() => [...document.querySelectorAll('body, body > h1, body > p')].map(e => ['color', 'font', 'margin', 'padding', 'background'].map(name => getComputedStyle(e)[name]))"  # noqa: E501

    page = visit(own + runs.plain()._repr_html_() + runs.awkward_everywhere(runs.plain())._repr_html_())

    assert page.locator(".lane").count() == 6
    assert page.locator("script, img, [id]").count() == 0
    assert page.evaluate(look) == visit(own).evaluate(look)
