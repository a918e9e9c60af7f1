"""Host names and links. Customers' hosts go; public services and their documentation stay."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from anonymization.findings import Finding
from anonymization.patterns.shape import is_one_of
from anonymization.spelling import fold
from anonymization.words.lexicon import lexicon, read_terms

_HOST = regex.compile(
    r"(?:(?P<scheme>(?<![a-z])[a-z]{2,12}://(?:[^\s/@]{1,200}@)?)(?P<host>[\w-]++(?:\.[\w-]++)*+)"
    r"|(?<![\w-]|\w\.)(?P<host>\w[\w-]*+(?:\.[\w-]++)++)(?!\())"
    r"(?::\d{1,5})?(?P<path>/[^\s\"'`<>?#)\]]*+)?"
    r"(?P<tail>(?:\?(?:id|v|t|p|view|hl)=[\w.-]++)?(?:#[\w.-]++)?)"
)
_SECOND_LEVEL = regex.compile(r"\.(?:co|com|net|org|gov|edu|ac|gen|ne|bel)\.[a-z]{2}$")

_is_sure_ending = is_one_of(
    """com net org edu gov mil biz io co uk de fr nl eu tr ca au nz ch dk fi es ru cz hu br mx jp cn
    za ie xyz internal intranet corp lan local localdomain"""
)
# These also end file names, settings and sentences that lack a space.
_is_possible_ending = is_one_of(
    """app dev ai cloud tech info me us in it at be no se pl pt gr ro tv cc sh so to is ly gg fm la
    online site store shop agency studio health law email systems solutions home test example"""
)
_is_code = is_one_of(
    r"""(?:asp|ado|vb|system|java|javax|android|microsoft\.\w+|scipy|commons)\.(?:net|io)
    (?:com|org|net)\..* (?:env|config|settings|rc|jail|conf|threading|spring|\w+\.conf)\.local
    (?:\w+\.)?docker\.internal (?:[\w.]+\.svc\.)?cluster\.local localhost(?:\.localdomain)?"""
)
# Without their closing digits: s3, ec2, us-east-1.
_is_service_label = is_one_of(
    r"""www api docs? developers? support help status login auth accounts? app apps dashboard
    console portal admin mail imap smtp pop mx cdn static files hooks id sso community learn blog kb
    forums? s ec rds sqs sns sts ses elb ecr dkr blob core database vault email-smtp execute-api
    [a-z]{2}(?:-gov)?-[a-z]+- en us eu v"""
)
_is_signed_in_area = is_one_of(
    "api app dashboard console portal admin my mail calendar meet secure"
)
_is_stand_in = is_one_of(
    r"""(?:example|(?:your|my|some)?-?(?:domain|company|site|server|host(?:name)?|provider|isp|app)|x+)"""
)
_DOMAIN_LISTS = ("public_domains", "tenant_domains", "profile_domains")
_IN_CODE = ("log", "logger", "logging", "console")
_LOCAL_SCHEMES = ("file", "chrome", "s3", "gs", "about", "resource")
_DOCUMENTATION = ("doc.", "docs.", "developer.", "developers.", "support.", "help.")
_PROJECT_SUFFIX = regex.compile(r"-?(?:js|project|lang|hq|db|docs|ci|py)$")


@dataclass(frozen=True)
class Hosts:
    public_domains: tuple[str, ...]

    def is_public(self, host: str) -> bool:
        """Whether the host lies under a domain that points to no customer."""
        if self._is_operators(host):
            return True
        domain = registered_domain(host)
        label, known = domain.partition(".")[0], lexicon()
        if any(domain in read_terms(name) for name in _DOMAIN_LISTS) or _is_stand_in(label):
            return True
        if regex.search(r"\.(?:internal|intranet|corp|lan|local|localdomain)$", domain):
            return False
        project = _PROJECT_SUFFIX.sub("", label)
        if project != label and project in known.products | known.namesakes:
            return True
        if host.startswith("docs.") or domain.endswith((".org", ".dev")):
            return label in known.software or (label in known.namesakes and host != domain)
        return label in known.products and (
            domain.endswith((".com", ".net")) or not known.is_ordinary(label)
        )

    def find_private(self, text: str) -> Iterator[Finding]:
        for match, host in _hosts(text):
            start, end = match.span("host")
            if not self.is_public(host):
                yield Finding("HOST", start, end)
            elif not self._is_operators(host):
                if _names_a_tenant(host):
                    yield Finding("HOST", start, end)
                yield from _personal_path(match, host)

    def find_public(self, text: str) -> Iterator[tuple[int, int]]:
        """Where public hosts and links to their pages stand, which no guesswork may touch."""
        for match, host in _hosts(text):
            if self.is_public(host):
                yield match.start("host"), match.end(0 if _has_public_pages(host) else "host")

    def _is_operators(self, host: str) -> bool:
        return any(f".{host}".endswith(f".{fold(domain)}") for domain in self.public_domains)


def registered_domain(host: str) -> str:
    return ".".join(host.split(".")[-3 if _SECOND_LEVEL.search(host) else -2 :])


def _hosts(text: str) -> Iterator[tuple[regex.Match[str], str]]:
    for match in _HOST.finditer(text):
        host = fold(match["host"])
        if _is_code(host) or not regex.search(r"\p{L}", host):
            continue
        if match["scheme"]:
            is_host = "." in host or (
                not match["scheme"].startswith(_LOCAL_SCHEMES) and _is_own(host)
            )
        else:
            is_host = _is_bare_host(match["host"], bool(match["path"]))
        if is_host:
            yield match, host


def _has_public_pages(host: str) -> bool:
    domain = registered_domain(host)
    if domain in read_terms("tenant_domains"):
        return host.startswith(_DOCUMENTATION)
    return not (
        _is_signed_in_area(host.partition(".")[0]) or _is_stand_in(domain.partition(".")[0])
    )


def _is_own(label: str) -> bool:
    words = regex.findall(r"\p{L}{3,}", label)
    numbered = regex.search(r"-\w*\d|\d\d", label)
    return bool(numbered) or not all(
        word in lexicon().software or lexicon().is_common(word) or word in _IN_CODE
        for word in words
    )


def _is_bare_host(written: str, has_path: bool) -> bool:
    *labels, ending = fold(written).split(".")
    if written.rpartition(".")[2].istitle():
        return ending == "com"
    if _is_sure_ending(ending):
        return len(labels[-1]) > 1 or ending == "com"
    if not _is_possible_ending(ending):
        return False
    if has_path or (len(labels) > 1 and _is_service_label(labels[0]) and len(labels) < 4):
        return ending not in ("sh", "cc", "so", "pl") or has_path
    return ending not in ("sh", "cc", "so", "pl", "in", "test") and _is_own(labels[-1])


def _names_a_tenant(host: str) -> bool:
    """Whether a subdomain is a customer's own, as in `acme.okta.com`."""
    domain = registered_domain(host)
    labels = [label.rstrip("0123456789") for label in host.removesuffix(domain).split(".")[:-1]]
    if any(label.count("-") > 1 and not _is_service_label(label) for label in labels):
        return True
    chosen = [
        label
        for label in labels
        if not (_is_service_label(label) or _is_stand_in(label) or label in lexicon().products)
    ]
    if domain in read_terms("tenant_domains"):
        return bool(chosen)
    return domain != "readthedocs.io" and any(
        len(label) > 4 and _is_own(label) and label not in lexicon().english for label in chosen
    )


def _personal_path(match: regex.Match[str], host: str) -> Iterator[Finding]:
    """Profiles, shared files and private repositories sit on public hosts."""
    path, start = (match["path"] or "/").rstrip(".,")[1:], match.start("path") + 1
    site, profiles = host.removeprefix("www."), read_terms("profile_domains")
    if site in ("github.com", "gitlab.com", "bitbucket.org", "raw.githubusercontent.com"):
        owner = path.partition("/")[0]
        if _is_own(_PROJECT_SUFFIX.sub("", fold(owner))) and fold(owner) not in lexicon().namesakes:
            yield Finding("USER", start, start + len(owner))
    elif path and (
        site in profiles
        or (registered_domain(site) in profiles and not site.startswith(_DOCUMENTATION))
    ):
        yield Finding("PATH", start, start + len(path))
