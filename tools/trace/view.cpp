// Which passes of a recording are shown, and what is said of the rest.

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "tools/trace/tables.hpp"

namespace lemmacheck::detail {
namespace {

// An assertion that names a position is about the last transformer that had one.
const RecordedPass* pass_that_failed(const Recording& recording, const Where& failed_at) {
  if (failed_at.step.empty()) return nullptr;
  for (const RecordedPass& pass : std::views::reverse(recording.passes)) {
    if (pass.length >= failed_at.position.value_or(0)) return &pass;
  }
  return recording.passes.empty() ? nullptr : &recording.passes.back();
}

std::string why_nothing_is_chosen(const Recording& recording, const TraceChoice& choice) {
  if (choice.pass > recording.passes_run)
    return fmt::format("There is no pass {}: the last is {}.", *choice.pass, recording.passes_run);
  std::size_t positions = 0;
  std::size_t layers = 0;
  for (const RecordedPass& pass : recording.passes) {
    positions = std::max(positions, pass.length);
    layers = std::max(layers, pass.layers);
  }
  if (positions == 0) return "Only parts of a model ran, which have no layers or positions.";
  if (choice.position > positions)
    return fmt::format("There is no position {}: the last is {}.", *choice.position, positions);
  if (choice.layer > layers)
    return fmt::format("There is no layer {}: the last is {}.", *choice.layer, layers);
  return "No pass reached that layer at that position.";
}

std::vector<TraceTable> remarks_on(const Recording& recording, const TraceChoice& choice,
                                   const TraceView& view) {
  if (recording.passes_run == 0) {
    return {{recording.had_unknowns
                 ? "This case ran its weights only on unknowns, which have no values to show."
                 : "This case runs no weights."}};
  }
  std::vector<TraceTable> remarks;
  const auto is_empty = [](const TraceSection& section) { return section.tables.empty(); };
  if (std::ranges::all_of(view, is_empty))
    remarks.push_back({why_nothing_is_chosen(recording, choice)});
  if (recording.had_unknowns)
    remarks.push_back(
        {"The case has unknowns. These passes are of the last concrete case that ran for it."});
  if (recording.is_cut_short && choice.is_whole) {
    remarks.push_back(
        {"The trace is long, so its start is left out. To see a part of that, give "
         "replay --trace a --pass or a --position."});
  }
  return remarks;
}

// Whether its tables would fill more than a few screens.
bool is_long(const Recording& recording) {
  constexpr std::size_t most_lines = 150;
  constexpr std::size_t scores_on_a_line = 4;
  std::size_t lines = 0;
  for (const RecordedPass& pass : recording.passes) {
    lines += pass.vectors.size() + pass.positions.size() * (2 + 2 * pass.layers);
    for (const RecordedPosition& at : pass.positions) {
      for (const std::vector<Attention>& layer : at.attention) {
        for (const Attention& head : layer) lines += 3 + head.seen.size / scores_on_a_line;
      }
    }
  }
  return lines > most_lines;
}

// The pass with only three positions, which end at the one that failed if it has that.
RecordedPass around_the_failure(RecordedPass pass, const Where& failed_at) {
  auto& positions = pass.positions;
  const auto failed = std::ranges::find(positions, failed_at.position, &RecordedPosition::position);
  if (failed != positions.end()) positions.erase(std::next(failed), positions.end());
  while (positions.size() > 3) positions.pop_front();
  return pass;
}

std::string what_is_shown(const RecordedPass& part, const Recording& recording) {
  std::string text = fmt::format("The trace is long, so this shows only pass {} of {}", part.number,
                                 recording.passes_run);
  if (!part.positions.empty())
    text += fmt::format(", at positions {} to {} of {}", part.positions.front().position,
                        part.positions.back().position, part.length);
  return fmt::format("{}. A head shows the positions that it weighs most, and the last few. {}",
                     text, how_to_see_more);
}

}  // namespace

TraceView view_of(const Recording& recording, const Where& failed_at, TraceChoice choice) {
  choice.is_whole = choice.is_whole || !is_long(recording);
  const bool is_narrowed = choice.pass || choice.layer || choice.position;
  const RecordedPass* failed = choice.pass ? nullptr : pass_that_failed(recording, failed_at);
  TraceView view;
  if (failed != nullptr && !is_narrowed) {
    if (auto opening =
            failure_section_of(*failed, failed_at, recording.passes_run, choice.is_whole))
      view.push_back(*std::move(opening));
  }
  std::optional<RecordedPass> excerpt;
  if (choice.is_whole) {
    for (const RecordedPass& pass : recording.passes) {
      if (pass.length == 0 && (choice.layer || choice.position)) continue;
      view.push_back(section_of(pass, choice, &pass == failed ? failed_at : Where()));
    }
  } else {
    const Where where = failed != nullptr ? failed_at : Where();
    excerpt = around_the_failure(failed != nullptr ? *failed : recording.passes.back(), where);
    view.push_back(section_of(*excerpt, choice, where));
  }
  std::vector<TraceTable> remarks = remarks_on(recording, choice, view);
  if (excerpt) remarks.push_back({what_is_shown(*excerpt, recording)});
  if (failed != nullptr && failed->length > 1 && !failed_at.position && !is_narrowed)
    remarks.push_back(
        {"The assertion names no position. With one, as in {\"step\", i}, the trace opens there."});
  std::erase_if(view, [](const TraceSection& section) { return section.tables.empty(); });
  if (!remarks.empty()) view.push_back({"", remarks});
  return view;
}

}  // namespace lemmacheck::detail
