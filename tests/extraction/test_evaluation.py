import json
from pathlib import Path

import pytest

from memory_service.errors import Invalid, Unavailable
from tests.support.fake_llm import Answer, FakeLlm, failure
from tests.support.tickets import ticket
from workers.evaluation import evaluate

EXAMPLES = Path(__file__).parents[2] / "examples" / "labelled-tickets.jsonl"
LABELLED = ticket("t", "c", "We run Node 18 and Redis.", expected={"facts": ["node 18", "Neon"]})


def fact(thing):
    return {"message": 1, "evidence": thing, "text": f"Runs {thing}", "value": thing}


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "labelled.jsonl"
    path.write_text(f"\ufeff{json.dumps(LABELLED)}\r\n\r\n", "utf-8")
    return path


@pytest.fixture
def llm(monkeypatch):
    with FakeLlm(Answer(json.dumps({"facts": [fact("Node 18"), fact("Redis")]}))) as server:
        monkeypatch.setenv("SUPPORT_MEMORY_LLM_URL", f"{server.url}/v1")
        yield server


def test_the_example_file_scores_the_local_extractor(capsys):
    evaluate(EXAMPLES, as_json=True)
    report = json.loads(capsys.readouterr().out)
    assert (report["extractor"], report["llm_tokens"]) == ("local", 0)
    assert report["fact_recall"] == report["fact_precision"] == {"right": 16, "of": 16}
    assert (report["fixes_found"]["of"], report["no_fix_respected"]["of"]) == (8, 4)


def test_an_llm_is_scored_through_a_rate_limit(llm, file, capsys):
    llm.script.append(failure(429, headers={"retry-after": "0"}))
    evaluate(file, model="another-model")
    printed = capsys.readouterr().out
    assert llm.bodies[-1]["model"] == "another-model"
    assert printed.count("1 of 2 (50%)") == 2
    assert "t: missed the fact 'Neon'" in printed
    assert "t: did not expect the fact 'Runs Redis'" in printed


def test_a_failed_ticket_counts_as_missed(llm, file, capsys):
    llm.default = Answer("no JSON")
    evaluate(file, as_json=True)
    report = json.loads(capsys.readouterr().out)
    assert (report["failed"], report["fact_recall"]) == (1, {"right": 0, "of": 2})


def test_a_bad_key_stops_the_run(llm, file):
    llm.default = failure(401)
    with pytest.raises(Unavailable, match="refused the key"):
        evaluate(file)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no tickets"),
        ("{", "Line 1 .* Invalid JSON"),
        (json.dumps(LABELLED | {"expected": {"fact": []}}), "expected.fact"),
        (json.dumps(LABELLED | {"expected": {"solution_message_id": "9"}}), "not the id"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(file, content, cause):
    file.write_text(content)
    with pytest.raises(Invalid, match=cause):
        evaluate(file)
