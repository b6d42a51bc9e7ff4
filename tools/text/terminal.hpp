#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace lemmacheck::detail {

enum class Colour { green = 32, yellow = 33, red = 31 };

/// Coloured only if standard output is a terminal and NO_COLOR is not set.
std::string coloured(Colour colour, std::string_view text);

/// The columns of standard output: its terminal's, or else $COLUMNS, or else 100.
std::size_t output_width();
/// The same, but at most 100.
std::size_t prose_width();

/// Keeps standard output for `print`: all else that is written there goes to standard error.
void reserve_output();
/// Gives standard output back to everything that writes there.
void release_output();

/// Writes to standard output. Throws std::invalid_argument if that fails, as on a full disk.
void print(std::string_view text);
/// Writes "lemmacheck: message" to standard error.
void tell(std::string_view message);

/// One line on standard error that is rewritten in place. It shows only on a terminal.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  /// Whether the line is visible and has stood long enough for `show` to replace it.
  bool is_due() const;
  void show(const std::string& text);
  void clear();

 private:
  bool is_terminal_;
  bool is_shown_ = false;
  std::chrono::steady_clock::time_point shown_at_;
};

}  // namespace lemmacheck::detail
