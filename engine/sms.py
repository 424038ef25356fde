"""How many SMS parts a text costs (3GPP TS 23.038)."""

import math
import string

LONGEST_VALUE = 30  # characters: India's carriers allow no more in a variable of a registered template

_GSM_BASIC = frozenset(
    string.ascii_letters
    + string.digits
    + "\n\r !\"#$%&'()*+,-./:;<=>?@_£¥èéùìòÇØøÅåΔΦΓΛΩΠΨΣΘΞÆæßÉ¤¡ÄÖÑÜ§¿äöñüà"
)
_GSM_ESCAPED = frozenset("[]{}~^|\\€\f")  # each takes two places
_GSM = _GSM_BASIC | _GSM_ESCAPED


def is_gsm(text: str) -> bool:
    """False when one character forces the whole text into UCS-2, which holds less than half as much."""
    return _GSM.issuperset(text)


def sms_parts(text: str) -> int:
    if is_gsm(text):
        length, single, part = len(text) + sum(map(text.count, _GSM_ESCAPED)), 160, 153
    else:
        length, single, part = len(text.encode("utf-16-le", "surrogatepass")) // 2, 70, 67
    return 1 if length <= single else math.ceil(length / part)
