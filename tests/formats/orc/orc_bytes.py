# SPDX-License-Identifier: Apache-2.0
"""Builds and takes apart ORC files byte by byte, for the streams that no writer at hand makes."""

from collections import defaultdict

BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, STRING, BINARY, TIMESTAMP, LIST, MAP, STRUCT, UNION, DECIMAL = range(15)
DATE, VARCHAR, CHAR, INSTANT = range(15, 19)
PRESENT, DATA, LENGTH, DICTIONARY_DATA, _, SECONDARY, ROW_INDEX = range(7)
DIRECT, DICTIONARY, DIRECT_V2, DICTIONARY_V2 = range(4)


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def read_varint(data, at):
    end = next(i for i in range(at, len(data)) if data[i] < 128) + 1
    return sum((byte & 127) << 7 * i for i, byte in enumerate(data[at:end])), end


def message(fields):
    """Protocol buffers from a dict of field numbers to integers, bytes, dicts, or lists of those."""
    out = b""
    for number, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            value = message(value) if isinstance(value, dict) else value
            is_integer = isinstance(value, int)
            out += varint(number << 3 | (0 if is_integer else 2))
            out += varint(value) if is_integer else varint(len(value)) + value
    return out


def parse(data):
    """The fields of a message of integers and bytes, as lists."""
    fields, at = defaultdict(list), 0
    while at < len(data):
        key, at = read_varint(data, at)
        value, at = read_varint(data, at)
        if key & 7 == 2:
            value, at = data[at : at + value], at + value
        fields[key >> 3].append(value)
    return fields


def literals(values, signed=True):
    """One version 1 run of up to 128 integers, as hexadecimal text."""
    codes = (value if not signed else value * 2 if value >= 0 else -value * 2 - 1 for value in values)
    return (bytes([256 - len(values)]) + b"".join(map(varint, codes))).hex()


def column(kind, streams=(), encoding=DIRECT_V2, entries=0, children=(), scale=None, described=()):
    """`streams` maps kinds to hexadecimal text, and `described` has more fields of the type."""
    names = [b"c%d" % child for child in children if kind == STRUCT]
    described = {1: kind, 2: list(children), 3: names} | dict(described)
    described |= {} if scale is None else {5: 38, 6: scale}
    has_runs = kind not in (BOOLEAN, BYTE, FLOAT, DOUBLE, STRUCT, UNION)
    return described, {1: encoding if has_runs else DIRECT, 2: entries}, dict(streams)


def orc_file(rows, *columns, footer=(), postscript=(), zone=b"UTC", pack=bytes):
    """One stripe, whose streams and footers go through `pack`. Column 1 is the only child of the root."""
    columns = [column(STRUCT, children=[1]), *columns]
    streams = [(i, kind, pack(bytes.fromhex(text))) for i, each in enumerate(columns) for kind, text in each[2].items()]
    data = b"".join(body for _, _, body in streams)
    listed = [{1: kind, 2: i, 3: len(body)} for i, kind, body in streams]
    stripe_footer = pack(message({1: listed, 2: [each[1] for each in columns], 3: zone}))
    stripe = {1: 3, 2: 0, 3: len(data), 4: len(stripe_footer), 5: rows}
    tail = pack(message({1: 3, 3: stripe, 4: [each[0] for each in columns], 6: rows, 8: 0} | dict(footer)))
    last = message({1: len(tail), 2: 0, 4: bytes([0, 12]), 8000: b"ORC"} | dict(postscript))
    return b"ORC" + data + stripe_footer + tail + last + bytes([len(last)])


def footer_of(path):
    """Of an uncompressed file."""
    data = path.read_bytes()
    end = len(data) - 1 - data[-1]
    return parse(data[end - parse(data[end:-1])[1][0] : end])


def first_stripe(path):
    """The streams of an uncompressed file's first stripe, by (column, kind)."""
    data = path.read_bytes()
    stripe = parse(footer_of(path)[3][0])
    at, footer = stripe[1][0], stripe[1][0] + stripe[2][0] + stripe[3][0]
    streams = {}
    for stream in map(parse, parse(data[footer : footer + stripe[4][0]])[1]):
        streams[stream[2][0], stream[1][0]], at = data[at : at + stream[3][0]], at + stream[3][0]
    return streams
