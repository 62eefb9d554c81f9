"""What Pyodide's C library and 32-bit build do differently, where a script written for Linux would get another result."""

import _locale
import csv
import hashlib
import locale
import operator
import re
import sys
import time

_own_strftime = time.strftime
_own_setlocale = _locale.setlocale
_own_field_size_limit = csv.field_size_limit
_OWN_MAXSIZE = sys.maxsize

# musl knows these, and gives an empty text for a format that holds anything else.
_PLAIN = "aAbBcCdDeFgGhHIjmMnprRsStTuUVwWxXyYzZ%"
_PLAIN_FORMAT = re.compile(f"(?:[^%]|%[{_PLAIN}])*+")
_DIRECTIVE = re.compile(r"%([-_0^#]*)(\d{0,3})[EO]?(.?)", re.DOTALL)
_NUMBERS = "CdegGHIjklmMsSuUVwWyY"
_BUILT_ON = {"k": "H", "l": "I", "P": "p"}


def _directive(match, fields):
    flags, width, letter = match.groups()
    if not letter or letter not in _PLAIN + "klP":
        return match[0]
    text = _own_strftime("%" + _BUILT_ON.get(letter, letter), fields)
    padding = flags.replace("^", "").replace("#", "")[-1:]
    width = int(width or 0)
    if letter in _NUMBERS:
        filler = "0" if padding == "0" or not (padding or letter in "ekls") else " "
        return str(int(text)).rjust(width if padding == "-" else max(width, len(text)), filler)
    if letter == "P" or ("#" in flags and letter in "pZ"):
        text = text.lower()
    elif "^" in flags or ("#" in flags and letter in "aAbBh"):
        text = text.upper()
    return text.rjust(width, "0" if padding == "0" else " ")


def _strftime(format, /, *fields):
    """With glibc's directives, flags and widths. `datetime` formats through this too."""
    if not isinstance(format, str) or len(fields) > 1 or _PLAIN_FORMAT.fullmatch(format):
        return _own_strftime(format, *fields)
    moment = fields[0] if fields else time.localtime()
    return _DIRECTIVE.sub(lambda match: _directive(match, moment), format)


def _setlocale(category, name=None, /):
    """musl takes any name, and then formats in English."""
    if isinstance(name, str) and not re.fullmatch(r"(?i)(?:(?:C|POSIX)(?:\.UTF-?8)?;?)*", name):
        raise locale.Error(f"unsupported locale setting: the pyodide runtime has no locale {name!r}, only 'C'")
    return _own_setlocale(category, name)


def pbkdf2_hmac(hash_name, password, salt, iterations, dklen=None):
    """RFC 8018's key derivation, which CPython takes from OpenSSL."""
    password, salt = bytes(memoryview(password)), bytes(memoryview(salt))
    inner, outer = hashlib.new(hash_name), hashlib.new(hash_name)
    size = inner.digest_size
    dklen = size if dklen is None else operator.index(dklen)
    if operator.index(iterations) < 1 or dklen < 1:
        raise ValueError("iterations and key length must be greater than 0")
    if len(password) > inner.block_size:
        password = hashlib.new(hash_name, password).digest()
    password = password.ljust(inner.block_size, b"\0")
    inner.update(bytes(byte ^ 0x36 for byte in password))
    outer.update(bytes(byte ^ 0x5C for byte in password))

    key = bytearray()
    while len(key) < dklen:
        digest = salt + (len(key) // size + 1).to_bytes(4)
        block = 0
        for _ in range(iterations):
            first, second = inner.copy(), outer.copy()
            first.update(digest)
            second.update(first.digest())
            digest = second.digest()
            block ^= int.from_bytes(digest)
        key += block.to_bytes(size)
    return bytes(key[:dklen])


def _sys_attribute(name):
    """Scripts take `sys.maxsize` for "larger than any value". Libraries size their C calls by it, and need the true one."""
    if name != "maxsize":
        raise AttributeError(f"module 'sys' has no attribute {name!r}", name=name, obj=sys)
    return 2**63 - 1 if sys._getframe(1).f_globals.get("__name__") == "__main__" else _OWN_MAXSIZE


def _field_size_limit(new_limit=None):
    return _own_field_size_limit() if new_limit is None else _own_field_size_limit(min(new_limit, _OWN_MAXSIZE))


def act_like_linux():
    time.strftime = _strftime
    locale._setlocale = _locale.setlocale = _setlocale
    hashlib.pbkdf2_hmac = pbkdf2_hmac
    csv.field_size_limit = _field_size_limit
    del sys.maxsize
    sys.__getattr__ = _sys_attribute
