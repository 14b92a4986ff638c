import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruleout.result import Evidence
from ruleout.views.excerpts import address_of, excerpts, pieces


def cited(quote="x", passage="", source="a.md", **fields):
    return Evidence(source=source, quote=quote, passage=passage, **fields)


@pytest.mark.parametrize(
    "source", ["https://example.org/a?b=1&c=2", "HTTP://example.org/#part", "file:///srv/docs/a.md"]
)
def test_web_and_local_addresses_are_live(source):
    assert address_of(cited(source=source)) == source


@pytest.mark.parametrize(
    "source",
    [
        "javascript:alert(1)",
        " https://example.org",
        "https://exam\nple.org",
        "data:text/html,hello",
        "ftp://example.org/a",
        "file://example.org/share/a",
        "file:////example.org/share/a",
        "file:///\\example.org/share/a",
        "//example.org/share/a",
        "https://",
        "https://[",
        "leave.md",
        "context",
    ],
)
def test_nothing_else_is(source):
    assert address_of(cited(source=source)) is None
    assert address_of(cited(metadata={"path": source})) is None


@given(st.text(max_size=200), st.lists(st.tuples(st.integers(0, 200), st.integers(1, 50)), min_size=1, max_size=4))
def test_marking_quotes_changes_no_text_even_where_they_overlap(passage, spans):
    quotes = [passage[start : start + length] for start, length in spans]

    cut = list(pieces(passage, quotes))

    assert "".join(piece.text for piece in cut) == passage
    assert "".join(piece.text for piece in cut if piece.role == "first quote").split() == quotes[0].split()


def test_a_quote_is_found_in_its_passage_once_both_have_lost_their_markup():
    (excerpt,) = excerpts([cited("Ask** [HR](hr.md) first.", "**Ill? Ask** [HR](hr.md) first. Then _rest_.")])

    assert [piece.text for piece in excerpt.pieces] == ["Ill? ", "Ask HR first.", " Then rest."]


def test_a_long_passage_is_cut_around_its_quote():
    (excerpt,) = excerpts([cited("Oslo", "a" * 5000 + "Oslo" + "z" * 5000)])

    assert [piece.text for piece in excerpt.pieces] == [" … " + "a" * 300, "Oslo", "z" * 300 + " … "]


def test_a_quote_saved_without_its_passage_still_shows():
    assert [piece.text for piece in excerpts([cited("Oslo")])[0].pieces] == ["Oslo"]
