import pytest

from workers.extraction.fixes.acts import Act


@pytest.mark.parametrize(
    ("problem", "good", "bad"),
    [
        ("The tap drips all night.", "Done, and it hasn't dripped since.", "Done, and it drips."),
        ("My report comes out empty.", "All the rows are there now.", "Thanks. It has no rows."),
        ("The app logs me out every hour.", "Still logged in after a day.", "Logged out again."),
    ],
)
def test_an_answer_is_judged_by_what_it_says_of_the_problem(judge, problem, good, bad):
    assert judge.odds(problem, good).argmax() == Act.WORKED
    assert judge.odds(problem, bad).argmax() == Act.FAILED


@pytest.mark.parametrize("text", ["", "\n", "[SEP]", "😀" * 5000, "word " * 200_000], ids=range(5))
def test_any_text_gets_odds(judge, text):
    assert judge.odds(text, text).sum() == pytest.approx(1, abs=1e-4)
