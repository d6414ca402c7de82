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

STATUS_POINTER = POINTER(c_int)
UTF16 = "utf-16-le"
BYTES_PER_CODE_UNIT = 2  # ICU measures a string in the code units of UTF-16.
MAX_STRING_LENGTH = 256  # The strings in ICU's sets have a few characters each.
# The type of each function's result, and then the types of its arguments.
SIGNATURES: dict[str, list[Any]] = {
    "ucol_open": [c_void_p, c_char_p, STATUS_POINTER],
    "ucol_setAttribute": [None, c_void_p, c_int, c_int, STATUS_POINTER],
    "ucol_getSortKey": [c_int, c_void_p, c_char_p, c_int, c_char_p, c_int],
    "ucol_getContractionsAndExpansions": [None, c_void_p, c_void_p, c_void_p, ctypes.c_int8, STATUS_POINTER],
    "ulocdata_open": [c_void_p, c_char_p, STATUS_POINTER],
    "ulocdata_getExemplarSet": [c_void_p, c_void_p, c_void_p, c_int, c_int, STATUS_POINTER],
    "ulocdata_close": [None, c_void_p],
    "uset_openEmpty": [c_void_p],
    "uset_getItemCount": [c_int, c_void_p],
    "uset_getItem": [c_int, c_void_p, c_int, POINTER(c_int), POINTER(c_int), c_char_p, c_int, STATUS_POINTER],
    "uset_close": [None, c_void_p],
}


class IcuError(Exception):
    """A function of ICU has failed."""


class Collator:
    """The order of one language, in which numbers sort by their value. It lasts as long as the process."""

    def __init__(self, language: str, letters_only: bool = False) -> None:
        """Open a collator that sorts numbers by their value, so that "L2" comes before "L10".

        With `letters_only`, it ignores case and accents, which ICU calls the primary strength.
        """
        self._handle = _call_with_status("ucol_open", language.encode())
        _call_with_status("ucol_setAttribute", self._handle, UCOL_NUMERIC_COLLATION, UCOL_ON)
        if letters_only:
            _call_with_status("ucol_setAttribute", self._handle, UCOL_STRENGTH, UCOL_PRIMARY)

    def sort_key(self, text: str) -> bytes:
        """Return bytes that compare as the text does."""
        utf16_text = text.encode(UTF16, errors="surrogatepass")
        code_unit_count = len(utf16_text) // BYTES_PER_CODE_UNIT
        write_sort_key = _icu_function("ucol_getSortKey")
        # Without a buffer, ICU only returns the size that the key needs.
        key_size = write_sort_key(self._handle, utf16_text, code_unit_count, None, 0)
        key_buffer = ctypes.create_string_buffer(key_size)
        write_sort_key(self._handle, utf16_text, code_unit_count, key_buffer, key_size)
        return key_buffer.value

    def contractions(self) -> list[str]:
        """Return the strings of several characters that sort as one."""
        contraction_set = _icu_function("uset_openEmpty")()
        expansion_set = None  # ICU could fill a second set, which we do not need.
        add_prefixes = 0
        _call_with_status(
            "ucol_getContractionsAndExpansions", self._handle, contraction_set, expansion_set, add_prefixes
        )
        return _read_and_free_set(contraction_set)


def index_letters(language: str) -> list[str]:
    """Return the headings of an index in a language, or else its alphabet in capitals."""
    locale_data = _call_with_status("ulocdata_open", language.encode())
    try:
        return _exemplar_characters(locale_data, ULOCDATA_ES_INDEX)
    except IcuError:  # ICU has no index headings for this language.
        letters = _exemplar_characters(locale_data, ULOCDATA_ES_STANDARD)
        return [letter.upper() for letter in letters]
    finally:
        _icu_function("ulocdata_close")(locale_data)


def _exemplar_characters(locale_data: int, set_type: int) -> list[str]:
    """Return one of ICU's lists of a language's letters, or raise `IcuError` if it has no such list."""
    set_to_fill = None  # ICU then makes a new set.
    options = 0
    unicode_set = _call_with_status("ulocdata_getExemplarSet", locale_data, set_to_fill, options, set_type)
    return _read_and_free_set(unicode_set)


def _read_and_free_set(unicode_set: int) -> list[str]:
    """Return the characters and strings in one of ICU's sets, and free the set."""
    # Each item of a set is a string or a range of code points, which ICU writes into these variables.
    string_buffer = ctypes.create_string_buffer(BYTES_PER_CODE_UNIT * MAX_STRING_LENGTH)
    range_first = c_int()
    range_last = c_int()

    items: list[str] = []
    item_count = _icu_function("uset_getItemCount")(unicode_set)
    for index in range(item_count):
        string_length = _call_with_status(
            "uset_getItem", unicode_set, index, range_first, range_last, string_buffer, MAX_STRING_LENGTH
        )
        if string_length:
            string_bytes = string_buffer.raw[: BYTES_PER_CODE_UNIT * string_length]
            items.append(string_bytes.decode(UTF16))
        else:
            code_points = range(range_first.value, range_last.value + 1)
            items += [chr(code_point) for code_point in code_points]
    _icu_function("uset_close")(unicode_set)
    return items


def _call_with_status(name: str, *arguments: object) -> Any:
    """Call a function of ICU that reports errors in a last argument, and return its result or raise."""
    status = c_int(0)
    result = _icu_function(name)(*arguments, byref(status))
    if status.value > 0:  # A negative status is only a warning.
        raise IcuError(f"{name} failed with the status {status.value}")
    return result


@cache
def _icu_function(name: str) -> Any:
    """Return one of ICU's C functions, ready to be called with the types in `SIGNATURES`."""
    # icu4py's compiled module `messageformat` is linked to ICU, so ICU's functions can be found through it.
    library = ctypes.CDLL(messageformat.__file__)
    major_version = icu4py.icu_version_info[0]
    function = library[f"{name}_{major_version}"]  # ICU's symbols end in its major version.

    result_type, *argument_types = SIGNATURES[name]
    function.restype = result_type
    function.argtypes = argument_types
    return function
