// SPDX-License-Identifier: Apache-2.0
//
// Buffers that lie flush against an unmapped page, so that an access past their edge faults even if its result goes
// unused. Run a test once with each guard. POSIX only.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <system_error>

#include "../views/span.hpp"

BITSPAN_BEGIN_NAMESPACE
namespace testing {

enum class guard : uint8_t { before, after };

/// Whole pages, with an unmapped one on either side.
struct guarded_pages {
  std::shared_ptr<void> owner;
  span<uint8_t> bytes;
};

/// Uninitialised elements, or zeros on the host. It converts to a span of its memory space, and copies share it.
template <class T, class Pages>
class guarded_buffer {
  static_assert(stl::is_trivially_copyable_v<T>, "bitspan: a guarded buffer holds trivially copyable elements");

 public:
  static constexpr memory_space space = Pages::space;

  explicit guarded_buffer(int64_t size, guard where = guard::after) {
    constexpr int64_t element = sizeof(T);
    detail::require(size >= 0 && size < detail::no_limit / 2 / element, "bitspan: a buffer of %lld elements", size);
    pages_ = Pages::map(static_cast<size_t>(detail::max<int64_t>(size * element, 1)));
    auto const bytes = where == guard::after ? pages_.bytes.last(size * element) : pages_.bytes.first(size * element);
    elements_ = {reinterpret_cast<T*>(bytes.data()), size};
  }

  T* data() const { return elements_.data(); }
  size_t size() const { return elements_.size(); }
  span<T, space> view() const { return elements_; }

 private:
  guarded_pages pages_;
  span<T, space> elements_;
};

struct host_pages {
  static constexpr memory_space space = memory_space::host;

  static guarded_pages map(size_t at_least) {
    auto const page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    size_t const size = detail::divide_up(at_least, page) * page;
    void* const all = mmap(nullptr, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED) throw std::system_error{errno, std::generic_category(), "bitspan: mmap"};
    guarded_pages pages{{all, [=](void* first) { munmap(first, size + 2 * page); }},
                        {static_cast<uint8_t*>(all) + page, size}};
    if (mprotect(pages.bytes.data(), size, PROT_READ | PROT_WRITE) != 0) {
      throw std::system_error{errno, std::generic_category(), "bitspan: mprotect"};
    }
    return pages;
  }
};

/// A stray access raises SIGSEGV.
template <class T>
using guarded_host_buffer = guarded_buffer<T, host_pages>;

}  // namespace testing
BITSPAN_END_NAMESPACE
