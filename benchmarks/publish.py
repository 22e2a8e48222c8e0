"""`python -m benchmarks.publish`: redraw the docs' tables and chart from the results."""

import re
from pathlib import Path

import click

from benchmarks.chart import chart
from benchmarks.processes import CannotMeasure
from benchmarks.results import Results, read_results
from benchmarks.tables import scenario_table, targets_table

DOCS = Path(__file__).parents[1] / "docs"
_BLOCK = re.compile(r"(<!-- results: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def filled_in(page: str, results: Results) -> str:
    """Rewrite what stands between each `<!-- results: NAME -->` and its `<!-- end -->`."""
    blocks = {name: scenario_table(result) for name, result in results.items()}
    blocks |= {"targets": targets_table(results), "setting": _setting(results)}
    return _BLOCK.sub(lambda m: f"{m[1]}\n{blocks.get(m[2], 'Not run.')}\n\n{m[3]}", page)


def _setting(results: Results) -> str:
    sentence = "Measured on {cores} cores ({processor}), with Python {python} and Node {node}."
    settings = ({**r.setting, "node": r.setting["node"] or "absent"} for r in results.values())
    return "\n".join(sorted({sentence.format(**setting) for setting in settings}))


@click.command()
@click.option(
    "--docs",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=DOCS,
    help="The folder with performance.json and performance.md.",
)
def main(docs: Path) -> None:
    """Rewrite the tables of docs/performance.md, and its chart, from docs/performance.json."""
    try:
        results = read_results(docs / "performance.json")
    except CannotMeasure as error:
        raise click.ClickException(str(error)) from error
    if quick := [name for name, result in results.items() if result.quick]:
        raise click.ClickException(f"A quick run measures nothing. Run again: {' '.join(quick)}")
    page, picture = docs / "performance.md", docs / "images" / "performance.svg"
    page.write_text(filled_in(page.read_text("utf-8"), results), "utf-8")
    picture.parent.mkdir(exist_ok=True)
    picture.write_text(chart(results), "utf-8")
    click.echo(f"Wrote {page} and {picture}")


if __name__ == "__main__":
    main()
