// SPDX-License-Identifier: Apache-2.0
//
// The chunked ORC writer: tables to stripes, stripes to streams, streams to the file.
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
        compression_{options.compression},
        tries_dictionaries_{options.dictionaries},
        stripes_{ctx_, fields, options, [this](std::vector<batch> const& stripes) { encode(stripes); }},
        file_{file, fields, options.compression} {}

  void write(table const& rows) override { stripes_.push(rows); }

  void close() override {
    stripes_.flush();
    file_.finish();
  }

 private:
  void encode(std::vector<batch> const& stripes) {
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
