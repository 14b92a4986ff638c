"""Web pages."""

import pytest


def test_a_web_page_is_what_its_visitor_sees(read):
    page = """<title>Handbook</title><style>p {}</style><nav><a href=/>Home</a></nav>
        <table><tr><td><h2>Leave</h2><p>Staff get <del>20</del> <b>2</b>5&nbsp;days
        a year.<!-- 30 --><script>x()</script></p><p hidden>Old.</p><p style="display: none">Older.</p>
        <td><h2>Rooms</h2>Each has 9 m<sup>2</sup> &amp; a desk.<br><br>None has a sink.</table>"""

    assert read("a.html", page) == [
        ("Handbook > Leave", "Staff get 25 days a year."),
        ("Handbook > Rooms", "Each has 9 m^2 & a desk."),
        ("Handbook > Rooms", "None has a sink."),
    ]


def test_tags_that_are_never_closed_lose_nothing(read):
    assert len(read("a.html", "<div>It is so." * 3000)) == 3000


def test_the_end_of_a_long_list_keeps_what_stands_above_it(read):
    items = "".join(f"<li>item number {n} of the list" for n in range(50))
    heading, text = read("a.html", f"<p>These are never paid:<ul><li>Contractors<ul>{items}</ul></ul>")[-1]

    assert heading == "These are never paid > Contractors"
    assert text.endswith("item number 49 of the list")


@pytest.mark.parametrize(
    ("html", "seen"),
    [
        ("10<sup>&minus;4</sup> or 2<sup><i>k</i></sup>", "10^−4 or 2^k"),
        ('5<span class="up">2</span> or <span class="old">3</span>4', "5^2 or 4"),
        ('<span class="note">never </span><span class="tab">free</span> <span class="screen">now</span>', "free now"),
        ('9 <font face="Symbol">m</font>m', "9 µm"),
        ("<math><mfrac><mn>1</mn><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></mfrac></math>", "1/(n+1)"),
        ('<img src="half.png"> full', "[picture] full"),
    ],
)
def test_styles_and_formulas_are_read_as_they_are_seen(read, html, seen):
    sheet = """.up {vertical-align: super} span.old {text-decoration: line-through} .note, .tab {display: none}
        .tab.open {display: block} @media print {.screen {display: none}}"""

    assert read("a.html", f"<style>{sheet}</style><p>It is {html}.") == [("", f"It is {seen}.")]


def test_a_list_keeps_its_numbers(read):
    page = "<p>Go on.</p><ol start=4><li><p>Rinse.</p><ol type=a><li>twice</ol><li>Dry.</ol>"

    assert read("a.html", page) == [("", "Go on.\n4. Rinse.\n   - a. twice\n5. Dry.")]


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("ISO-8859-2", "iso8859-2", "Sklep w Łodzi jest zamknięty."),
        ("koi8-r", "koi8-r", "Вход бесплатный."),
        ("euc-kr", "euc-kr", "입장은 무료입니다."),
        ("windows-1251", "utf-8", "Вход бесплатный."),
        ("iso-8859-1", "cp1252", "It’s €5."),
        ("no-such-thing", "utf-8", "It’s €5."),
    ],
)
def test_a_page_is_read_in_the_encoding_that_it_declares_unless_it_is_utf_8(read, label, encoding, text):
    page = f'<meta http-equiv="Content-Type" content="text/html; charset={label}"><p>{text}'

    assert read("a.html", page.encode(encoding)) == [("", text)]


@pytest.mark.parametrize("tag", ["main", "article", "div"])
def test_the_sites_own_parts_are_not_read(read, tag):
    page = f"""<header><a href=/>Acme</a><h1>Bikes</h1></header>
        <div class="side-menu"><a href=/a>Cars</a> <a href=/b>Vans</a></div>
        <div id="cookie-banner"><p>We track you.</p><button>Accept</button></div>
        <{tag}><ul><li><a href=#a>Sheds</a></ul><p>Bikes go in the shed.<div class=menu>Soup is free.</div></{tag}>
        <footer>All rights reserved. <a href=/p>Privacy</a></footer>"""

    assert read("a.html", page) == [("Bikes", "Bikes go in the shed."), ("Bikes", "Soup is free.")]
