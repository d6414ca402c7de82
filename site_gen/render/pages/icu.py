"""The few functions of the ICU library that sorting needs, called through its C interface.

icu4py has wheels with all of ICU for every Python and system that we support, which PyICU has not.
It has no Python class for collation, though.
"""

import ctypes
from ctypes import POINTER, byref, c_char_p, c_int, c_void_p
from functools import cache
from typing import Any

import icu4py
from icu4py import messageformat

# These values are from ICU's headers ucol.h and ulocdata.h.
UCOL_STRENGTH = 5
UCOL_NUMERIC_COLLATION = 7
UCOL_PRIMARY = 0
UCOL_ON = 17
ULOCDATA_ES_STANDARD = 0
ULOCDATA_ES_INDEX = 2

STATUS = POINTER(c_int)
UTF16 = "utf-16-le"
LONGEST_STRING = 256  # The strings in ICU's sets have a few characters each.
# The type of each function's result, and then the types of its arguments.
SIGNATURES: dict[str, list[Any]] = {
    "ucol_open": [c_void_p, c_char_p, STATUS],
    "ucol_setAttribute": [None, c_void_p, c_int, c_int, STATUS],
    "ucol_getSortKey": [c_int, c_void_p, c_char_p, c_int, c_char_p, c_int],
    "ucol_getContractionsAndExpansions": [None, c_void_p, c_void_p, c_void_p, ctypes.c_int8, STATUS],
    "ulocdata_open": [c_void_p, c_char_p, STATUS],
    "ulocdata_getExemplarSet": [c_void_p, c_void_p, c_void_p, c_int, c_int, STATUS],
    "ulocdata_close": [None, c_void_p],
    "uset_openEmpty": [c_void_p],
    "uset_getItemCount": [c_int, c_void_p],
    "uset_getItem": [c_int, c_void_p, c_int, POINTER(c_int), POINTER(c_int), c_char_p, c_int, STATUS],
    "uset_close": [None, c_void_p],
}


class IcuError(Exception):
    """A function of ICU has failed."""


class Collator:
    """The order of one language, in which numbers sort by their value. It lasts as long as the process."""

    def __init__(self, language: str, letters_only: bool = False) -> None:
        """With `letters_only`, case and accents make no difference."""
        self._handle = _checked("ucol_open", language.encode())
        _checked("ucol_setAttribute", self._handle, UCOL_NUMERIC_COLLATION, UCOL_ON)
        if letters_only:
            _checked("ucol_setAttribute", self._handle, UCOL_STRENGTH, UCOL_PRIMARY)

    def sort_key(self, text: str) -> bytes:
        """Return bytes that compare as the text does."""
        encoded = text.encode(UTF16, "surrogatepass")
        length = len(encoded) // 2
        write_key = _function("ucol_getSortKey")
        size = write_key(self._handle, encoded, length, None, 0)
        key = ctypes.create_string_buffer(size)
        write_key(self._handle, encoded, length, key, size)
        return key.value

    def contractions(self) -> list[str]:
        """Return the strings of several characters that sort as one."""
        found = _function("uset_openEmpty")()
        _checked("ucol_getContractionsAndExpansions", self._handle, found, None, 0)
        return _take_items(found)


def index_letters(language: str) -> list[str]:
    """Return the headings of an index in a language, or else its alphabet in capitals."""
    locale = _checked("ulocdata_open", language.encode())
    try:
        return _take_items(_checked("ulocdata_getExemplarSet", locale, None, 0, ULOCDATA_ES_INDEX))
    except IcuError:
        letters = _take_items(_checked("ulocdata_getExemplarSet", locale, None, 0, ULOCDATA_ES_STANDARD))
        return [letter.upper() for letter in letters]
    finally:
        _function("ulocdata_close")(locale)


def _take_items(unicode_set: int) -> list[str]:
    """Return the characters and strings in one of ICU's sets, and free the set."""
    items: list[str] = []
    first, last = c_int(), c_int()
    string = ctypes.create_string_buffer(2 * LONGEST_STRING)
    for index in range(_function("uset_getItemCount")(unicode_set)):
        length = _checked("uset_getItem", unicode_set, index, first, last, string, LONGEST_STRING)
        if length:
            items.append(string.raw[: 2 * length].decode(UTF16))
        else:
            items += map(chr, range(first.value, last.value + 1))
    _function("uset_close")(unicode_set)
    return items


def _checked(name: str, *arguments: object) -> Any:
    """Return the result of a function whose last argument is a status, or raise `IcuError`."""
    status = c_int(0)
    result = _function(name)(*arguments, byref(status))
    if status.value > 0:  # A negative status is only a warning.
        raise IcuError(f"{name} failed with the status {status.value}")
    return result


@cache
def _function(name: str) -> Any:
    """Return a function of ICU, whose symbols end in its major version."""
    # A symbol is also searched in the libraries that this extension module is linked to.
    library = ctypes.CDLL(messageformat.__file__)
    function = library[f"{name}_{icu4py.icu_version_info[0]}"]
    function.restype, *argument_types = SIGNATURES[name]
    function.argtypes = argument_types
    return function
