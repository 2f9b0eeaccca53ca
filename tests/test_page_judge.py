"""The judge's opinion, in Chromium."""

import sqlite3
from contextlib import closing

from browsing import chromium, shows, visits  # noqa: F401
from reviewing import example_project, servers  # noqa: F401


def test_the_opinion_is_shown_as_text(project, visit):
    with closing(sqlite3.connect(project.path)) as db, db:
        db.execute("UPDATE pairs SET judge = '<b>wise</b>', opinion = 'broader'")
    page = visit(project, "bank")
    shows(page, "#verdict", "Judge <b>wise</b>: left is wider")
    shows(page, "#verdict", "Proposed")
