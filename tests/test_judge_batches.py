"""The judge, through batch files."""

import json
import re
from pathlib import Path

import polars as pl
import pytest
from judging import (  # noqa: F401
    LEFT,
    RIGHT,
    agreeing,
    alone,
    entries,
    judged,
    odd,
    plain_links,
    requests,
    results,
    stand_ins,
)

import glosslink
from glosslink import GlosslinkError, Judge
from glosslink.pipeline.judge import batches


def test_a_batch_has_the_same_requests_from_either_side_in_any_order(stand_in):
    batch = requests(url=stand_in.url)
    assert not stand_in.seen
    assert requests(RIGHT, pl.read_csv(LEFT).reverse()) == batch
    glosslink.link(LEFT, RIGHT, judge=stand_in.judge())
    sent = [entry for body in stand_in.seen for entry in entries(body)]
    written = [entry for line in batch for entry in entries(line["body"])]
    assert [e.partition(":")[2] for e in sent] == [e.partition(":")[2] for e in written]


def test_results_count_in_part_and_in_any_order(answer, save, plain):
    first, *rest = batch = requests(context=1200)
    save("some.jsonl", results(rest[::-1], answer) + '{"custom_id": "x", "response": null}\n')
    assert requests(context=1200, answers="some.jsonl") == [first]
    whole = Judge(answers=save("all.jsonl", results(batch, answer)))
    assert odd(glosslink.link(LEFT, RIGHT, judge=whole))["judge"].item() == "wise"
    assert whole.tally.answered == plain.summary.shared_entries


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"custom_id": "a", "resp', "line 1"), ("\n[1]", "line 2"), ('{"body": {}}', "its results")],
)
def test_a_file_that_has_no_results(save, text, message):
    with pytest.raises(GlosslinkError, match=message):
        glosslink.link(LEFT, RIGHT, judge=Judge(answers=save("results.jsonl", text)))


def errors(batch, message, code=None):
    """Lines of an error file."""
    response = {"status_code": 400, "body": {"error": {"message": message, "code": code}}}
    lines = (
        {"custom_id": line["custom_id"], "response": response, "error": None} for line in batch
    )
    return "".join(json.dumps(line) + "\n" for line in lines)


def test_requests_fit_the_providers_and_their_schema(shared, stand_in):
    import jsonschema

    batch = requests()
    assert all(re.fullmatch(r"[\w-]{8,64}", line["custom_id"], re.A) for line in batch)
    assert "maxItems" not in str(batch) and batch[0]["body"]["max_completion_tokens"] == 4096
    judged(stand_in.judge())
    api = json.loads((shared / "formats/schemas/openai/chat-completions.json").read_bytes())
    for body in (batch[0]["body"], stand_in.seen[0]):
        jsonschema.validate(
            body, api | {"$ref": "#/components/schemas/CreateChatCompletionRequest"}
        )


@pytest.mark.parametrize(("limit", "most"), [("MAX_REQUESTS", 2), ("MAX_BYTES", 5000)])
def test_a_large_batch_is_divided(monkeypatch, limit, most):
    whole = requests(context=1200)
    monkeypatch.setattr(batches, limit, most)
    files = judged(Judge(model="wise", share=1, context=1200, requests="requests.jsonl")).files
    assert [file.name for file in files[:2]] == ["requests.jsonl", "requests-2.jsonl"]
    parts = [file.read_bytes() for file in files]
    assert all((len(part) if limit == "MAX_BYTES" else part.count(b"\n")) <= most for part in parts)
    assert [json.loads(line) for line in b"".join(parts).splitlines()] == whole


def test_requests_replace_only_requests(answer, save, monkeypatch):
    paid = results(requests(), answer)
    with pytest.raises(GlosslinkError, match="holds no batch's requests"):
        judged(Judge(model="wise", requests=save("paid.jsonl", paid)))
    with pytest.raises(GlosslinkError, match=r"must end in \.jsonl"):
        judged(Judge(model="wise", requests="clinic.csv"))
    save("requests-2.jsonl", paid)
    monkeypatch.setattr(batches, "MAX_REQUESTS", 1)
    with pytest.raises(GlosslinkError, match=r"requests-2\.jsonl"):
        requests()
    assert Path("paid.jsonl").read_text() == Path("requests-2.jsonl").read_text() == paid


@pytest.mark.parametrize("dated", ["wise-2026-08-06", "wise-20260806", "wise-0806"])
def test_answers_under_a_dated_name_are_found_under_the_one_asked_for(answer, save, dated):
    judged(Judge(answers=save("results.jsonl", results(requests(), answer, dated))))
    assert requests() == requests(model=dated) == [] != requests(model="wis")


def test_a_batch_without_an_answer_fails_with_its_reason(save, cli):
    batch = requests()
    expired = {"response": None, "error": {"code": "batch_expired", "message": "Too late."}}
    for text, reason in [
        (errors(batch, "Unsupported value: 'temperature'"), "12 entries: Unsupported value"),
        (json.dumps(expired | {"custom_id": batch[0]["custom_id"]}), r"Too late. \(batch_expired"),
        (json.dumps(expired | {"custom_id": None}), "Too late"),
        (results([{"custom_id": "stranger", "body": 0}], str), "no result in it is for an entry"),
        ("", "no result in it"),
    ]:
        with pytest.raises(GlosslinkError, match=f"answered nothing\n.*{reason}"):
            judged(Judge(answers=save("errors.jsonl", text)))
    cli(f"link {LEFT} {RIGHT} --judge-answers errors.jsonl -o new.csv", status=1)
    assert not Path("new.csv").exists()


def test_a_filtered_request_is_written_again_an_entry_at_a_time(answer, save, caplog):
    first, *rest = requests()
    files = [save("results.jsonl", results(rest, answer))]
    files.append(save("errors.jsonl", errors([first], "Not that.", "content_filter")))
    assert judged(Judge(answers=files)).filtered == 8
    assert "8 entries: Not that. (content_filter)" in caplog.text
    guilty, *others = requests(answers=files)
    assert len(others) == 7
    files.append(
        save("more.jsonl", results(others, answer) + errors([guilty], "No.", "content_filter"))
    )
    assert requests(answers=files) == []


def test_a_merge_needs_answers_for_only_some_of_its_pairs(answer, save):
    judge = Judge(answers=save("results.jsonl", results(requests(), answer)))
    glosslink.merge("lakeside.xml", LEFT, RIGHT, judge=judge)
    assert judge.tally.answered == 12
