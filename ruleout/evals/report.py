"""An evaluation's report: as an object, and as the files of its folder."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from ruleout.evals import tables
from ruleout.evals.figures import Figures, figures_of
from ruleout.evals.folder import Folder
from ruleout.evals.marking import score
from ruleout.result import Result


class Report(BaseModel):
    heading: str
    """In Markdown, as the notes are."""
    notes: list[str]
    strategies: dict[str, Figures]
    """The first is the one that the others are tested against."""

    def __str__(self) -> str:
        notes = "".join(f"- {note}\n" for note in self.notes)
        return f"# {self.heading}\n\n{notes}\n{tables.markdown(list(self.strategies.values()))}"


def write_report(folder: Folder, runs: Mapping[str, Sequence[Result]], name: str, notes: Sequence[str]) -> Report:
    from ruleout.evals.plots import plot_accuracy, plot_share_answered

    scores = {strategy: [score(result) for result in results] for strategy, results in runs.items()}
    first = next(iter(runs))
    figures = [
        figures_of(
            strategy,
            results,
            scores[strategy],
            None if strategy == first else scores[first],
            folder.record.seconds[strategy],
        )
        for strategy, results in runs.items()
    ]
    report = Report(heading=tables.code(name), notes=list(notes), strategies={run.name: run for run in figures})
    folder.write_lines("items.jsonl", (item.model_dump() for items in scores.values() for item in items))
    folder.write("report.json", report.model_dump_json(indent=2) + "\n")
    pictures = "![Accuracy](accuracy.png)\n\n![Accuracy against share answered](share-answered.png)\n"
    folder.write("report.md", f"{report}\n{pictures}")
    title = f"{name}, n = {len(runs[first])}, {runs[first][0].model}"
    plot_accuracy(figures, title, folder.path / "accuracy.png")
    plot_share_answered(figures, title, folder.path / "share-answered.png")
    return report
