// SPDX-License-Identifier: Apache-2.0
#include "common/output_file.hpp"

#include "common/error.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <random>
#include <system_error>

namespace formats {
namespace {

std::atomic<char const*> unfinished = nullptr;

extern "C" void remove_unfinished(int signal) {
  if (char const* const name = unfinished.load()) ::unlink(name);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Those that end a process, can be caught, and are no crash. One that is ignored, as under nohup, or that the program
/// handles is left alone.
void watch_signals() {
  std::vector signals{SIGALRM, SIGHUP,    SIGINT,  SIGIO,   SIGPIPE, SIGPROF,   SIGPWR,
                      SIGQUIT, SIGSTKFLT, SIGTERM, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU};
  for (int signal = SIGRTMIN; signal <= SIGRTMAX; ++signal) signals.push_back(signal);
  for (int const signal : signals) {
    struct sigaction old{};
    if (::sigaction(signal, nullptr, &old) == 0 && old.sa_handler == SIG_DFL) std::signal(signal, remove_unfinished);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then fails the write, as a full disk does.
}

/// The file at the end of any symbolic links, which need not exist.
std::filesystem::path follow_links(std::filesystem::path const& start) {
  auto path = std::filesystem::absolute(start);
  for (int links = 0; std::filesystem::is_symlink(path); ++links) {
    require(links < 40, quote(start.native()), " is a loop of symbolic links");
    path = path.parent_path() / std::filesystem::read_symlink(path);
  }
  return path;
}

}  // namespace

// A symbolic link is followed, and a file that is replaced keeps its permissions.
output_file::output_file(std::filesystem::path const& path)
    : path_{follow_links(path)},
      temporary_{path_.parent_path() / (".transcode-" + std::to_string(std::random_device{}()) + ".tmp")} {
  struct stat old{};
  bool const exists = ::stat(path_.c_str(), &old) == 0;
  require(!exists || S_ISREG(old.st_mode), quote(path_.native()), " is not a regular file");
  watch_signals();
  unfinished = temporary_.c_str();  // First, as a signal may come the moment that the file exists.
  descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
  if (descriptor_ < 0) unfinished = nullptr;
  check(descriptor_ >= 0);
  if (exists) ::fchmod(descriptor_, old.st_mode & 0777);
}

output_file::~output_file() {
  ::close(descriptor_);
  if (unfinished != nullptr) ::unlink(temporary_.c_str());
  unfinished = nullptr;
}

void output_file::check(bool worked) const {
  if (worked) return;
  int const cause = errno;
  throw std::system_error{cause, std::generic_category(), "cannot write " + quote(path_.native())};
}

void output_file::write(bytes_view bytes) {
  size_ += bytes.ssize();
  while (!bytes.empty()) {
    auto const written = ::write(descriptor_, bytes.data(), bytes.size());
    check(written >= 0);
    bytes = bytes.subspan(written);
  }
}

void output_file::commit() {
  check(::fsync(descriptor_) == 0);
  check(::rename(temporary_.c_str(), path_.c_str()) == 0);
  unfinished = nullptr;
}

}  // namespace formats
