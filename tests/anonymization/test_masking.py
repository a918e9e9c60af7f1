import random
import string

import pytest
from faker import Faker

from anonymization import mask_contacts, mask_secrets
from benchmarks.privacy_sets import leaks, marked_case


@pytest.mark.parametrize(
    "line",
    [
        "key «sk_test_{a24}» fails",
        "«glpat-{a20}»",
        "«SG.{a22}.{a43}»",
        "«{d10}:{a35}»",
        "Authorization: Basic «{a22}==»",
        "Cookie: session=«{a20}; theme=dark»",
        "«https://hooks.slack.com/services/T{A8}/B{A8}/{a24}»",
        "https://api.example.com/v1?access_token=«{a12}»&page=2",
        "export DB_PASSWORD=«letmein»",
        'password: "«open sesame»"',
        "the app password is «abcd efgh ijkl mnop».",
        "I reset the password on the admin account to «Hunter22», no luck",
        "«Hunter22» is my password",
        "I log in with admin / «Passw0rd!»",
        "CREATE USER app IDENTIFIED BY '«tiger»';",
        "amqp://app:«p@ss/w0rd»@broker:5672",
        "yeni parolam: «Kedi1907!»",
        "«-----BEGIN RSA PRIVATE KEY-----\n{a64}\n{a9}\n-----END RSA PRIVATE KEY-----» fails",
        "«-----BEGIN PRIVATE KEY-----\n{a64}\n{a64}»\nIs it cut?",
    ],
)
def test_secrets_go_and_nothing_else_changes(line):
    text = marked_case(line, random.Random(line)).text
    secret = marked_case(line, random.Random(line)).remove[0][1]
    assert mask_secrets(text) == text.replace(secret, "<SECRET>")
    assert mask_secrets(mask_secrets(text)) == mask_secrets(text)


@pytest.mark.parametrize(
    "text",
    [
        "I'm Sarah (sarah@fabrikam.com), order ORD-2024-88213, tracking 1Z999AA10123456784.",
        "Order number 4111111111111111 shipped at 1717171717000.",
        "Tenant 3f2b8c1e-9d4a-4e7b-a1c2-5f6e7d8c9b0a",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8.",
        "My password is wrong, and the password was changed. The token is expired.",
        "Authentication: Normal password, port 993. Password: saved",
        "The secret is patience. I got a pass to the 2024 show.",
        "password = os.environ['DB_PASSWORD']; max_tokens=4096; token=$TOKEN",
        "See /usr/lib/x86_64-linux-gnu/libQt5WebEngineCore.so and RefererNotAllowedMapError2.",
        "Şifremi unuttum, şifre yanlış diyor.",
    ],
)
def test_what_the_customers_memory_needs_stays(text):
    assert mask_secrets(text) == text


def test_random_keys_without_a_prefix_or_label_go():
    chance = random.Random(0)
    keys = ["".join(chance.choices(string.ascii_letters + string.digits, k=32)) for _ in range(300)]
    assert sum(key in mask_secrets(f"I pasted {key} there") for key in keys) <= 6


@pytest.mark.parametrize("locale", ["en_US", "en_GB", "tr_TR"])
def test_generated_contact_details_go(locale):
    fake = Faker(locale)
    fake.seed_instance(0)
    for _ in range(60):
        details = [
            fake.email(),
            fake.phone_number(),
            fake.iban(),
            fake.credit_card_number(),
            fake.ssn(),
        ]
        text = "Mail {} or call {}. Refund to {}, not card {}. My national id is {}.".format(
            *details
        )
        masked = mask_contacts(text)
        assert [value for value in details if leaks(value, masked)] == [], masked
