"""Whether the same facts are read from a document in every format that LibreOffice converts it to.

python benchmarks/conversions.py [--documents 10] [--seed 0] [--misses]

It generates Word documents, slide decks and workbooks, and needs `soffice`. A fact is read if one passage holds it
word for word: a sentence, a whole list with its lead-in, or a row together with its table's header row.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import docx
import openpyxl
import pptx
from docx.oxml.ns import nsdecls
from pptx.util import Inches

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from retrieval.formats.documents import filled, members_of, with_xml, zipped

from ruleout.retrieval.formats.registry import read_document

TOWNS = ["Oslo", "Lima", "Bern", "New York", "Cape Town", "Riga", "Perth", "Quito", "San Juan", "Turin"]
THINGS = ["vans", "crates", "spare keys", "pallets", "night permits", "ladders", "fire drills"]
PROSE = "The manager checks this each week, and tells the head office of any change before the month is over."
TARGETS = {"docx": ["odt", "rtf", "html", "pdf"], "pptx": ["odp", "pdf"], "xlsx": ["ods", "csv", "html", "pdf"]}


def table(chance):
    things = chance.sample(THINGS, chance.randint(2, 3))
    rows = [["Depot", *map(str.capitalize, things)]]
    for town in chance.sample(TOWNS, chance.randint(3, 7)):
        rows.append([town, *(str(chance.randint(1, 999)) if chance.random() > 0.15 else "" for _ in things)])
        rows[-1][1] = rows[-1][1] or "none"
    return rows, [("Table rows", [piped(rows[0]), piped(row)]) for row in rows[1:]]


def piped(cells):
    return "| " + " | ".join(cells) + " |"


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def write_docx(path, chance):
    document, facts, notes = docx.Document(), [], []
    document.sections[0].header.paragraphs[0].text = "Acme Ltd"
    document.add_heading("Depot rules", 0)
    for note, town in enumerate(chance.sample(TOWNS, 3), 2):
        a, b, thing = chance.randint(2, 9), chance.randint(11, 99), chance.choice(THINGS)
        document.add_heading(town, 1)
        document.add_paragraph(text := f"{town} has {b} {thing}. " + " ".join([PROSE] * chance.randint(1, 5)))
        facts.append(("Paragraphs", [text]))
        terms = f"<m:num><m:r><m:t>{a}</m:t></m:r></m:num><m:den><m:r><m:t>{b}</m:t></m:r></m:den>"
        for kind, xml, seen in [
            ("Raised text", run("10") + run(f"-{a}", '<w:vertAlign w:val="superscript"/>'), f"10^-{a}"),
            ("Struck or hidden text", run(a, chance.choice(["<w:strike/>", "<w:vanish/>"])) + run(b), b),
            ("Symbols", '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>' + run(b), f"≥{b}"),
            ("Formulas", f"<m:oMath><m:f>{terms}</m:f></m:oMath>", f"{a}/{b}"),
        ]:
            with_xml(run(f"In {town} the limit is ") + xml + run(" litres."), document=document)
            facts.append((kind, [f"In {town} the limit is {seen} litres."]))
        mark = f'<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:footnoteReference w:id="{note}"/></w:r>'
        with_xml(run("It closes at six.") + mark, document=document)
        notes.append(f'<w:footnote w:id="{note}"><w:p>{run(f" {town} closes early on {b} days.")}</w:p></w:footnote>')
        facts.append(("Notes", [f"{town} closes early on {b} days."]))
        lines = [chance.choice(["To close up, follow these steps.", "Before leaving:"])]
        document.add_paragraph(lines[0])
        for thing in chance.sample(THINGS, 3):
            document.add_paragraph(f"Count the {thing}.", "List Number")
            lines.append(f"{3 * (note - 2) + len(lines)}. Count the {thing}.")
        facts.append(("Lists", ["\n".join(lines)]))
        document.add_paragraph("The stock is counted each spring.")
        rows, row_facts = table(chance)
        for cell in filled(document.add_table(len(rows), len(rows[0]), "Table Grid"), rows).rows[0].cells:
            cell.paragraphs[0].runs[0].bold = True
        document.add_paragraph()
        facts += row_facts
    members = members_of(document)
    members["word/footnotes.xml"] = f"<w:footnotes {nsdecls('w')}>{''.join(notes)}</w:footnotes>"
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
    link = f'<Relationship Id="notes" Type="{kind}" Target="footnotes.xml"/></Relationships>'.encode()
    links = "word/_rels/document.xml.rels"
    path.write_bytes(zipped(members | {links: members[links].replace(b"</Relationships>", link)}))
    return facts


def write_pptx(path, chance):
    deck, facts = pptx.Presentation(), []
    for town in chance.sample(TOWNS, 2):
        first, second = (deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (1, 5))
        first.shapes.title.text, second.shapes.title.text = town, "Stock"
        a, b = chance.randint(2, 9), chance.randint(11, 99)
        frame = first.placeholders[1].text_frame
        for kind, line, style, seen in [
            ("Raised text", frame.paragraphs[0], {"baseline": "30000"}, f"{b}^{a}"),
            ("Struck or hidden text", frame.add_paragraph(), {"strike": "sngStrike"}, b),
        ]:
            for text, attributes in [(f"The limit is {b}", {}), (str(a), style), (" litres.", {})]:
                (part := line.add_run()).text = text
                part.font._element.attrib.update(attributes)
            facts.append((kind, [f"The limit is {seen} litres."]))
        rows, row_facts = table(chance)
        size = Inches(1), Inches(2), Inches(8), Inches(0.5 * len(rows))
        filled(second.shapes.add_table(len(rows), len(rows[0]), *size).table, rows)
        facts += row_facts
    deck.save(path)
    return facts


def write_xlsx(path, chance):
    book, (rows, facts) = openpyxl.Workbook(), table(chance)
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    for column in "ABCD":
        book.active.column_dimensions[column].width = 16
    book.save(path)
    return facts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--documents", type=int, default=10, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true", help="print each fact that is not read")
    parser.add_argument("--keep", type=Path, help="a folder to leave the files in")
    given = parser.parse_args()
    chance = random.Random(given.seed)
    with tempfile.TemporaryDirectory() as scratch:
        profile = f"-env:UserInstallation={Path(scratch, 'profile').as_uri()}"
        for source, write in {"docx": write_docx, "pptx": write_pptx, "xlsx": write_xlsx}.items():
            (folder := (given.keep or Path(scratch)) / source).mkdir(parents=True, exist_ok=True)
            paths = [folder / f"{number}.{source}" for number in range(given.documents)]
            facts = {path: write(path, chance) for path in paths}
            for target in [source, *TARGETS[source]]:
                if target != source:
                    command = ["soffice", profile, "--headless", "--convert-to", target, "--outdir", folder, *paths]
                    subprocess.run(command, check=True, capture_output=True)
                print(f"{source} as {target}: {compared(facts, target, given.misses)}", flush=True)


def compared(facts, target, print_misses):
    total, missed, warned = 0, Counter(), 0
    for path, expected in facts.items():
        reading = read_document(path.with_suffix(f".{target}"))
        total, warned = total + len(expected), warned + bool(reading.left_out)
        for kind, parts in expected:
            if not any(all(part in passage["text"] for part in parts) for passage in reading.passages):
                missed[kind] += 1
                if print_misses:
                    print(f"  {path.stem}.{target}: {parts}")
    return f"{total - missed.total()} of {total} read; missed {dict(missed)}; {warned} files with a warning"


if __name__ == "__main__":
    main()
