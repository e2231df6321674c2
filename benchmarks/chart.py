"""Draws panels of bars as an SVG that reads on a light or a dark page."""

from html import escape
from math import ceil

WIDTH, NAMES, LONGEST, LINE = 430, 112, 240, 22
# The page's theme need not be the system's, so each colour has contrast on both white and near-black.
INK, BAR, ACCENT = "#747d87", "#8c959f", "#2f7de1"


def figure(value: float) -> str:
    return f"{value:.2f}" if value < 10 else f"{value:.1f}" if value < 100 else f"{value:,.0f}"


def draw(panels: dict[str, dict[str, float]], ours: str) -> str:
    height = LINE * (max(map(len, panels.values())) + 2)
    size = f'viewBox="0 0 {2 * WIDTH} {ceil(len(panels) / 2) * height}" width="{2 * WIDTH}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" fill="{INK}" '
        'font-family="system-ui, sans-serif" font-size="14">',
        "<title>What each runtime costs. A shorter bar is better.</title>",
    ]
    for index, (title, values) in enumerate(panels.items()):
        lines.append(f'<g transform="translate({index % 2 * WIDTH} {index // 2 * height})">')
        lines += [*_panel(title, values, ours), "</g>"]
    return "\n".join([*lines, "</svg>\n"])


def _panel(title: str, values: dict[str, float], ours: str) -> list[str]:
    lines = [f'<text x="4" y="{LINE - 4}" font-weight="700">{escape(title)}</text>']
    for place, name in enumerate(sorted(values, key=values.get), 2):
        y, length = place * LINE, max(1, LONGEST * values[name] / max(values.values()))
        style = f' fill="{ACCENT}" font-weight="700"' if name == ours else ""
        colour = ACCENT if name == ours else BAR
        lines += [
            f'<text x="{NAMES}" y="{y}" text-anchor="end"{style}>{escape(name)}</text>',
            f'<rect x="{NAMES + 8}" y="{y - 12}" width="{length:.1f}" height="14" fill="{colour}"/>',
            f'<text x="{NAMES + 14 + length:.1f}" y="{y}"{style}>{figure(values[name])}</text>',
        ]
    return lines
