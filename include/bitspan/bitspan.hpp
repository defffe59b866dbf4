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
#include "algorithms/indices.hpp"
#include "algorithms/pack.hpp"
#include "algorithms/rank_index.hpp"
#include "algorithms/segments.hpp"
#include "algorithms/select.hpp"
#include "algorithms/transform.hpp"
#include "algorithms/unpack.hpp"
#include "bit_span.hpp"
#include "executors/host.hpp"
#include "offsets.hpp"
#include "set_bits.hpp"
#include "span.hpp"
#include "span_2d.hpp"
#include "words.hpp"

#ifndef __CUDACC_RTC__
#include "arrow.hpp"
#include "host_mask.hpp"
#endif
