// SPDX-License-Identifier: Apache-2.0
//
// What the tests need of Apache ORC's own library and pyarrow does not offer.
//   orc_probe rows FILE                      every row, as JSON
//   orc_probe seek FILE ROW...               three rows from each ROW on
//   orc_probe filter FILE COLUMN TYPE VALUE  the first row of each row group that may hold VALUE
//   orc_probe compare FILE COLUMN TYPE VALUE...  the same for equal, less and greater: three lines for each VALUE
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
  if (type == "cents") return {orc::Int128{value}, 38, 2};
  if (type == "nanos") {
    orc::Int128 rest;
    int64_t const seconds = orc::Int128{value}.divide(1'000'000'000, rest).toLong();
    int const borrow = rest < 0 ? 1 : 0;
    return {seconds - borrow, static_cast<int32_t>(rest.toLong() + borrow * 1'000'000'000)};
  }
  int64_t const number = std::stoll(value);
  if (type == "boolean") return {number != 0};
  if (type == "date") return {orc::PredicateDataType::DATE, number};
  return {number};
}

void print_groups(orc::Reader const& file, orc::SearchArgumentBuilder& test, char separator) {
  auto const reader = file.createRowReader(orc::RowReaderOptions{}.searchArgument(test.build()));
  for (auto const batch = reader->createRowBatch(file.getRowIndexStride()); reader->next(*batch);) {
    std::cout << reader->getRowNumber() << separator;
  }
}

void filter(orc::Reader const& file, std::string const& column, orc::Literal const& value) {
  auto const test = orc::SearchArgumentFactory::newBuilder();
  value.isNull() ? test->isNull(column, value.getType()) : test->equals(column, value.getType(), value);
  print_groups(file, *test, '\n');
}

void compare(orc::Reader const& file, std::string const& column, std::string const& type, words const& values) {
  for (std::string const& text : values) {
    orc::Literal const value = literal(type, text);
    for (char const sign : {'=', '<', '>'}) {
      auto const test = orc::SearchArgumentFactory::newBuilder();
      if (sign == '=') test->equals(column, value.getType(), value);
      if (sign == '<') test->lessThan(column, value.getType(), value);
      if (sign == '>') test->startNot().lessThanEquals(column, value.getType(), value).end();
      print_groups(file, *test, ' ');
      std::cout << "\n";
    }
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
  if (verb == "compare") compare(*file, all.at(2), all.at(3), {all.begin() + 4, all.end()});
  if (verb == "statistics") statistics(*file);
} catch (std::exception const& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
