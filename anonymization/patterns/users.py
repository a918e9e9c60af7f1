"""User names in paths, URLs, commands, logs and sentences."""

import regex

from anonymization.patterns.shape import Shape, any_of, is_one_of
from anonymization.spelling import fold
from anonymization.words.lexicon import lexicon

_USER = any_of(
    r"""user(?:[\x20_-]?(?:name|id))? log[io]n uid handle nick(?:name)?
    kullan[ıi]c[ıi](?:\x20ad\w{1,4})?"""
)
_LOGIN_NAME = any_of(
    r"""(?:user|screen|display|discord)\x20?name gamer\x20?tag
    my\x20(?:login|handle|alias|\w{2,12}\x20id) kullan[ıi]c[ıi]\x20ad\w{1,4}"""
)
_CLIENT = any_of(
    r"""login(?=\x20(?:\S{1,60}\x20)?-) psql pg_\w{1,12} mysql\w{0,5}
    mariadb mongo\w{0,7} sqlcmd smbclient curl"""
)
_ACCOUNT = r"(?P<value>\w[\w.+-]{0,63}(?<![.-]))"
_FOLDER = r"(?P<value>[^\s\\/\"'`<>:*?|%$\[({,;)]{1,64}(?<!\.))"

_is_stand_in = is_one_of(
    r"""root admin administrator guest nobody anonymous default public shared all\x20users sa me you
    (?:your|my|the|some|current|windows)?[\x20_-]?(?:user|login|account|profile)?[\x20_-]?(?:name|id)?s?
    x+ \.+ www-data ec2-user app appuser runner deploy test demo example service system daemon true
    false null none undefined \d{1,4} pi linuxbrew jenkins library appdata documents desktop"""
)


def _is_personal(value: str) -> bool:
    return not _is_stand_in(value) and fold(value) not in lexicon().products


def _is_no_word(value: str) -> bool:
    """In a sentence, "user" is mostly followed by a plain word, a file or a setting."""
    words, known = regex.split(r"[._+-]", fold(value)), lexicon()
    if not _is_personal(value) or regex.fullmatch(r"[\d._-]+|e\.g|i\.e", value):
        return False
    if regex.fullmatch(r"\p{L}\.\p{L}{3,}|\p{L}{4,}\d{2,}", value):
        return not known.is_known(value.lower().rstrip("0123456789")) or "." in value
    if len(words) > 1 and all(word in known.home_names for word in words):
        return True
    return any(len(word.lstrip("0123456789")) > 2 and not known.explains(word) for word in words)


def _is_no_everyday_word(value: str) -> bool:
    """Where a login is expected, any rare word is one, but "is rejected" describes it."""
    words, known = fold(value).split("-"), lexicon()
    describes = regex.fullmatch(r"\w+(?:ed|ing|ly|ble|ive|yor|m[iu]s)", words[-1])
    if describes and known.explains(words[-1]):
        return False
    return _is_personal(value) and not all(
        known.is_common(word) and word not in known.names for word in words
    )


USERS = (
    # scheme://name@host
    Shape("USER", r"://(?P<value>[^\s:/@<]{1,64})(?::[^\s/@]{0,128})?@", _is_personal),
    # A Windows home folder with spaces in its name
    Shape(
        "USER",
        r"(?i)(?:\\|\b[a-z]:/)(?:users|documents and settings|kullanıcılar)[\\/]{1,2}"
        r"(?P<value>\w[\w.'-]{0,30}(?: \w[\w.'-]{0,30}){1,2})[\\/]",
        _is_personal,
    ),
    # /home/name, C:\Users\name
    Shape(
        "USER",
        rf"(?:(?<![\w>])/(?:home|Users)/|/(?:var|export|mnt/c|usr|Volumes/\w+)/(?:home|Users)/"
        r"|(?i:\\(?:users|documents and settings|kullanıcılar|home)\\{1,2}"
        rf"|\b[a-z]:/users/)){_FOLDER}",
        _is_personal,
    ),
    # /user/name and ~name in a link
    Shape(
        "USER",
        rf"(?:/(?:u|users?|people|profile|members?|media|home)/|[ /]~(?=\p{{L}})){_ACCOUNT}",
        _is_no_word,
    ),
    # user=name, user "name"
    Shape(
        "USER",
        rf"(?i)(?<![a-z])(?:{_USER}|role)[\"']?(?:=[\"']?|(?: ?[:=] ?| is | )[\"'“](?=\S+[\"'”]))"
        rf"{_ACCOUNT}(?![\w(\[])",
        lambda value: _is_personal(value) and not regex.match(r"(?:os|self|process|req)\.", value),
    ),
    # user t.nguyen, logged in as jdoe
    Shape(
        "USER",
        rf"(?i)(?:(?<![a-z]){_USER}(?: is| was| ?:)?|\b(?:logged|signed|log|sign|logging) ?[io]n as"
        rf"|\baccount|\bchown(?: -R)?|\bsu -|\b(?:adduser|useradd)) {{1,8}}`?{_ACCOUNT}(?![\w(@])",
        _is_no_word,
    ),
    # My username is bluejay
    Shape(
        "USER",
        rf"(?i)\b{_LOGIN_NAME}(?: is| was|:| ?(?= \w{{1,30}}[.#_\d]\w)) "
        r"(?P<value>\w[\w.#-]{2,63}(?<![.-]))(?![\w(@'])",
        _is_no_everyday_word,
    ),
    # sshd: Failed password for name from
    Shape(
        "USER",
        rf"(?i)\b(?:(?:password|publickey) for(?: invalid user)?|invalid user) {_ACCOUNT} from "
        r"(?=[\d<])",
        _is_personal,
    ),
    # --user name, psql -U name
    Shape(
        "USER",
        r"(?:--user(?:name)?[ =]| /user:|\b(?:sudo -u|ssh -l) | -[uU] (?=\S{1,64} -[pP] ?\D)"
        rf"|\b{_CLIENT}\b[^\n]{{0,80}}? -[uU] ?)[\"']?{_ACCOUNT}",
        _is_personal,
    ),
    # name@host, where the host is masked or part of a shell prompt
    Shape(
        "USER",
        rf"(?<![\w./@+-]){_ACCOUNT}@(?=<(?:HOST|IP)>|\d{{1,3}}"
        r"(?:\.\d+){3}|localhost|[\w-]+(?::[~/]| ~))",
        _is_personal,
    ),
    # name@laptop, but not package@latest
    Shape(
        "USER",
        r"(?<![\w./@+-])(?=\w{1,40}(?:\.|@\w{3,40}[-\d]))"
        r"[\w.]{1,64}+@\p{L}[\w-]{2,62}+(?!\.\w)",
        lambda value: _is_no_word(value.partition("@")[0]),
    ),
    # MySQL's 'name'@'host'
    Shape("USER", rf"'{_ACCOUNT}'@'", _is_personal),
    # ssh name@host
    Shape("USER", rf"\b(?:ssh|sftp|scp)\b[^\n@]{{0,60}} {_ACCOUNT}@", _is_personal),
    # A host without a domain, after a user name
    Shape("HOST", r"(?:<USER>|\broot)@(?P<value>\p{L}[\w-]{1,62}+)(?!\.\w)", _is_personal),
    Shape("HOST", r"\w@(?P<value>\p{L}[\w-]{1,62}+)(?::[~/]| ~)", _is_personal),
    # DOMAIN\name
    Shape(
        "USER",
        rf"(?<![\w\\])(?!HK)[A-Z]{{3,15}}\\{_ACCOUNT}(?![\w\\])",
        lambda value: (
            _is_no_word(value)
            or (value.isalpha() and value.islower() and not lexicon().is_known(value))
        ),
    ),
    # @name, u/name
    Shape("USER", rf"(?<![\w>/@.])(?:@|u/){_ACCOUNT}(?![\w/(])", _is_no_word),
)
