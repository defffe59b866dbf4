// SPDX-License-Identifier: Apache-2.0
//
// The chunked ORC writer: tables to stripes, stripes to streams, streams to the file.
#include "common/calendar.hpp"
#include "common/metadata.hpp"
#include "orc/orc.hpp"
#include "orc/write/file_builder.hpp"
#include "orc/write/stages.hpp"

namespace formats::orc::SIDE {
namespace {

class orc_writer : public writer {
 public:
  orc_writer(memory& space, sink& file, schema const& fields, write_options const& options)
      : ctx_{space},
        fields_{fields},
        notes_{notes_for_orc(fields)},
        compression_{options.compression},
        tries_dictionaries_{options.dictionaries},
        stripes_{ctx_, fields, options, [this](std::vector<batch> stripes) { encode(std::move(stripes)); }},
        file_{file, fields, options.compression} {}

  void write(table const& rows) override { stripes_.push(rows); }

  void close() override {
    stripes_.flush();
    file_.finish(notes_.metadata);
  }

  left_out_keys left_out() const override { return notes_.left_out; }

 private:
  void encode(std::vector<batch> stripes) {
    if (!fields_[0].notes.is_hybrid) {  // The root's calendar is the file's.
      for (batch& stripe : stripes) rebase(ctx_, fields_, stripe.rows);
    }
    encode_plan plan = survey_stripes(ctx_, fields_, stripes);
    dictionary_set const dictionaries =
        tries_dictionaries_ ? choose_dictionaries(ctx_, plan, compression_) : dictionary_set{};
    plan_streams(plan);
    encoded_streams streams = encode_streams(ctx_, plan, compression_);
    compress_streams(ctx_, streams, compression_);
    file_.add_stripes(ctx_.space, plan, streams);
  }

  context ctx_;
  schema fields_;
  table_notes notes_;
  codec compression_;
  bool tries_dictionaries_;
  batcher stripes_;
  file_builder file_;
};

}  // namespace

std::unique_ptr<writer> open_writer(memory& space, sink& file, schema const& fields, write_options const& options) {
  return std::make_unique<orc_writer>(space, file, fields, options);
}

}  // namespace formats::orc::SIDE
