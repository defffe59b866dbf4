// SPDX-License-Identifier: Apache-2.0
//
// The last resort for a call of a verb's name. Any other function that can take the call is a better match, and if none
// can, the compiler's error shows the name of the type below.
#pragma once

#include "../words.hpp"

BITSPAN_BEGIN_NAMESPACE

struct a_verb_takes_an_executor_first_and_then_its_arguments;

#define BITSPAN_VERB(name)                                                      \
  template <class Rule = a_verb_takes_an_executor_first_and_then_its_arguments> \
  void name(...) = delete

BITSPAN_VERB(all);
BITSPAN_VERB(any);
BITSPAN_VERB(build_rank_index);
BITSPAN_VERB(compact);
BITSPAN_VERB(compact_each);
BITSPAN_VERB(compacted_sizes);
BITSPAN_VERB(concatenate);
BITSPAN_VERB(copy);
BITSPAN_VERB(copy_each);
BITSPAN_VERB(count);
BITSPAN_VERB(count_each);
BITSPAN_VERB(equal);
BITSPAN_VERB(expand);
BITSPAN_VERB(fill);
BITSPAN_VERB(fill_each);
BITSPAN_VERB(fill_where_clear);
BITSPAN_VERB(find_first);
BITSPAN_VERB(find_last);
BITSPAN_VERB(for_each_set_bit);
BITSPAN_VERB(from_indices);
BITSPAN_VERB(from_msb_first);
BITSPAN_VERB(from_roaring);
BITSPAN_VERB(from_roaring64);
BITSPAN_VERB(gather);
BITSPAN_VERB(none);
BITSPAN_VERB(pack);
BITSPAN_VERB(pack_if);
BITSPAN_VERB(push_down_nulls);
BITSPAN_VERB(rank);
BITSPAN_VERB(reduce);
BITSPAN_VERB(scatter);
BITSPAN_VERB(segmented_all);
BITSPAN_VERB(segmented_any);
BITSPAN_VERB(segmented_count);
BITSPAN_VERB(select);
BITSPAN_VERB(spread);
BITSPAN_VERB(store_ballot);
BITSPAN_VERB(to_csr);
BITSPAN_VERB(to_indices);
BITSPAN_VERB(to_msb_first);
BITSPAN_VERB(transform);
BITSPAN_VERB(transpose);
BITSPAN_VERB(unpack);

#undef BITSPAN_VERB

BITSPAN_END_NAMESPACE
