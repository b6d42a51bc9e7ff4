#include "tools/cli/terminal.hpp"

#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tools/formats/text.hpp"

namespace lemmacheck::detail {
namespace {

using Clock = std::chrono::steady_clock;

bool is_terminal(int stream) {
  const char* kind = std::getenv("TERM");
  return isatty(stream) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

}  // namespace

std::string coloured(Colour colour, std::string_view text) {
  static const bool is_wanted = is_terminal(STDOUT_FILENO) && std::getenv("NO_COLOR") == nullptr;
  return is_wanted ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text)
                   : std::string(text);
}

void print(std::string_view text) {
  if (!(std::cout << text << std::flush))
    throw std::invalid_argument("cannot write to standard output");
}

void tell(std::string_view message) { std::cerr << "lemmacheck: " << printable(message) << '\n'; }

ProgressLine::ProgressLine() : is_terminal_(is_terminal(STDERR_FILENO)), shown_at_(Clock::now()) {}

bool ProgressLine::is_due() const {
  return is_terminal_ && Clock::now() - shown_at_ >= std::chrono::milliseconds(90);
}

void ProgressLine::show(const std::string& text) {
  if (!is_terminal_) return;
  winsize window{};
  const bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1;
  std::cerr << '\r' << text.substr(0, is_known ? window.ws_col - 1U : 79)
            << "\x1b[K";  // must not wrap
  is_shown_ = true;
  shown_at_ = Clock::now();
}

void ProgressLine::clear() {
  if (is_shown_) std::cerr << "\r\x1b[K";
  is_shown_ = false;
}

}  // namespace lemmacheck::detail
