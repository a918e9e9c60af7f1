import random

import pytest

from memory_service.resolutions.matching import Wording, is_same
from memory_service.resolutions.points import embed_resolution, unpack_vectors

UPLOAD = "Photo uploads stop at 99% and then fail."
SYNC = "Yedekleme sırasında bağlantı kesiliyor."


@pytest.fixture
def merges(encoder):
    def wording(problem, solution):
        vectors = unpack_vectors(embed_resolution(problem, solution, encoder))
        return Wording(problem, solution, vectors)

    def merges(one, other):
        one, other = wording(*one), wording(*other)
        assert is_same(one, other) == is_same(other, one)
        return is_same(one, other)

    return merges


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            ("The PDF export comes out blank.", "Turn off hardware acceleration in Preferences."),
            ("Exported PDFs are blank pages.", "Disable hardware acceleration under Preferences."),
        ),
        (
            (
                "Webhook signature verification fails on big events.",
                "Express cuts the body off. Configure express.json({ limit: '10mb' }).",
            ),
            (
                "Signatures of large webhook payloads are rejected.",
                "Raise the body limit with `express.json({ limit: '10mb' })`.",
            ),
        ),
        (
            (
                "SSO login loops back to the sign-in page.",
                "Remove the trailing slash from the ACS URL.",
            ),
            (
                "After SSO we land on the sign-in page again, in a loop.",
                "Your ACS URL ends in a trailing slash. Delete it.",
            ),
        ),
        (
            (
                "The tips button has vanished from the till.",
                "Open Settings > Checkout > Layout and tick the gratuity row, then sync the till.",
            ),
            (
                "Since the update, staff can't find where guests add a tip on the till screen.",
                "Under Settings > Checkout > Layout, tick the gratuity row and sync the till.",
            ),
        ),
        (
            (UPLOAD, "1. Open Settings. 2. Set the chunk size to 5 MB."),
            (UPLOAD, "<PERSON>, open Settings and set the chunk size to 5MB."),
        ),
        (
            (SYNC, "Ayarlardan uyku modunu kapatın."),
            ("Yedekleme yaparken bağlantı kesiliyor.", "Uyku modunu ayarlardan kapatın."),
        ),
    ],
)
def test_the_same_problem_and_fix_in_other_words_merge(merges, one, other):
    assert merges(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Turn on background transfers.", "Turn off background transfers."),
        ("Turn background transfers on.", "Disable background transfers."),
        ("Use the resumable uploader.", "Do not use the resumable uploader."),
        ("Set the transfer mode to passive.", "Set the transfer mode to active."),
        ("Set the chunk size to 5 MB.", "Set the chunk size to 5 KB."),
        ("Set retries to 3 and delay to 10.", "Set retries to 10 and delay to 3."),
        ("Run `photos sync --resume`.", "Run `photos sync --reset`."),
        ("Run `photos repair`.", "Run `photos rebuild`."),
        ("Set upload.max_size to true.", "Set upload.max_size to false."),
        ("Increase the upload time-out.", "Decrease the upload time-out."),
        ("Resize the photos before uploading.", "Resize the photos after uploading."),
        ("Use JPEG files instead of HEIC.", "Use HEIC files instead of JPEG."),
        ("Update the app.", "Reinstall the app."),
        ("Clear the app's cache.", "Clear the app's cache, then see https://fix.example/now."),
    ],
)
def test_another_fix_for_the_same_symptom_stays_separate(merges, one, other):
    assert not merges((UPLOAD, one), (UPLOAD, other))


def test_opposite_turkish_instructions_stay_separate(merges):
    assert not merges(
        (SYNC, "Ayarlardan uyku modunu kapatın."), (SYNC, "Ayarlardan uyku modunu açın.")
    )


@pytest.mark.parametrize(
    ("one", "other", "fix"),
    [
        ("The app crashes on login.", "The app crashes when I print a label.", "Update the app."),
        (
            "The washer stops with error E21.",
            "The washer stops with error E35.",
            "Unplug it for a minute.",
        ),
        (SYNC, "Çıktı alırken yazıcı kağıdı sıkıştırıyor.", "Cihazı yeniden başlatın."),
    ],
)
def test_unlike_problems_with_one_fix_stay_separate(merges, one, other, fix):
    assert not merges((one, fix), (other, fix))


def test_fixes_merge_exactly_when_their_values_agree(merges):
    chance = random.Random(4)
    for _ in range(25):
        one, other = (chance.choice(["8", "80", "8.0", "0.8", "v8"]) for _ in range(2))
        fixes = [(UPLOAD, f"Set the uploader's buffer level to {value}.") for value in (one, other)]
        assert merges(*fixes) == (one == other)
