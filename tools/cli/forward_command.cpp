#include <algorithm>
#include <iostream>
#include <utility>

#include "formats/logits.hpp"
#include "formats/text.hpp"
#include "formats/weights.hpp"
#include "lib/model/detail/pass.hpp"
#include "tools/cli/commands.hpp"
#include "tools/text/terminal.hpp"

namespace lemmacheck::detail {
namespace {

std::string trace_text(Position position, const Trace& trace) {
  std::string text = fmt::format("position {}\n", position);
  const auto add = [&](const std::string& stage, const RealVector& x) {
    text += fmt::format("  {:<18} {}\n", stage, short_text(x));
  };
  add("embedding", trace.embedding);
  for (std::size_t l = 1; const auto& layer : trace.layers) {
    for (std::size_t h = 1; const auto& head : layer.heads)
      add(fmt::format("layer {}, head {}", l, h++), head.attended);
    add(fmt::format("attention {}", l), layer.after_attention);
    add(fmt::format("feed-forward {}", l++), layer.after_feed_forward);
  }
  return text;
}

// The table, or lemmacheck-forward/1. A short one is printed only if the whole pass has a value,
// and a long one as it goes.
class LogitsOutput {
 public:
  LogitsOutput(const NumberSystem& numbers, bool is_json) : is_json_(is_json) {
    if (is_json) {
      text_ = "{\n  \"format\": \"lemmacheck-forward/1\",\n";
      text_ += fmt::format("  \"arithmetic\": \"{}\",\n  \"logits\": [", numbers.name());
    } else {
      text_ = fmt::format("{:<9}{:<7}{:<9}logits in {}\n", "position", "input", "decoded",
                          numbers.name());
    }
  }

  std::size_t positions() const { return decoded_.size(); }

  void add(Symbol token, const Trace& trace) {
    decoded_.push_back(trace.decoded);
    if (is_json_) {
      text_ += (positions() > 1 ? ",\n    " : "\n    ") + precise_text(trace.logits);
      are_exact_ = are_exact_ && std::ranges::all_of(trace.logits, as_fraction);
    } else {
      text_ += fmt::format("{:<9}{:<7}{:<9}{}\n", positions(), token, decoded_.back(),
                           short_text(trace.logits));
    }
    if (text_.size() > most_bytes_held) print(std::exchange(text_, {}));
  }

  void finish() {
    if (is_json_) {
      text_ += fmt::format("\n  ],\n  \"decoded\": [{}],\n  \"error\": \"{}\"\n}}\n",
                           fmt::join(decoded_, ", "), are_exact_ ? "0" : decimal_error());
    }
    print(text_);
  }

 private:
  static constexpr std::size_t most_bytes_held = std::size_t{1} << 23U;
  bool is_json_;
  std::string text_;
  Word decoded_;
  bool are_exact_ = true;
};

}  // namespace

NumberSystem arithmetic_for(const Call& call, const Weights& weights) {
  const std::optional<int>& given = call.model.precision;
  const std::string name =
      call.arithmetic.value_or(given || weights.precision ? "fixed" : "float64");
  if (name != "fixed" && given)
    refuse("--precision is the s of F_s, so it needs --arithmetic fixed");
  if (name != "fixed") return NumberSystem::named(name);
  if (!given && !weights.precision) refuse("these weights do not state their s; give --precision");
  return NumberSystem::fixed(given ? *given : static_cast<int>(*weights.precision));
}

int forward_command(const Call& call) {
  const Weights weights = read_weights(call.name, call.config);
  if (weights.leaves_scale_open) refuse_open_scale(call.name);
  const Transformer& model = weights.model;
  const NumberSystem numbers = arithmetic_for(call, weights);
  if (!call.input && !call.input_file) refuse("give the symbols with --input or --input-file");
  const Word tokens = symbols_of(call, model.symbols(), 1);
  if (tokens.empty()) refuse("the input is empty");
  require_little_work(model, tokens.size(), numbers, call.model, false);
  require_little_memory(model, tokens.size(), numbers, call.model, call.trace);

  LogitsOutput output(numbers, call.json);
  ProgressLine line;
  Extent extent;
  extent.on_progress = [&](std::size_t layer, Position position) {
    if (!line.is_due()) return;
    line.show(fmt::format("layer {} of {}, position {} of {}", layer, model.layers.size(), position,
                          tokens.size()));
  };
  const auto add_logits = [&](const Trace& trace) {
    line.clear();
    output.add(tokens[output.positions()], trace);
  };
  if (!call.trace) extent.on_logits = add_logits;
  const std::vector<Trace> traces = run_pass(model, numbers, extent, word_vectors(model, tokens));
  if (call.trace) {
    line.clear();
    for (std::size_t i = 0; i < traces.size(); ++i) {
      if (call.json) std::cerr << trace_text(i + 1, traces[i]);
      if (!call.json) print(trace_text(i + 1, traces[i]));
    }
    std::ranges::for_each(traces, add_logits);
  }
  output.finish();
  return 0;
}

}  // namespace lemmacheck::detail
