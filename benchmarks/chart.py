"""The chart: CPU per move of each server, paced and flat out, as SVG."""

from benchmarks.results import Results
from benchmarks.servers import DATABASES, TITLES

PANELS = {"paced": "At 2 moves a second per seat", "flat-out": "Flat out"}
FIGURE = "cpu_us_per_move"
WIDTH, MARGIN, BARS_FROM, LONGEST_BAR = 720, 16, 200, 440
ROW, BAR = 26, 16
OURS, THEIRS = "#1f7a52", "#8b949e"


def chart(results: Results) -> str:
    """Bars are medians, on one scale. A line spans the lowest and highest round."""
    panels = {name: results[name] for name in PANELS if name in results}
    measured = [v for r in panels.values() for s in r.rounds for v in r.values(s, FIGURE)]
    scale = LONGEST_BAR / max([1.0, *measured])
    title = "Server CPU per move, in microseconds (less is better)"
    parts, y = [_text(MARGIN, 28, title, 'font-size="17" font-weight="600"')], 36
    for name, result in panels.items():
        y += ROW
        parts.append(_text(MARGIN, y, PANELS[name], 'font-weight="600"'))
        for server in result.rounds:
            if (value := result.median(server, FIGURE)) is None:
                continue
            y += ROW
            rounds = result.values(server, FIGURE)
            low, high = (BARS_FROM + scale * end for end in (min(rounds), max(rounds)))
            colour = OURS if server in DATABASES else THEIRS
            parts += [
                _text(BARS_FROM - 10, y, TITLES[server], 'text-anchor="end"'),
                f'<rect x="{BARS_FROM}" y="{y - 13}" width="{scale * value:.1f}" height="{BAR}"'
                f' fill="{colour}"/>',
                f'<path d="M{low:.1f} {y - 5}H{high:.1f}" stroke="#1f2328" stroke-width="1.5"/>',
                _text(round(high) + 8, y, f"{value:,.0f}"),
            ]
        y += 10
    y += ROW
    note = "Green stores every move before its ack. Grey stores nothing. Lines span the rounds."
    parts.append(_text(MARGIN, y, note, 'font-size="12" fill="#59636e"'))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + MARGIN}"'
            f' viewBox="0 0 {WIDTH} {y + MARGIN}" role="img"'
            ' font-family="system-ui, sans-serif" font-size="14" fill="#1f2328">',
            f"<title>{title}</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _text(x: int, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{words}</text>'
