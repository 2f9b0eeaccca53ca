"""Showing a result in a notebook."""

from html import escape

import polars as pl

SHOWN_ROWS = 25


def as_html(caption: str, table: pl.DataFrame) -> str:
    """The first rows, whole. No text acts as markup, nor between dollar signs as a formula."""

    def cell(tag: str, value: object) -> str:
        value = "; ".join(map(str, value)) if isinstance(value, list) else value
        text = f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)
        return f'<{tag} dir="auto" style="text-align: start">{escape(text)}</{tag}>'

    if len(table) > SHOWN_ROWS:
        caption += f" (the first {SHOWN_ROWS} rows)"
    head = "".join(cell("th", name) for name in table.columns)
    rows = ("".join(cell("td", value) for value in row) for row in table.head(SHOWN_ROWS).rows())
    return (
        f'<table class="tex2jax_ignore mathjax_ignore">{cell("caption", caption)}'
        f"<thead><tr>{head}</tr></thead>"
        f"<tbody>{''.join(f'<tr>{row}</tr>' for row in rows)}</tbody></table>"
    )
