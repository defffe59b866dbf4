// SPDX-License-Identifier: Apache-2.0
//
// All of bitspan that a plain C++ compiler can build. It needs no CUDA header or library.
#pragma once

#include "algorithms/batch.hpp"
#include "algorithms/bit_order.hpp"
#include "algorithms/compact.hpp"
#include "algorithms/concatenate.hpp"
#include "algorithms/copy.hpp"
#include "algorithms/count.hpp"
#include "algorithms/expand.hpp"
#include "algorithms/fill.hpp"
#include "algorithms/fill_where_clear.hpp"
#include "algorithms/find.hpp"
#include "algorithms/forgotten_executor.hpp"
#include "algorithms/gather.hpp"
#include "algorithms/indices.hpp"
#include "algorithms/pack.hpp"
#include "algorithms/push_down.hpp"
#include "algorithms/rank_index.hpp"
#include "algorithms/reduce.hpp"
#include "algorithms/scatter.hpp"
#include "algorithms/segmented_count.hpp"
#include "algorithms/select.hpp"
#include "algorithms/transform.hpp"
#include "algorithms/unpack.hpp"
#include "executors/host.hpp"
#include "expressions/operators.hpp"
#include "expressions/where.hpp"
#include "views/bit_span.hpp"
#include "views/offsets.hpp"
#include "views/set_bits.hpp"
#include "views/span.hpp"
#include "views/span_2d.hpp"
#include "words.hpp"

#ifndef __CUDACC_RTC__
#include "extras/arrow.hpp"
#include "extras/host_mask.hpp"
#endif
