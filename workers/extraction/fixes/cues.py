"""Families of words that play the same part in a support conversation, in English and Turkish.

They decide nothing. They let the fitted models carry what they learn about one word over to its
kin. Words are spelled as `words_of` leaves them.
"""

import re
from functools import lru_cache

_FAMILIES = {
    "success": r"work(s|ed|ing)?|fix(ed|es)?|(re)?solve[ds]|sorted|cured|help(ed|s)|succe\w+"
    r"|trick|accepted|through|completed|finished"
    r"|luck|joy|able|managed|improve\w*|(duzel|calis|cozul|cozd|hallol|hallet|yara[dm]|gideril"
    r"|basari)\w*|oldu|olmadi|olmuyor",
    "well": r"fine|good|great|perfect\w*|ok|okay|normal(ly)?|properly|correctly|smooth\w*|stable"
    r"|better|expected|sorunsuz|harika|super|tamam\w*|normale?|duzgun",
    "fault": r"(error|fail|crash|freez|problem|issue|troubl|glitch|bug|warning|drop|leak|disconnect"
    r"|reject|declin|refus|timeout|hata(?!m)|sorun(?!suz)|ariza|bozu|kop[umt]|don(?:uy|m))\w*"
    r"|broke\w*|stuck|blank|wrong|dead|worse|missing|hangs?",
    "gone": r"gone|disappeared|vanished|stopped|cleared|away|kayboldu|gitti|kalkti|kesildi|bitti",
    "persists": r"still|same|persist\w*|remain\w*|continu\w+|keeps?|unchanged|identical"
    r"|hala|ayni\w*|devam|suruyor|yine|gene",
    "change": r"change|difference|effect|degis(en|iklik|medi)|fark\w*",
    "now": r"now|finally|anymore|longer|simdi|artik|sonunda",
    "again": r"again|back|returned|tekrar|yeniden|geri",
    "briefly": r"briefly|seconds?|minutes?|hours?|while|once|until|only|dakika\w*|sadece",
    "likewise": r"too|either|ever|anyway|regardless|before|eskisi",
    "regret": r"unfortunately|sadly|afraid|alas|nope|already|maalesef|yazik|zaten",
    "future": r"will|ll|gonna|going|tomorrow|tonight|later|yet|hope\w*|soon|shortly|yarin|henuz"
    r"|umarim|\w+[ae]c[ae](gim|giz|k)",
    "thanks": r"thank\w*|thx|ty|cheers|appreciat\w+|grateful|tesekkur\w*|sag(ol\w*)?",
    "hedge": r"maybe|perhaps|possibly|might|probably|guess\w*|suspect|unsure|wonder|belki|sanirim"
    r"|galiba|olabilir|muhtemelen|tahmin\w*",
    "condition": r"if|whether|unless|eger|\w+[rz]s[ae]",
    "speaker": r"i|we|ve|ive|\w{2,}[dt][iu][mk]",
    "listener": r"you|your|size|\w+[iu]n[iu]z[aeiu]?",
    "gift": r"(refund|credit|waiv|reimburs|voucher|coupon|goodwill|courtesy|complimentary|exception"
    r"|replacement|manual|iade|kupon|hediye|tanimla|ucretsiz)\w*",
    "evidence": r"screenshots?|logs?|details?|photo|output|information|goruntu\w*|detay\w*",
    "action": r"set|turn|switch|open|go|click|tap|press|hold|run|add|remove|delete|(re|un)?install"
    r"|update|upgrade|restart|reboot|reset|clear|clean|replace|use|enable|disable|select|choose"
    r"|(un)?(plug|check|tick)|try|configure|\w{2,}[^aeiou][iu]n|\w+y[iu]n|\w+m[ae]l[iu]s[iu]n[iu]z",
    "self": r"myself|ourselves|own|instead|kendim\w*",
    "itself": r"itself|themselves|kendiliginden|kendine",
    "model": r"ai|assistant|chatbots?|bot|llm|gpt|prompt|asistan\w*|yapay",
    "everyone": r"always|every\w*|all|any(one)?|whenever|future|each|herkes\w*|tum|butun|her",
    "audience": r"customers?|users?|people|musteri\w*|kullanici\w*",
    "speech": r"tell|say|answers?|repl(y|ies)|respon(d|ses?)|mention|reveal|soyle\w*|yanit\w*",
    "past": r"\w{3,}ed|sent|\w{2,}(il|in|ul)(di|du|mistir|mustur)",
    "question": r"m[iu](s[iu]n([iu]z)?|y[iu][mz]|ydi)?|hangi\w*|nasil|nedir|neden|nerede",
}
_PATTERNS = {family: re.compile(words) for family, words in _FAMILIES.items()}
_TURKISH_NEGATIVE = re.compile(r"\w{2,}m(?:[iu]yor|[ae]d[iu]|[ae]z$|[ae]mis)\w*|yok\w*|degil\w*")


@lru_cache(maxsize=20_000)
def families_of(word: str) -> tuple[str, ...]:
    return tuple(family for family, pattern in _PATTERNS.items() if pattern.fullmatch(word))


def is_turkish_negative(word: str) -> bool:
    return bool(_TURKISH_NEGATIVE.fullmatch(word))
