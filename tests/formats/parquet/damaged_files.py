# SPDX-License-Identifier: Apache-2.0
"""Hand-made files that a reader must refuse: name -> (bytes, a part of the message)."""

import hand_made as h
from sound_files import DECIMAL, LIST, NULLABLE, PAIR, TWO_LEVELS

INT = [h.leaf("c")]
TEXT = [h.leaf("c", h.BYTE_ARRAY)]
ONE = h.page(1, h.ints(1))
MOST = 2**31 - 1


def nested(depth):
    return h.leaf("x") if depth == 1 else h.group("g", h.REQUIRED, nested(depth - 1))


def one_page(columns, page, *before, **options):
    return h.file(columns, page.count, [*before, page], **options)


DAMAGED = {
    "checksum": (one_page(INT, ONE.claiming({4: 1})), "column 'c', row group 0, page 0: its checksum does not match"),
    "second_page": (h.file(INT, 3, [ONE, h.page(2, h.ints(1))]), "page 1: its values are damaged or cut short"),
    "levels_cut_short": (one_page(NULLABLE, h.page(3, h.levels(0, 0))), "its levels are damaged or cut short"),
    "levels_past_the_page": (one_page(NULLABLE, h.page(1, h.ints(99) + h.run(1, 0))), "its levels are damaged"),
    "level_wider_than_its_run": (one_page(NULLABLE, h.page(1, h.levels(2))), "its levels are damaged"),
    "level_too_high": (one_page(LIST, h.page(1, h.levels(0) + h.levels(3))), "a level above the column's largest"),
    "begins_mid_row": (one_page(LIST, h.page(1, h.levels(1) + h.levels(2) + h.ints(1))), "in the middle of a row"),
    "too_few_rows": (h.file(LIST, 5, TWO_LEVELS), "its levels do not give the number of rows"),
    "too_many_rows": (h.file(LIST, 3, TWO_LEVELS), "its levels do not give the number of rows"),
    "keys_without_values": (
        h.file([h.group("c", h.OPTIONAL, PAIR, converted=h.MAP)], 4, TWO_LEVELS, [h.page(4, h.levels(0, 0, 0, 0) * 2)]),
        "its levels disagree",
    ),
    "index_past_the_dictionary": (
        one_page(INT, h.page(1, b"\1" + h.run(1, 1), h.DICTIONARY), h.dictionary(1, h.ints(1))),
        "an index outside its dictionary",
    ),
    "no_dictionary": (one_page(INT, h.page(1, b"\1" + h.run(1, 0), h.DICTIONARY)), "an index outside its dictionary"),
    "indexes_of_33_bits": (
        one_page(INT, h.page(1, b"\x21\2" + bytes(5), h.DICTIONARY), h.dictionary(1, h.ints(1))),
        "its values are damaged",
    ),
    "two_dictionaries": (one_page(INT, ONE, *[h.dictionary(1, h.ints(1))] * 2), "a second dictionary"),
    "string_past_the_page": (one_page(TEXT, h.page(1, h.ints(4) + b"abc")), "the lengths of its values do not fit"),
    "negative_length": (one_page(TEXT, h.page(2, h.ints(-4, 0))), "the lengths of its values do not fit"),
    "negative_delta_length": (one_page(TEXT, h.page(2, h.delta(1, -2, 2) + b"a", h.DELTA_LENGTH)), "the lengths"),
    "prefix_of_nothing": (one_page(TEXT, h.page(1, h.delta(1) + h.delta(1) + b"a", h.DELTA_BYTES)), "the lengths"),
    "delta_too_short": (one_page(INT, h.page(3, h.delta(1, 1, 2), h.DELTA)), "its values are damaged"),
    "ragged_streams": (one_page(INT, h.page(1, bytes(5), h.SPLIT)), "its values are damaged"),
    "decimal_of_136_bits": (
        one_page([h.leaf("c", h.BYTE_ARRAY, **DECIMAL)], h.page(1, h.sized(b"\1" + bytes(16)))),
        "a decimal of more than 128 bits",
    ),
    "not_snappy": (one_page(INT, ONE, codec=h.SNAPPY), "it does not decompress to its stated size"),
    "page_past_its_chunk": (one_page(INT, ONE.claiming({3: 999})), "it runs past the end of its column chunk"),
    "chunk_past_the_file": (one_page(INT, ONE, chunk_fields={9: h.Long(2**62)}), "a column chunk cannot begin"),
    "unknown_encoding": (one_page(INT, h.page(1, h.ints(1), 77)), "encoding 77 is not supported"),
    "lzo": (one_page(INT, ONE, codec=h.LZO), "LZO compression is not supported"),
    "encrypted": (one_page(INT, ONE)[:-4] + b"PARE", "encrypted"),
    "escape_in_a_name": (one_page([h.leaf("\x1b[2J\n")], h.page(1, b"")), "its values are damaged"),
    # Past a stated limit, or a small file that claims a huge size.
    "nested_too_deep": (one_page([nested(101)], ONE), "100"),
    "decimal_of_39_digits": (
        one_page([h.leaf("c", h.FIXED, length=17, converted=h.DECIMAL, precision=39)], h.page(1, bytes(17))),
        "the precision is 1 to 38",
    ),
    "huge_footer": (b"PAR1" + bytes(9) + h.ints(MOST) + b"PAR1", "more than the file has"),
    "huge_thrift_list": (h.wrap(b"PAR1", b"\x29\xfc" + h.varint(2**60)), "not valid Thrift"),
    "deep_thrift": (h.wrap(b"PAR1", b"\x1c" * 100_000), "not valid Thrift"),
    "huge_row_count": (h.file(INT, 2**60, [ONE]), "its header is damaged or missing"),
    "huge_inflated_size": (one_page(INT, ONE.claiming({2: MOST}), codec=h.ZSTD), "more than its codec can make"),
    "huge_brotli_size": (one_page(INT, ONE.claiming({2: MOST}), codec=h.BROTLI), "over the limit of"),
    "huge_plain_count": (one_page(INT, h.page(MOST, h.ints(1))), "values, over the limit of"),
    "huge_level_count": (one_page(NULLABLE, h.page(MOST, h.levels(1))), "values, over the limit of"),
    "huge_string_count": (one_page(TEXT, h.page(900_000_000, h.sized(b"a"))), "values, over the limit of"),
    "huge_index_count": (
        one_page(INT, h.page(900_000_000, b"\1" + h.run(1, 0), h.DICTIONARY), h.dictionary(1, h.ints(1))),
        "values, over the limit of",
    ),
    "huge_dictionary": (
        one_page(TEXT, h.page(1, b"\1" + h.run(1, 0), h.DICTIONARY), h.dictionary(900_000_000, h.sized(b"a"))),
        "values, over the limit of",
    ),
    "huge_fixed_length": (one_page([h.leaf("c", h.FIXED, length=MOST)], ONE), "a fixed length of"),
    "huge_row": (
        h.file(
            [h.leaf("c", h.BYTE_ARRAY, h.REPEATED)],
            1,
            [
                h.dictionary(1, h.sized(bytes(10_000))),
                h.page(
                    10**6,
                    h.sized(h.run(1, 0) + h.run(10**6 - 1, 1), h.run(10**6, 1)) + b"\1" + h.run(10**6, 0),
                    h.DICTIONARY,
                ),
            ],
        ),
        "one row claims",
    ),
}
