import dataclasses
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anonymization import DEFAULT_NER_MODEL, Anonymizer, Finding, Rules, SafeText
from anonymization.findings import replace
from anonymization.gate import MOST_CHARACTERS
from anonymization.words.tagger import Tagger
from memory_service.settings import Settings


def assert_withheld(safe, cause):
    assert (safe.text, safe.failed) == ("<REDACTED>", True)
    assert cause in safe.hold_reasons[0]


def test_only_the_gate_makes_safe_text(anonymizer):
    with pytest.raises(TypeError):
        SafeText("Sarah", (), (), (), False, object())
    with pytest.raises((TypeError, ValueError)):
        dataclasses.replace(anonymizer.scrub("Hello"), text="Sarah")


def test_a_placeholder_keeps_a_command_readable(anonymizer):
    safe = anonymizer.scrub("psql postgres://shop_rw:s3cr3tpw@db1.fabrikam.internal:5432/orders")
    assert safe.text == "psql postgres://<USER>:<SECRET>@<HOST>:5432/orders"
    assert safe.findings[0] == Finding("USER", 16, 23)


def test_an_unknown_word_is_masked_in_prose_and_holds_a_command(anonymizer):
    prose = anonymizer.scrub("It only fails for the vorlanek import.")
    assert "vorlanek" not in prose.text
    assert prose.hold_reasons == ()

    command = anonymizer.scrub("Run `sync --target vorlanek` again.")
    assert command.text == "Run `sync --target vorlanek` again."
    assert command.doubtful == ("vorlanek",)
    assert "vorlanek" not in " ".join(command.hold_reasons)
    assert command.hold_reasons
    assert anonymizer.scrub("Then run vorlanek --flush once.").doubtful == ("vorlanek",)


def test_a_taught_word_settles_the_hold(anonymizer):
    text = "Run `sync --target vorlanek` again."
    kept = anonymizer.scrub(text, rules=Rules().extended(keep=["Vorlanek"]))
    removed = anonymizer.scrub(text, rules=Rules().extended(remove=["Vorlanek"]))
    assert (kept.text, kept.hold_reasons) == (text, ())
    assert (removed.text, removed.hold_reasons) == ("Run `sync --target <REDACTED>` again.", ())


def test_a_word_inside_an_identifier_can_be_taught(anonymizer):
    text = "Call `loadVorlanekRows2()` first."
    taught = Rules().extended(keep=anonymizer.scrub(text).doubtful)
    assert taught.keep_terms == ("Vorlanek",)
    assert anonymizer.scrub(text, rules=taught).hold_reasons == ()


def test_a_name_masked_once_is_masked_everywhere(anonymizer):
    safe = anonymizer.scrub("Mail ops@stonebrook.io if `restore stonebrook_daily` fails.")
    assert safe.text == "Mail <EMAIL> if `restore <ORGANIZATION>_daily` fails."


def test_a_failing_model_withholds_the_text_and_quotes_nothing(anonymizer, monkeypatch, caplog):
    def fail(self, sentence, starts):
        raise RuntimeError(sentence)

    monkeypatch.setattr(Tagger, "tag", fail)
    safe = anonymizer.scrub("Travis told Hudson about Tango. Mark Rocky and Sage as Swift.")
    assert_withheld(safe, "RuntimeError")
    assert "Hudson" not in caplog.text + safe.hold_reasons[0]


def test_a_time_out_withholds_the_text():
    hurried = Anonymizer(
        ner_model=DEFAULT_NER_MODEL, cache_dir=Settings().cache_dir, seconds_per_text=0
    )
    assert_withheld(hurried.scrub("Thanks, Sarah"), "ran out of time")


def test_an_oversized_text_is_withheld(anonymizer):
    assert_withheld(anonymizer.scrub("a" * (MOST_CHARACTERS + 1)), "longer than")


@pytest.mark.parametrize(
    "unit", ["a.", "1 ", "a@", "A-", "Aa ", "/", "password ", "pwd=a&", "cookie:a=b; ", "`", " "]
)
def test_repetitive_text_is_scrubbed_in_time(anonymizer, unit):
    assert anonymizer.scrub(unit * (8000 // len(unit))).hold_reasons == ()


@pytest.mark.parametrize(
    "text",
    [
        "sarah\u200b@fabri\u00adkam.com",
        "ｓａｒａｈ＠fabrikam．com",
        "+1\u00a0415\u00a0555\u20110123",
    ],
)
def test_invisible_and_odd_characters_hide_nothing(anonymizer, text):
    assert anonymizer.scrub(text).text in ("<EMAIL>", "<PHONE>")


PIECES = ["Sarah", "İpek", "<PERSON>", "<HOST>", "a@b.io", "password", "4155550123", "Road", "12"]
MARKS = [" ", "\n", ".", ":", "@", "/", "`", "'", "=", "-", "https://", "\u0301", "😀"]


@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.lists(st.sampled_from(PIECES + MARKS) | st.text(max_size=3), max_size=12).map("".join))
def test_findings_explain_the_result_and_a_second_scrub_finds_nothing(anonymizer, text):
    safe = anonymizer.scrub(text)
    assert not safe.failed
    assert replace(text, safe.findings) == safe.text
    assert anonymizer.scrub(safe.text).findings == ()


def test_threads_share_one_anonymizer(anonymizer):
    texts = [f"Thanks, Priya. Redis {number} works." for number in range(16)]
    with ThreadPoolExecutor(4) as pool:
        scrubbed = [safe.text for safe in pool.map(anonymizer.scrub, texts)]
    assert scrubbed == [text.replace("Priya", "<PERSON>") for text in texts]


def test_heavy_libraries_stay_out_until_needed():
    program = f"""
import pathlib, sys
from anonymization import *
mask_contacts("call 415-555-0123")
assert not {{"presidio_analyzer", "spacy", "wordfreq", "numpy"}} & sys.modules.keys()
cache = pathlib.Path({str(Settings().cache_dir)!r})
safe = Anonymizer(ner_model=DEFAULT_NER_MODEL, cache_dir=cache).scrub("Thanks, Sarah")
assert safe.text == "Thanks, <PERSON>"
assert not {{"torch", "transformers"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)
