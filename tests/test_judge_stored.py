"""Answers that version 0.2.0 kept, and the results of a batch that it wrote, are still used.

`stored/answers-1` has every entry of the examples, with and without the row `POINTER`, as the
stand-in answered them: for the model `wise`, and for `strict` under the guidelines in `rules.txt`.
"""

import shutil
from pathlib import Path

import pytest
from judging import LEFT, POINTER, RIGHT, answering, gold, serving

import glosslink
from glosslink import Judge

STORED = Path(__file__).parent / "stored/answers-1"


@pytest.fixture(autouse=True, params=["", POINTER], ids=["plain", "pointer"])
def dictionary(folder, monkeypatch, request):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    Path(LEFT).write_text(Path(LEFT).read_text("utf-8") + request.param, "utf-8")


def check_all_are_used(judge):
    project = glosslink.Project.create("p.glosslink", LEFT, RIGHT, judge=judge)
    entries, said = project.queue().entries, gold()
    assert judge.tally.answered == len(entries) >= 12
    left, right = (dict(glosslink.read(f).senses["id", "definition"].rows()) for f in (LEFT, RIGHT))
    for pair in (pair for entry in entries for pair in project.entry(entry.number).pairs):
        assert pair.opinion == said.get((left[pair.left_id], right[pair.right_id]), "none")


@pytest.mark.parametrize("who", [{}, {"model": "strict", "guidelines": STORED / "rules.txt"}])
def test_kept_answers_are_not_asked_for_again(folder, who):
    (folder / "cache/glosslink").mkdir(parents=True)
    shutil.copy(STORED / "judge.sqlite", folder / "cache/glosslink")
    with serving(answering({})) as stand_in:
        check_all_are_used(stand_in.judge(**who))
    assert not stand_in.seen


def test_the_results_of_an_earlier_batch_are_read():
    check_all_are_used(Judge(answers=STORED / "results.jsonl"))
