"""OpenDocument, RTF, EPUB, reStructuredText and MDX."""

from retrieval.formats.documents import HOTEL_ROWS, HOTELS, left_out, zipped

from ruleout.retrieval.formats.registry import read_document

NAMES = {"office": "office", "text": "text", "style": "style", "table": "table", "draw": "drawing"}
NAMES |= {"presentation": "presentation", "svg": "svg-compatible"}
STYLES = {
    "up": '<style:text-properties style:text-position="33% 58%"/>',
    "off": '<style:text-properties text:display="none"/>',
    "greek": '<style:text-properties style:font-name="Symbol"/>',
    "skipped": '<style:drawing-page-properties presentation:visibility="hidden"/>',
    "shut": '<style:table-properties table:display="false"/>',
}


def opendocument(kind, body):
    names = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in NAMES.items())
    styles = "".join(f'<style:style style:name="{name}">{style}</style:style>' for name, style in STYLES.items())
    content = f"""<office:document-content {names}><office:automatic-styles>{styles}</office:automatic-styles>
        <office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"""
    return zipped({"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content})


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def test_odt_and_rtf_are_read_as_they_are_seen(read):
    odt = f"<text:p>Use 10{span('up', '4')} cells of {span('off', '8')}9 {span('greek', 'm')}m in the café.</text:p>"
    rtf = rb"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\froman Times;}{\f1\ftech\fcharset2 Symbol;}}\f0
Use 10\super 4\nosupersub  cells of {\v 7}{\deleted 8}9 {\f1 m}m in the caf\'e9.\par}"""

    assert read("a.odt", opendocument("text", odt)) == [("", "Use 10^4 cells of 9 µm in the café.")]
    assert read("a.rtf", rtf) == [("", "Use 10^4 cells of 9 µm in the café.")]


def test_odp_slides_have_their_numbers_and_reading_order(tmp_path):
    def frame(text, y):
        place = f'svg:x="1cm" svg:y="{y}cm" svg:width="9cm" svg:height="1cm"'
        return f"<draw:frame {place}><draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame>"

    hidden = f'<draw:page draw:style-name="skipped">{frame("Old.", 1)}</draw:page>'
    shown = f"<draw:page>{frame('Then go.', 5)}{frame('First look.', 1)}</draw:page>"
    (tmp_path / "a.odp").write_bytes(opendocument("presentation", hidden + shown))
    found = read_document(tmp_path / "a.odp")

    assert [(passage["page"], passage["text"]) for passage in found.passages] == [(2, "First look."), (2, "Then go.")]
    assert found.left_out == "hidden slides are not read (1)"


def test_ods_sheets_are_tables(read, tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in HOTELS)
    sheets = f'<table:table table:name="Old" table:style-name="shut">{rows}</table:table>'
    sheets += f'<table:table table:name="Travel">{rows}</table:table>'

    assert read("a.ods", opendocument("spreadsheet", sheets)) == [
        ("Travel", HOTEL_ROWS.replace("\n", "\n| --- | --- |\n", 1))
    ]
    assert left_out(tmp_path / "a.ods") == "hidden sheets are not read (Old)"


def test_an_epub_is_read_in_the_order_of_its_spine(read):
    package = """<package><metadata><title>Guide</title></metadata>
        <manifest><item id="a" href="a%201.xhtml"/><item id="b" href="../b.xhtml"/></manifest>
        <spine><itemref idref="b"/><itemref idref="a"/></spine></package>"""
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
        "book/all.opf": package,
        "book/all.css": ".up {vertical-align: super}",
        "book/a 1.xhtml": '<html><head><title/></head><body><p>It is 4 m<span class="up">2</span>.</p></body></html>',
        "b.xhtml": "<html><body><h1>Sheds</h1><p>There is one.</p></body></html>",
    }

    assert read("a.epub", zipped(book)) == [("Guide > Sheds", "There is one."), ("Guide > Sheds", "It is 4 m^2.")]


def test_restructured_text_is_rendered_and_reads_no_other_file(read, tmp_path):
    (tmp_path / "other.txt").write_text("Not for this page.")
    source = f"""Sheds\n=====\n\nA shed has **4** m\\ :sup:`2`; see :ref:`the plan <plan>`:\n\n#. Lock it.\n#. Leave.\n
.. a comment\n\n.. include:: {tmp_path / "other.txt"}\n\n.. note:: Keys are free.\n\n.. odd::\n\n   Lost.\n"""

    assert read("a.rst", source) == [
        ("Sheds", "A shed has 4 m^2; see the plan:\n1. Lock it.\n2. Leave."),
        ("Sheds", "Keys are free."),
    ]
    assert "(line 11, 15)" in left_out(tmp_path / "a.rst")


def test_mdx_is_read_without_its_code(read, tmp_path):
    source = """import Tabs from '@theme/Tabs';\n\n# Fees\n\n{/* Was £8. */}\n<Tabs items={[{a: 1 > 0}]}>
  <TabItem label="Vans">\n    They pay <Em>£9</Em> for `{a}`. Tax is {rate} percent.\n  </TabItem>\n</Tabs>\n"""

    assert read("a.mdx", source) == [("Fees > Vans", "They pay £9 for {a}.")]
    assert "Tax is … percent." in left_out(tmp_path / "a.mdx")


def test_text_is_read_without_colour_codes_and_with_plain_spaces(read):
    assert read("a.txt", "It is \x1b[1;31m25\x1b[0m\u00a0days.") == [("", "It is 25 days.")]
