import pytest

from workers.extraction.sentences import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["We run 3.12.1.", "It fails!", "Why?"],
        ["See https://x.example/a.b?c=d.", "Then retry."],
        ["Run `echo a. b` first.", "Done."],
        ["docker build . -t app"],
        ["Use a tag, e.g. latest."],
        ["Open it (see fig. two) and save."],
        ["1. Open the lid", "2. Press reset.", "Wait."],
        ["Run:", "```\na. b\n\nc\n```", "Then retry."],
    ],
)
def test_sentences_come_back_whole(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_line_wrapped_by_a_mail_program_is_joined():
    head, tail = "The nightly export has been failing ever since we moved it to the", "new server."
    assert sentences(f"{head}\n{tail}\nshort line\nanother") == [
        f"{head} {tail}",
        "short line",
        "another",
    ]


def test_long_commands_keep_their_own_lines():
    commands = [
        "kubectl scale deployment checkout-api --replicas 0 --namespace shop",
        "kubectl get pods",
    ]
    assert sentences("\n".join(commands)) == commands
