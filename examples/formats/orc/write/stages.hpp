// SPDX-License-Identifier: Apache-2.0
//
// The writer's stages, in the order in which they run.
#pragma once

#include "common/batcher.hpp"
#include "common/context.hpp"
#include "orc/write/plan.hpp"

namespace formats::orc::SIDE {

/// Cuts the stripes into row groups and finds their statistics. Refuses values that ORC cannot hold.
encode_plan survey_stripes(context& ctx, schema const& fields, std::vector<batch> const& stripes);

/// Gives a dictionary to the string chunks that it makes smaller. The result owns them.
dictionary_set choose_dictionaries(context& ctx, encode_plan& plan, codec compression);

/// The plan in the kernels' memory, with its scratch.
struct encode_state {
  span<stream_plan const> streams;
  span<segment const> segments;
  span<int64_t> values;
  span<uint8_t> bytes;
  span<int64_t> sizes;  // Of each segment's bytes.
};

/// Takes the valid rows of each segment: integers to the scratch for the next stage, raw streams to their bytes.
void gather_values(context& ctx, encode_state state);

/// Drops the bits under nulls, gathers the values and encodes the runs.
encoded_streams encode_streams(context& ctx, encode_plan& plan, codec compression);

void compress_streams(context& ctx, encoded_streams& streams, codec compression);

}  // namespace formats::orc::SIDE
