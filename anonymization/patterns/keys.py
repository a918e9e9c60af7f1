"""API keys, tokens and private keys, known by their form."""

import importlib
from collections.abc import Iterator
from functools import cache

import regex

from anonymization.findings import Finding
from anonymization.patterns.shape import Shape, any_of

# The detect-secrets plugins whose expressions match a key and nothing around it.
_VENDOR_PLUGINS = {
    "discord": "DiscordBotTokenDetector",
    "github_token": "GitHubTokenDetector",
    "gitlab_token": "GitLabTokenDetector",
    "mailchimp": "MailchimpDetector",
    "pypi_token": "PypiTokenDetector",
    "sendgrid": "SendGridDetector",
    "slack": "SlackDetector",
    "square_oauth": "SquareOAuthDetector",
    "stripe": "StripeDetector",
    "telegram_token": "TelegramBotTokenDetector",
    "twilio": "TwilioKeyDetector",
}
# These also catch newer vendors, and keys that were cut short when pasted.
_PREFIX = any_of(
    r"""[srp]k_(?:live|test)_ whsec_ sk- gsk_ gh[pousr]_ github_pat_ glpat- glsa_ xox[a-z]- xapp-
    hf_ npm_ shp(?:at|ss|ca|pa)_ do[por]_v1_ dckr_pat_ hv[sb]\. key- xkeysib- lin_api_ ntn_ secret_
    pat- sntrys_ ya29\. GOCSPX- AIza ATATT SG\. dapi"""
)
_RUNS = regex.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_WORDLIKE = regex.compile(r"(?i)(?![^aeiouy]{4})(?:[^aeiouy\d]{0,4}[aeiouy]{1,3})+[^aeiouy\d]{0,4}")


def looks_random(value: str) -> bool:
    """Whether little of the text is made of runs that could be words."""
    runs = _RUNS.findall(value)
    wordlike = sum(len(run) for run in runs if len(run) > 2 and _WORDLIKE.fullmatch(run))
    return wordlike < 0.62 * sum(map(len, runs))


def _is_key_body(value: str) -> bool:
    return looks_random(value) or bool(regex.search(r"[A-Za-z\d]{20}|\d{4}", value))


def _is_bare_key(value: str) -> bool:
    """Order numbers and hashes come in one letter case, and words change case rarely."""
    changes = len(regex.findall(r"[a-z][A-Z\d]|\d[A-Za-z]", value))
    mixed = len(regex.findall("[a-z]", value)) > 3 and len(regex.findall("[A-Z]", value)) > 3
    return mixed and changes >= len(value) / 7 and looks_random(value)


@cache
def _vendor_keys() -> Shape:
    plugins = (
        getattr(importlib.import_module(f"detect_secrets.plugins.{module}"), name)
        for module, name in _VENDOR_PLUGINS.items()
    )
    patterns = "|".join(rule.pattern for plugin in plugins for rule in plugin.denylist)
    return Shape("SECRET", rf"(?<![\w-])(?=\S{{24}})(?:{patterns})[\w-]*")


def find_vendor_keys(text: str) -> Iterator[Finding]:
    return _vendor_keys()(text)


KEYS = (
    # Without its closing line, a pasted key ends where the Base64 does.
    Shape(
        "SECRET",
        r"-{3,5} ?BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{3,5}"
        r"(?:(?:[^-]|-(?!--))*+-{3,5} ?END [A-Z\d ]{0,36}-{3,5}"
        r"|(?:(?:\s|\\n|>)*+(?:[A-Za-z\d+/=]{16,}+|[\w-]{4,12}: \S++))*+)",
    ),
    # A JSON Web Token
    Shape("SECRET", r"(?<![\w-])eyJ[\w-]{8,}+(?:\.[\w=-]++){0,4}"),
    # An AWS access key id
    Shape("SECRET", r"\b(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{12,}"),
    Shape("SECRET", rf"(?<![\w.-]){_PREFIX}[\w-]{{10,}}+(?:\.[\w-]{{16,}}+)*", _is_key_body),
    find_vendor_keys,
    # The secret part of a webhook's address
    Shape(
        "SECRET",
        r"(?:hooks\.slack\.com/\w{1,12}|discord(?:app)?\.com/api/webhooks|office\.com/webhookb2"
        r"|hooks\.zapier\.com/hooks/catch)/(?P<value>[\w/@-]{8,})",
    ),
    # A key with no prefix, in URL-safe and in plain Base64
    Shape("SECRET", r"(?<![\w+-])[\w+-]{24,}+={0,2}", _is_bare_key),
    Shape("SECRET", r"(?<![\w+/.-])[A-Za-z\d+/]{40,}+={0,2}", _is_bare_key),
)
