#include "tools/trace/recorder.hpp"

#include <algorithm>
#include <ranges>

#include <nlohmann/json.hpp>

#include "harness/detail/run_case.hpp"
#include "harness/detail/workers.hpp"
#include "lib/model/detail/engines.hpp"
#include "lib/transformer/reference_pass.hpp"

namespace lemmacheck::detail {
namespace {

std::size_t numbers_in(const RecordedPosition& recorded) {
  std::size_t count = recorded.trace.embedding.size() * (1 + 2 * recorded.trace.layers.size());
  for (const std::vector<Attention>& heads : recorded.attention) {
    for (const Attention& head : heads) count += 2 * head.seen.size;
  }
  for (const RealVector& units : recorded.hidden_units) count += units.size();
  return count;
}

std::size_t numbers_in(const PassObserver::NamedVectors& vectors) {
  std::size_t count = 0;
  for (const auto& named : vectors) count += named.second.size();
  return count;
}

bool has_unknowns(const NumberSystem& numbers) {
  return numbers.is_fixed() && !is_concrete(numbers.bits());
}

// A pass that threw may have stopped before these scores, or at them. Then they are left empty.
Attention attention_in(TensorOperations& operations, const View& view) {
  Attention attention{view.rule, view.mask, view.head.window, view.seen};
  const auto [layer, head] = view.index;
  for (std::size_t j = view.seen.begin; j < view.seen.end(); ++j) {
    const std::vector<LayerTrace>& layers = view.traces[j].layers;
    if (layers.size() <= layer || layers[layer].heads.size() <= head) return attention;
  }
  try {
    attention.scores = operations.scores(view);
    attention.weights = operations.weights(view.rule, attention.scores).value_or(RealVector());
  } catch (const std::exception&) {
    attention.weights.clear();
  }
  return attention;
}

RealVector hidden_units_of(TensorOperations& operations, const Layer& layer,
                           const LayerTrace& trace) {
  if (layer.map || trace.after_feed_forward.empty()) return {};
  return activations(operations, layer.feed_forward,
                     normalised(operations, layer.before_feed_forward, trace.after_attention));
}

RecordedPosition record_position(const Transformer& model, TensorOperations& operations,
                                 const Extent& extent, const std::vector<Trace>& traces,
                                 std::size_t i) {
  RecordedPosition recorded{i + 1, traces[i]};
  for (std::size_t l = 0; l < traces[i].layers.size(); ++l) {
    std::vector<Attention>& heads = recorded.attention.emplace_back();
    for (std::size_t h = 0; h < traces[i].layers[l].heads.size(); ++h)
      heads.push_back(attention_in(
          operations, view_at(model, operations.numbers(), extent.usual_mask, traces, {l, h}, i)));
    RealVector& units = recorded.hidden_units.emplace_back();
    if (extent.runs_layer(l))
      units = hidden_units_of(operations, model.layers[l], traces[i].layers[l]);
  }
  return recorded;
}

}  // namespace

Recorder::Recorder(const TraceChoice& choice, std::optional<Position> failed_position)
    : choice_(choice), failed_position_(failed_position) {
  context_.observer = this;
}

RecordedPass* Recorder::start_pass(const std::string& what, const NumberSystem& numbers) {
  const std::size_t number = ++recording_.passes_run;
  if (choice_.pass.value_or(number) != number) return nullptr;
  return &recording_.passes.emplace_back(RecordedPass{number, what, numbers});
}

RecordedPass* Recorder::pass_continued_by(const std::vector<Trace>& traces, const Extent& extent) {
  for (RecordedPass& pass : std::views::reverse(recording_.passes)) {
    if (pass.source == &traces && pass.length == extent.finished) return &pass;
  }
  return nullptr;
}

void Recorder::on_pass(const Transformer& model, const NumberSystem& numbers, const Extent& extent,
                       const std::vector<Trace>& traces) {
  const auto is_known = [](const Trace& trace) { return is_concrete(trace.embedding); };
  if (has_unknowns(numbers) || !std::ranges::all_of(traces, is_known)) {
    recording_.had_unknowns = true;
    return;
  }
  RecordedPass* pass = extent.finished == 0 ? start_pass("a transformer", numbers)
                                            : pass_continued_by(traces, extent);
  if (pass == nullptr) return;
  pass->layout = model.layout;
  pass->length = traces.size();
  pass->layers = model.layers.size();
  pass->extent = extent;
  pass->source = &traces;
  const auto operations = operations_in(numbers);
  // The latest come first, so that those which the budget would drop are never computed.
  std::list<RecordedPosition> added;
  std::size_t numbers_added = 0;
  for (Position position = traces.size(); position > extent.finished; --position) {
    const bool is_chosen = choice_.position.value_or(position) == position;
    const bool has_room = numbers_added <= choice_.most_numbers || position == failed_position_;
    if (!is_chosen || !has_room || traces[position - 1].embedding.empty()) continue;
    added.push_front(record_position(model, *operations, extent, traces, position - 1));
    numbers_added += numbers_in(added.front());
  }
  pass->positions.splice(pass->positions.end(), added);
  numbers_kept_ += numbers_added;
  keep_within_budget();
}

void Recorder::on_part(const char* part, const NumberSystem& numbers, NamedVectors vectors) {
  const auto is_known = [](const auto& named) { return is_concrete(named.second); };
  if (has_unknowns(numbers) || !std::ranges::all_of(vectors, is_known)) {
    recording_.had_unknowns = true;
    return;
  }
  RecordedPass* pass = start_pass(part, numbers);
  if (pass == nullptr) return;
  numbers_kept_ += numbers_in(vectors);
  pass->vectors = std::move(vectors);
  keep_within_budget();
}

// A part knows no names for its coordinates, so it takes those of the assertion that follows it.
void Recorder::on_layout(const Layout& layout) {
  for (RecordedPass& pass : std::views::reverse(recording_.passes)) {
    if (pass.layout.width() > 0) return;
    pass.layout = layout;
  }
}

void Recorder::on_restart() {
  recording_ = {.had_unknowns = recording_.had_unknowns};
  numbers_kept_ = 0;
}

// A failure follows the latest pass, so the earliest go first. The position that failed stays.
void Recorder::keep_within_budget() {
  std::list<RecordedPass>& passes = recording_.passes;
  while (numbers_kept_ > choice_.most_numbers) {
    std::list<RecordedPosition>& positions = passes.front().positions;
    const auto spare = std::ranges::find_if(positions, [&](const RecordedPosition& recorded) {
      return passes.size() > 1 ||
             recorded.position != failed_position_.value_or(passes.front().length);
    });
    if (spare != positions.end()) {
      numbers_kept_ -= numbers_in(*spare);
      positions.erase(spare);
    } else if (passes.size() > 1) {
      numbers_kept_ -= numbers_in(passes.front().vectors);
      passes.pop_front();
    } else {
      return;
    }
    recording_.is_cut_short = true;
  }
}

std::string traced(const SavedCase& saved, const Where& failed_at, const TraceChoice& choice,
                   const Settings& settings,
                   const std::function<std::string(const TraceView&)>& render) {
  const auto run_and_render = [&](const Worker& worker) {
    const Values values = values_in(saved);
    const Recorder recorder(choice, failed_at.position);
    run_case(*saved.claim, values);
    worker.beat();
    worker.send(Json(render(view_of(recorder.recording(), failed_at, choice))).dump());
  };
  const WorkerEnd end = run_workers(1, {settings.timeout}, run_and_render).front();
  if (end.failure) throw std::runtime_error(end.failure->message);
  return Json::parse(end.last_message).get<std::string>();
}

}  // namespace lemmacheck::detail
