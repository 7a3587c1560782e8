"""The bytes of `System.save`: a mark, the records' layout on one line, and the records."""

from ctypes import c_void_p, create_string_buffer

from ._library import lib

_MARK = b"kickdrift records\n"


def save(system: c_void_p, count: int) -> bytes:
    layout: bytes = lib.kdk_system_saved_layout(system)
    records = create_string_buffer(count * lib.kdk_system_saved_size(system))
    lib.kdk_system_save(system, 0, count, records)
    return b"".join([_MARK, layout, b"\n", records])


def restore(system: c_void_p, count: int, saved: bytes) -> None:
    layout, records = None, saved  # as release 1.0 saved them
    if saved.startswith(_MARK):
        layout, _, records = saved.removeprefix(_MARK).partition(b"\n")
    lib.kdk_system_restore_from(system, layout, 0, count, records, len(records))
