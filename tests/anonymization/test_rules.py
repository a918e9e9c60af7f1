import pytest

from anonymization import Rules


def test_the_operators_file_changes_what_goes_and_stays(anonymizer, tmp_path):
    path = tmp_path / "privacy.toml"
    path.write_text(
        'keep_terms = ["Marco Polo"]\nremove_terms = ["Project Falcon"]\n'
        "public_domains = ['Quillon.io']\nid_patterns = ['\\bZ\\d{3}\\b']\n",
        "utf-8-sig",
    )
    text = "Marco Polo drops Z123 in project falcon: https://help.quillon.io/sync"
    assert anonymizer.scrub(text, rules=Rules.load(path)).text == (
        "Marco Polo drops <ID> in <REDACTED>: https://help.quillon.io/sync"
    )
    assert "quillon" not in anonymizer.scrub(text).text


def test_a_public_domain_spares_no_mailbox(anonymizer):
    rules = Rules(public_domains=("quillon.io",), keep_terms=("quillon",))
    assert anonymizer.scrub("ann@quillon.io", rules=rules).text == "<EMAIL>"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("keep_terms = [", "Invalid value"),
        ("keep = []", "unknown key 'keep'"),
        ("keep_terms = 'Redis'", "must be a list of strings"),
        ("id_patterns = ['(']", "not a regular expression"),
        ("id_patterns = ['x*']", "matches the empty text"),
        ("public_domains = ['https://a.io']", "not a domain"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, content, cause):
    path = tmp_path / "privacy.toml"
    path.write_text(content)
    with pytest.raises(ValueError, match=cause):
        Rules.load(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"absent\.toml"):
        Rules.load(tmp_path / "absent.toml")
