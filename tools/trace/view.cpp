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
  if (recording.is_cut_short) {
    remarks.push_back(
        {"The trace is long, so its start is left out. To see a part of that, give "
         "replay --trace a --pass or a --position."});
  }
  return remarks;
}

}  // namespace

TraceView view_of(const Recording& recording, const Where& failed_at, const TraceChoice& choice) {
  const bool is_narrowed = choice.pass || choice.layer || choice.position;
  const RecordedPass* failed = choice.pass ? nullptr : pass_that_failed(recording, failed_at);
  TraceView view;
  if (failed != nullptr && !is_narrowed) {
    if (auto lead = lead_of(*failed, failed_at, recording.passes_run))
      view.push_back(*std::move(lead));
  }
  for (const RecordedPass& pass : recording.passes) {
    if (pass.length == 0 && (choice.layer || choice.position)) continue;
    view.push_back(section_of(pass, choice, &pass == failed ? failed_at : Where()));
  }
  std::vector<TraceTable> remarks = remarks_on(recording, choice, view);
  if (failed != nullptr && failed->length > 1 && !failed_at.position && !is_narrowed)
    remarks.push_back(
        {"The assertion names no position. With one, as in {\"step\", i}, the trace opens there."});
  std::erase_if(view, [](const TraceSection& section) { return section.tables.empty(); });
  if (!remarks.empty()) view.push_back({"", remarks});
  return view;
}

}  // namespace lemmacheck::detail
