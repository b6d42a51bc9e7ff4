#include <algorithm>
#include <sstream>

#include "tools/cli/commands.hpp"
#include "tools/text/terminal.hpp"
#include "tools/text/views.hpp"

namespace lemmacheck::detail {
namespace {

// With each line that is too long wrapped under its own indent.
std::string fitted(const std::string& text, std::size_t width) {
  std::istringstream lines(text);
  std::string result;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t indent = std::min(line.find_first_not_of(' '), width / 2);
    result += columns_of(line) <= width ? line + '\n' : wrapped(line, indent, width);
  }
  return result;
}

void print_trace(const SavedCase& saved, const Where& failed_at, const Call& call) {
  const auto render = [&, width = output_width()](const TraceView& view) {
    return trace_text(view, width, call.trace_choice.is_whole);
  };
  try {
    print(traced(saved, failed_at, call.trace_choice, call.settings, render));
  } catch (const std::runtime_error& error) {
    tell(fmt::format("{}: no trace: {}", on_one_line(saved.path.string()), error.what()));
  }
}

// Shows what one saved case does, and returns its status.
int replay_one(const SavedCase& saved, const Call& call) {
  const Spec& spec = saved.claim->spec;
  const std::string name = on_one_line(saved.path.string());
  if (!spec.skip.empty()) refuse("{}: {} cannot run: {}", name, spec.id, spec.skip);
  const std::optional<Failure> failure = replay(saved, call.settings);
  if (failure && failure->kind == FailureKind::gave_up)
    refuse("{}: the case is outside the preconditions of {}: {}", name, spec.id, failure->message);

  std::string text = fmt::format("{}: {} {}\n", name, spec.id, failure ? "fails" : "passes");
  if (failure) text += describe_failure(with_values(saved, *failure, call.settings));
  print(call.trace ? fitted(text, output_width()) : text);
  if (call.trace) print_trace(saved, failure ? failure->where : Where(), call);
  return failure ? 1 : 0;
}

}  // namespace

int replay_command(const Call& call) {
  std::vector<SavedCase> cases;
  std::ranges::transform(call.files, std::back_inserter(cases), read_case);
  note_idle_params("replay draws no case");
  int status = 0;
  for (const SavedCase& saved : cases) {
    try {
      status = std::max(status, replay_one(saved, call));
    } catch (const std::invalid_argument& refusal) {  // the other cases still run
      tell(refusal.what());
      status = 2;
    }
  }
  return status;
}

}  // namespace lemmacheck::detail
