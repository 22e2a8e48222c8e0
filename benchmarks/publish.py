"""`python -m benchmarks.publish`: redraw the docs' tables and chart from the results."""

import re
from pathlib import Path

import click

from benchmarks.chart import chart
from benchmarks.processes import CannotMeasure
from benchmarks.results import Results, read_results
from benchmarks.tables import headline_table, scenario_table, targets_table

DOCS = Path(__file__).parents[1] / "docs"
_BLOCK = re.compile(r"(<!-- results: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def filled_in(page: str, results: Results) -> str:
    """Rewrite what stands between each `<!-- results: NAME -->` and its `<!-- end -->`."""
    blocks = {name: scenario_table(result) for name, result in results.items()}
    blocks |= {"targets": targets_table(results), "headline": headline_table(results)}
    blocks["setting"] = _setting(results)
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
    help="The folder with performance.json and performance.md. README.md is beside it.",
)
def main(docs: Path) -> None:
    """Rewrite the README's and docs/performance.md's figures from docs/performance.json."""
    try:
        results = read_results(docs / "performance.json")
    except CannotMeasure as error:
        raise click.ClickException(str(error)) from error
    if quick := [name for name, result in results.items() if result.quick]:
        raise click.ClickException(f"A quick run measures nothing. Run again: {' '.join(quick)}")
    for page in (docs / "performance.md", docs.parent / "README.md"):
        page.write_text(filled_in(page.read_text("utf-8"), results), "utf-8")
        click.echo(f"Wrote {page}")
    picture = docs / "images" / "performance.svg"
    picture.parent.mkdir(exist_ok=True)
    picture.write_text(chart(results), "utf-8")
    click.echo(f"Wrote {picture}")


if __name__ == "__main__":
    main()
