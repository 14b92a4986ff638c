import pytest
from playwright.sync_api import expect
from scripted import ENTAILED, Scripted
from views import runs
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
    ("run", "status"), [(runs.close_call, "Unsure: it is a close call."), (runs.none_holds, "No candidate survives.")]
)
def test_a_guess_is_marked_as_one(visit, run, status):
    page = visit(result_page(run()))

    assert texts(page.locator(".status")) == [status]
    assert texts(page.locator(".headline .answer")) == ["Best guess: A Oslo"]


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


def test_of_two_hundred_options_a_dozen_show_and_the_rest_unfold(visit):
    page = visit(result_page(runs.many_options()))

    assert page.locator(".lane:visible").count() == 12
    expect(page.locator(".lane").first).to_contain_text("Depot 150")
    page.get_by_text("188 more candidates").click()
    assert page.locator(".lane:visible").count() == 200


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

    assert page.locator("script, img").count() == 0
    assert page.title().startswith("Where is the depot? <script>")
    fields = "h1,.answer,.warning,.lane h3,.premise > p,.asked > p,mark,figcaption a,.series text,.steps li,footer"
    for field in fields.split(","):
        assert AWKWARD in page.locator(field).first.text_content(), field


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


@pytest.mark.parametrize("run", [runs.revived, runs.order, runs.baseline, lambda: runs.from_source("x" * 300)])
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
