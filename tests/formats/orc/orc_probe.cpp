// SPDX-License-Identifier: Apache-2.0
//
// What the tests need of Apache ORC's own library and pyarrow does not offer.
//   orc_probe rows FILE                      every row, as JSON
//   orc_probe seek FILE ROW...               three rows from each ROW on
//   orc_probe filter FILE COLUMN TYPE VALUE  the first row of each row group that may hold VALUE
//   orc_probe statistics FILE                those of the file, its stripes and their row groups
//   orc_probe write FILE ZONE SECONDS...     a timestamp column, from a writer in ZONE
#include <orc/ColumnPrinter.hh>
#include <orc/OrcFile.hh>
#include <orc/sargs/SearchArgument.hh>

#include <iostream>

namespace {

using words = std::vector<std::string>;

void print_rows(orc::RowReader& reader, uint64_t count) {
  auto const batch = reader.createRowBatch(count);
  std::string line;
  auto const printer = orc::createColumnPrinter(line, &reader.getSelectedType());
  for (uint64_t done = 0; done < count && reader.next(*batch);) {  // A batch ends with its stripe.
    printer->reset(*batch);
    for (uint64_t i = 0; i < batch->numElements && done < count; ++i, ++done) {
      printer->printRow(i);
      std::cout << line << "\n";
      line.clear();
    }
  }
}

void seek(orc::Reader const& file, words const& rows) {
  auto const reader = file.createRowReader();
  for (std::string const& row : rows) {
    reader->seekToRow(std::stoull(row));
    print_rows(*reader, 3);
  }
}

orc::Literal literal(std::string const& type, std::string const& value) {
  if (type == "null") return {orc::PredicateDataType::LONG};
  if (type == "string") return {value.data(), value.size()};
  if (type == "real") return {std::stod(value)};
  int64_t const number = std::stoll(value);
  if (type == "boolean") return {number != 0};
  if (type == "date") return {orc::PredicateDataType::DATE, number};
  if (type == "cents") return {orc::Int128{number}, 18, 2};
  if (type == "nanos") return {number / 1'000'000'000, static_cast<int32_t>(number % 1'000'000'000)};
  return {number};
}

void filter(orc::Reader const& file, std::string const& column, orc::Literal const& value) {
  auto const builder = orc::SearchArgumentFactory::newBuilder();
  value.isNull() ? builder->isNull(column, value.getType()) : builder->equals(column, value.getType(), value);
  auto const reader = file.createRowReader(orc::RowReaderOptions{}.searchArgument(builder->build()));
  for (auto const batch = reader->createRowBatch(file.getRowIndexStride()); reader->next(*batch);) {
    std::cout << reader->getRowNumber() << "\n";
  }
}

void statistics(orc::Reader const& file) {
  for (uint32_t column = 0; column <= file.getType().getMaximumColumnId(); ++column) {
    std::cout << "Column " << column << "\n" << file.getColumnStatistics(column)->toString();
    for (uint64_t i = 0; i < file.getNumberOfStripes(); ++i) {
      auto const stripe = file.getStripeStatistics(i);
      std::cout << "Stripe " << i << "\n" << stripe->getColumnStatistics(column)->toString();
      for (uint32_t group = 0; group < stripe->getNumberOfRowIndexStats(column); ++group) {
        std::cout << "Group " << group << "\n" << stripe->getRowIndexStatistics(column, group)->toString();
      }
    }
  }
}

void write(std::string const& path, std::string const& zone, words const& seconds) {
  auto const out = orc::writeLocalFile(path);
  auto const type = orc::Type::buildTypeFromString("struct<t:timestamp>");
  auto const writer = orc::createWriter(*type, out.get(), orc::WriterOptions{}.setTimezoneName(zone));
  auto const batch = writer->createRowBatch(seconds.size());
  auto& times = dynamic_cast<orc::TimestampVectorBatch&>(*dynamic_cast<orc::StructVectorBatch&>(*batch).fields[0]);
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    times.data[i] = std::stoll(seconds[i]);
    times.nanoseconds[i] = 0;
  }
  batch->numElements = times.numElements = seconds.size();
  writer->add(*batch);
  writer->close();
}

}  // namespace

int main(int argc, char** argv) try {
  words const all{argv + 1, argv + argc};
  std::string const& verb = all.at(0);
  if (verb == "write") {
    write(all.at(1), all.at(2), {all.begin() + 3, all.end()});
    return 0;
  }
  auto const file = orc::createReader(orc::readLocalFile(all.at(1)), {});
  if (verb == "rows") print_rows(*file->createRowReader(), file->getNumberOfRows());
  if (verb == "seek") seek(*file, {all.begin() + 2, all.end()});
  if (verb == "filter") filter(*file, all.at(2), literal(all.at(3), all.at(4)));
  if (verb == "statistics") statistics(*file);
} catch (std::exception const& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
