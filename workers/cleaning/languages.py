"""What mail programs write in each language.

The wording is mail-parser-reply's, with Turkish added. Its parser is not used, because it drops
inline replies and all that follows "Thanks,", strips indentation, and takes cubic time on a long
line. Its patterns are safe on the short lines that they are given here.
"""

import re
from typing import Any

from mailparser_reply.constants import MAIL_LANGUAGES

_MORE: list[dict[str, Any]] = [
    {
        "wrote_header": r"^.+ (?:şunu |şunları )?yazdı:$|^.+ tarihinde .+ yazdı ?:$",
        "from_header": "(?:Kimden|Gönderen|Gönderildi|Gönderilme|Tarih|Kime|Alıcı|Konu|Bilgi):",
        "signatures": ["Saygılar(?:ımla|ımızla)?", "İyi (?:çalışmalar|günler)", "Teşekkürler"],
        "sent_from": r"\S+(?: \S+){0,3} gönderildi$",
    },
    {
        "signatures": [
            "(?:Warm|Warmest|With kind|Thanks (?:and|&)) regards",
            "(?:Yours )?sincerely",
            "Best wishes",
            "Many thanks",
            "Cheers",
        ],
        "sent_from": "Sent from (?:Outlook|Mail for|Yahoo Mail)|Sent with Proton",
    },
]
_LANGUAGES = [*MAIL_LANGUAGES.values(), *_MORE]


def _each(key: str) -> list[Any]:
    return [language[key] for language in _LANGUAGES if language.get(key)]


_field_names = (re.findall(r"\(\?:([^()]+\|[^()]+)\):", header) for header in _each("from_header"))
_sign_offs = (phrase.rstrip(",，.") for phrases in _each("signatures") for phrase in phrases)

WROTE = re.compile("|".join(_each("wrote_header")))
HEADER_FIELD = re.compile(
    rf"[* ]*(?:{'|'.join(names for found in _field_names for names in found)}) ?:[* ]"
)
SIGN_OFF = re.compile(rf"(?:{'|'.join(_sign_offs)})[ ,，.!]*", re.IGNORECASE)
SENT_FROM = re.compile("|".join(_each("sent_from")))
