# SPDX-License-Identifier: Apache-2.0
"""Hand-made files that a reader must take: name -> (bytes, the values of column `c`)."""

import gzip
import struct
from datetime import datetime
from decimal import Decimal

import hand_made as h
import pyarrow as pa


def compressed(values, codec, stored):
    return h.file([h.leaf("c")], len(values), [h.page(len(values), stored).claiming({2: 4 * len(values)})], codec=codec)


def lz4(data):
    return pa.compress(data, "lz4_raw", asbytes=True)


def hadoop_frame(data):
    return struct.pack(">ii", len(data), len(lz4(data))) + lz4(data)


def list_of(*element):
    return [h.group("c", h.OPTIONAL, *element, converted=h.LIST)]


NULLABLE = [h.leaf("c", repetition=h.OPTIONAL)]
LIST = list_of(h.group("list", h.REPEATED, h.leaf("element")))
# [[1, 2], null, [], [3]] where the repeated field is the last that adds a level.
TWO_LEVELS = [h.page(5, h.levels(0, 1, 0, 0, 0) + h.levels(2, 2, 0, 1, 2) + h.ints(1, 2, 3))]
OF_STRUCTS = [[{"x": 1}, {"x": 2}], None, [], [{"x": 3}]]
PAIR = h.group("map", h.REPEATED, h.leaf("key"), h.leaf("value"))
DECIMAL = {"converted": h.DECIMAL, "precision": 4, "scale": 0}

SOUND = {
    "row_over_three_pages": (
        h.file(
            LIST,
            3,
            [
                h.page(3, h.levels(0, 0, 1) + h.levels(2, 2, 2) + h.ints(9, 1, 2)),
                h.page(2, h.levels(1, 1) + h.levels(2, 2) + h.ints(3, 4)),
                h.page(2, h.levels(1, 0) + h.levels(2, 2) + h.ints(5, 6)),
            ],
        ),
        [[9], [1, 2, 3, 4, 5], [6]],
    ),
    "compressed_v2_page_of_levels_only": (
        h.file(NULLABLE, 3, [h.page_v2(3, 3, h.run(3, 0))], codec=h.ZSTD),
        [None] * 3,
    ),
    "uncompressed_v2_page_in_a_compressed_chunk": (
        h.file(NULLABLE, 1, [h.page_v2(1, 0, h.run(1, 1), h.ints(7), compressed=False)], codec=h.SNAPPY),
        [7],
    ),
    "empty_dictionary": (
        h.file(NULLABLE, 2, [h.dictionary(0, b""), h.page_v2(2, 2, h.run(2, 0), b"", h.DICTIONARY)], codec=h.SNAPPY),
        [None] * 2,
    ),
    "rle_booleans": (
        h.file([h.leaf("c", h.BOOLEAN)], 8, [h.page(8, bytes.fromhex("020000001001"), h.RLE)]),
        [True] * 8,
    ),
    "unpadded_last_run": (
        h.file([h.leaf("c")], 3, [h.dictionary(4, h.ints(0, 1, 2, 3)), h.page(3, b"\3\x03\xd1\x00", h.DICTIONARY)]),
        [1, 2, 3],
    ),
    "indexes_of_no_bits": (
        h.file([h.leaf("c")], 11, [h.dictionary(1, h.ints(5)), h.page(11, b"\0\x03\x06", h.DICTIONARY)]),
        [5] * 11,
    ),
    "indexes_of_32_bits": (
        h.file(
            [h.leaf("c")], 8, [h.dictionary(2, h.ints(5, 6)), h.page(8, b"\x20\x03" + h.ints(1, 0) * 4, h.DICTIONARY)]
        ),
        [6, 5] * 4,
    ),
    "fixed_decimal": (
        h.file([h.leaf("c", h.FIXED, length=2, **DECIMAL)], 2, [h.page(2, bytes.fromhex("FF85007B"))]),
        [Decimal(-123), Decimal(123)],
    ),
    "byte_array_decimal": (
        h.file(
            [h.leaf("c", h.BYTE_ARRAY, **DECIMAL)], 3, [h.page(3, h.sized(b"\x85", b"\0\x85", b"\xff" * 19 + b"\x85"))]
        ),
        [Decimal(-123), Decimal(133), Decimal(-123)],
    ),
    "int96_in_year_9999": (
        h.file([h.leaf("c", h.INT96)], 1, [h.page(1, struct.pack("<qi", 1000, 5_373_484))]),
        [datetime.fromisoformat("9999-12-31T00:00:00.000001")],
    ),
    "bit_packed_levels": (
        h.file(NULLABLE, 3, [h.page(3, bytes([0b10100000]) + h.ints(4, 5), level_encoding=h.BIT_PACKED)]),
        [4, None, 5],
    ),
    "empty_and_index_pages": (
        h.file([h.leaf("c")], 1, [h.page(0, b""), h.Page({1: 1, 6: {}}, b"xyz"), h.page(1, h.ints(3)).with_checksum()]),
        [3],
    ),
    "headers_across_reads": (
        h.file([h.leaf("c")], 3, [h.page(1, h.ints(n)).claiming({99: "x" * n}) for n in (20_000, 40_000, 1)]),
        [20_000, 40_000, 1],
    ),
    "size_without_the_dictionary_header": (
        h.file(
            [h.leaf("c")],
            2,
            [h.dictionary(1, h.ints(8)), h.page(2, b"\1" + h.run(2, 0), h.DICTIONARY)],
            chunk_fields={7: h.Long(20)},
        ),
        [8, 8],
    ),
    "hadoop_lz4": (
        compressed([1, 2, 3], h.HADOOP_LZ4, hadoop_frame(h.ints(1, 2)) + hadoop_frame(h.ints(3))),
        [1, 2, 3],
    ),
    "bare_lz4_named_hadoop": (compressed([1, 2, 3], h.HADOOP_LZ4, lz4(h.ints(1, 2, 3))), [1, 2, 3]),
    "gzip_of_two_members": (
        compressed([1, 2], h.GZIP, gzip.compress(h.ints(1), mtime=0) + gzip.compress(h.ints(2), mtime=0)),
        [1, 2],
    ),
    "two_level_list": (h.file(list_of(h.leaf("x", repetition=h.REPEATED)), 4, TWO_LEVELS), [[1, 2], None, [], [3]]),
    "list_named_array": (h.file(list_of(h.group("array", h.REPEATED, h.leaf("x"))), 4, TWO_LEVELS), OF_STRUCTS),
    "list_named_tuple": (h.file(list_of(h.group("c_tuple", h.REPEATED, h.leaf("x"))), 4, TWO_LEVELS), OF_STRUCTS),
    "repeated_without_list": (
        h.file(
            [h.leaf("c", repetition=h.REPEATED)], 2, [h.page(3, h.levels(0, 1, 0) + h.levels(1, 1, 0) + h.ints(1, 2))]
        ),
        [[1, 2], []],
    ),
    "map_named_key_value": (
        h.file([h.group("c", h.OPTIONAL, PAIR, converted=h.MAP_KEY_VALUE)], 4, TWO_LEVELS, TWO_LEVELS),
        [[(1, 1), (2, 2)], None, [], [(3, 3)]],
    ),
}
