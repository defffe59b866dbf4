# SPDX-License-Identifier: Apache-2.0
"""Parquet files put together byte by byte, for what pyarrow does not write. Numbers are those of parquet.thrift."""

import struct
import zlib
from dataclasses import dataclass

BOOLEAN, INT32, INT64, INT96, FLOAT, DOUBLE, BYTE_ARRAY, FIXED = range(8)
REQUIRED, OPTIONAL, REPEATED = range(3)
PLAIN, RLE, BIT_PACKED, DELTA, DELTA_LENGTH, DELTA_BYTES, DICTIONARY, SPLIT = 0, 3, 4, 5, 6, 7, 8, 9
UNCOMPRESSED, SNAPPY, GZIP, LZO, BROTLI, HADOOP_LZ4, ZSTD = range(7)
UTF8, MAP, MAP_KEY_VALUE, LIST, DECIMAL = 0, 1, 2, 3, 5


class Long(int):
    """A Thrift i64."""


def varint(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def zigzag(value):
    return varint(value * 2 if value >= 0 else -value * 2 - 1)


def thrift(value):
    """The compact protocol's type and bytes. A dict from field ids to values is a struct, and None is left out."""
    if isinstance(value, bool):
        return 1 if value else 2, b""
    if isinstance(value, int):
        return 6 if isinstance(value, Long) else 5, zigzag(value)
    if isinstance(value, str):
        return 8, varint(len(value.encode())) + value.encode()
    if isinstance(value, list):
        items = [thrift(item) for item in value]
        return 9, bytes([0xF0 | (items[0][0] if items else 12)]) + varint(len(items)) + b"".join(b for _, b in items)
    fields = ((key, *thrift(item)) for key, item in value.items() if item is not None)
    return 12, b"".join(bytes([kind]) + zigzag(key) + body for key, kind, body in fields) + b"\0"


def leaf(name, physical=INT32, repetition=REQUIRED, converted=None, length=None, scale=None, precision=None):
    return [{1: physical, 2: length, 3: repetition, 4: name, 6: converted, 7: scale, 8: precision}]


def group(name, repetition, *children, converted=None):
    return [{3: repetition, 4: name, 5: len(children), 6: converted}, *(each for child in children for each in child)]


def ints(*values):
    return struct.pack(f"<{len(values)}i", *values)


def sized(*pieces):
    """Each piece after its length, as PLAIN strings and V1 levels are."""
    return b"".join(ints(len(piece)) + piece for piece in pieces)


def run(count, value):
    return varint(count * 2) + bytes([value])


def levels(*values):
    return sized(b"".join(run(1, value) for value in values))


def delta(first, step=0, count=1):
    """DELTA_BINARY_PACKED numbers an even step apart, up to 129 of them."""
    return varint(128) + varint(4) + varint(count) + zigzag(first) + (zigzag(step) + bytes(4) if count > 1 else b"")


@dataclass
class Page:
    header: dict
    body: bytes
    count: int = 0

    def __bytes__(self):
        return thrift({2: len(self.body), 3: len(self.body)} | self.header)[1] + self.body

    def claiming(self, fields):
        return Page(self.header | fields, self.body, self.count)

    def with_checksum(self):
        return self.claiming({4: struct.unpack("i", struct.pack("I", zlib.crc32(self.body)))[0]})


def page(count, body, encoding=PLAIN, level_encoding=RLE):
    return Page({1: 0, 5: {1: count, 2: encoding, 3: level_encoding, 4: level_encoding}}, body, count)


def page_v2(count, nulls, definitions, values=b"", encoding=PLAIN, compressed=True):
    header = {1: count, 2: nulls, 3: count, 4: encoding, 5: len(definitions), 6: 0, 7: compressed}
    return Page({1: 3, 8: header}, definitions + values, count)


def dictionary(count, body):
    return Page({1: 2, 7: {1: count, 2: PLAIN}}, body)


def wrap(body, footer):
    return body + footer + ints(len(footer)) + b"PAR1"


def file(columns, rows, *chunks, codec=UNCOMPRESSED, chunk_fields=None, footer_fields=None):
    """One row group. Each chunk is a list of pages."""
    schema = group("schema", None, *columns)
    body, described = b"PAR1", []
    for element, pages in zip((each for each in schema if 1 in each), chunks, strict=True):
        data = b"".join(map(bytes, pages))
        count, size = Long(sum(each.count for each in pages)), Long(len(data))
        metadata = {1: element[1], 2: [PLAIN], 3: [element[4]], 4: codec, 5: count, 6: size, 7: size}
        described.append({2: Long(0), 3: metadata | {9: Long(len(body))} | (chunk_fields or {})})
        body += data
    footer = {1: 1, 2: schema, 3: Long(rows), 4: [{1: described, 2: Long(len(body)), 3: Long(rows)}]}
    return wrap(body, thrift(footer | (footer_fields or {}))[1])
