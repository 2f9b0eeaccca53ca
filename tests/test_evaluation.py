import random
from dataclasses import astuple

import pytest
from test_models import QUICK

from glosslink import GlosslinkError, evaluate
from glosslink.formats.files import read_text
from glosslink.formats.shared_task import PairFile


def pairs(*labels):
    return "".join(f"w\tnoun\tleft {n}\tright\t{label}\n" for n, label in enumerate(labels))


def test_metrics_match_a_worked_example(save):
    gold = pairs("exact", "exact", "broader", "none", "none", "none")
    ours = pairs("exact\t.9", "none\t.3", "exact\t.9", "exact\t.6", "none\t.1", "none\t.1")
    found = evaluate(save("gold.tsv", gold), predictions=save("ours.tsv", ours)).pooled
    assert astuple(found)[:4] == pytest.approx((3 / 6, 2 / 3, 2 / 3, 2 / 3))
    assert found.labels["exact"].f == pytest.approx(2 / 5)
    assert found.confusion["broader"]["exact"] == 1
    assert found.balanced_accuracy == pytest.approx((1 / 2 + 0 + 2 / 3) / 3)
    assert found.matthews == pytest.approx((3 * 6 - 15) / ((36 - 18) * (36 - 14)) ** 0.5)
    assert found.calibration.expected_error == pytest.approx((0.2 + 0.7 + 0.6 + 0.2) / 6)
    assert {cut.threshold: cut.precision for cut in found.thresholds}[0.8] == 1


def test_a_gold_link_that_was_never_a_candidate_is_a_miss(folder):
    found = evaluate(["harbour.csv", "pocket.ttl", "gold.csv"], model="standard").pooled
    assert found.never_candidates == found.confusion["related"]["none"] == 1
    assert found.recall == 19 / 20


def test_a_file_of_links_scores_as_its_model_does(cli):
    data = ["harbour.csv", "pocket.ttl", "gold.csv"]
    cli("link harbour.csv pocket.ttl -o ours.tsv")
    found, alone = (evaluate(gold, predictions="ours.tsv") for gold in (data, "gold.csv"))
    assert found.macro == evaluate(data, model="standard").macro
    assert (found.pooled.never_candidates, alone.pooled.never_candidates) == (1, None)
    assert alone.macro.f == found.macro.f


def test_a_missing_row_is_a_miss(save):
    gold, ours = save("a.tsv", pairs("exact", "exact")), save("b.tsv", pairs("exact"))
    found = evaluate(gold, predictions=ours).pooled
    assert (found.recall, found.never_candidates, found.calibration) == (0.5, 1, None)


def test_cross_validation_learns_signal_and_cannot_see_held_out_labels(shared, save):
    path = shared / "mwsa/train/italian.tsv"
    rows = [line.rsplit("\t", 1) for line in read_text(path).splitlines()]
    labels = random.Random(0).sample([label for _, label in rows], len(rows))
    noise = "".join(f"{row}\t{label}\n" for (row, _), label in zip(rows, labels, strict=True))
    assert evaluate(path, folds=2, config=QUICK).pooled.matthews > 0.35
    config = QUICK | {"matcher": {"threshold": 0.25}}
    assert abs(evaluate(save("noise.tsv", noise), folds=2, config=config).pooled.matthews) < 0.07


def test_a_language_is_left_out_with_all_of_its_files(save):
    text = read_text("pairs.tsv")
    files = [save(name, text) for name in ("english_a.tsv", "english_b.tsv", "welsh.tsv")]
    report = evaluate(files, leave_out=True, train_only="english_b.tsv", config=QUICK)
    assert list(report.sets) == ["english_a.tsv", "welsh.tsv"]
    with pytest.raises(GlosslinkError, match="two languages"):
        evaluate(files[:2], leave_out=True)


@pytest.mark.parametrize(
    "text",
    [
        '"w"\t"noun"\t"left 0"\t"right"\t"exact"\r\n',
        "My pairs\n\nWord\tPOS\tDefinition 1\tDefinition 2\tLabel\n" + pairs("exact\ta remark"),
    ],
)
def test_pairs_read_the_same_as_a_spreadsheet_saves_them(save, text):
    file = PairFile.read(save("a", text))
    assert file.as_given().rows() == [("w", "noun", "left 0", "right")]
    assert file.labels().to_list() == ["exact"]


def test_a_dictionary_is_not_taken_for_pairs(save):
    with pytest.raises(GlosslinkError, match="is a dictionary"):
        PairFile.read(save("a", "id\theadword\tpos\tdefinition\n1\tw\tnoun\ttext\n"))


def test_labels_pass_with_a_slip_but_not_when_unknown(save):
    labels = PairFile.read(save("a", pairs("Broadeer", "", "NONE"))).labels()
    assert labels.to_list() == ["broader", None, "none"]
    with pytest.raises(GlosslinkError, match="line 2: label 'same'"):
        PairFile.read(save("a", pairs("none", "same"))).labels()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,b,same,", "line 2: the relation"),
        ("a,b,exact,\na,b,none,", "line 3: it contradicts line 2"),
        ("a,b,exact,7", "line 2: confidence '7'"),
    ],
)
def test_bad_links_are_refused_by_row(save, rows, message):
    name = save("a.csv", f"left_id,right_id,relation,confidence\n{rows}\n")
    with pytest.raises(GlosslinkError, match=message):
        evaluate("gold.csv", predictions=name)
