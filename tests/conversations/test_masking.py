from anonymization import mask_contacts
from memory_service.conversations.masking import ContextMasker

LINES = ["fact> Runs Node 18", "fact> Mail ops@orbit.example", "", "user> Tel:\n> +44 161 496 0340"]


def test_lines_seen_before_are_masked_as_new_ones_are():
    masker = ContextMasker()
    for lines in (LINES[:1], LINES[:2], LINES, LINES[::-1], LINES[:1]):
        context = "\n".join(lines)
        assert masker.mask(context) == mask_contacts(context)
    assert "ops@orbit.example" not in masker.mask("\n".join(LINES))
