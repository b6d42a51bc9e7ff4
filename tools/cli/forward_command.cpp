#include <algorithm>
#include <iostream>

#include <nlohmann/json.hpp>

#include "formats/text.hpp"
#include "formats/weights.hpp"
#include "lib/model/encoder.hpp"
#include "tools/cli/commands.hpp"
#include "tools/text/terminal.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t places = 24;

// A whole number of units of 10^-digits.
std::string decimal_text(const Rational& units, std::size_t digits) {
  std::string text = fmt::format("{:0>{}}", abs(units).to_string(), digits + 1);
  text.insert(text.size() - digits, ".");
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return units < 0 ? '-' + text : text;
}

// A fraction is exact, and any other real is within 10^-places.
std::string exact_text(const Real& x) {
  if (x.fraction() != nullptr) return x.to_string();
  const Rational scale = Rational::parse('1' + std::string(places, '0'));
  return decimal_text(floor(x.bounds(90).low * scale + Rational(1, 2)), places);
}

// For a person: short, and marked where it is not exact.
std::string vector_text(const RealVector& x) {
  std::vector<std::string> parts;
  for (const Real& value : x) {
    const std::string text = value.to_string();
    parts.push_back(text.size() <= 9 ? text : fmt::format("≈{:.7g}", value.to_double()));
  }
  return fmt::format("({})", fmt::join(parts, ", "));
}

std::string trace_text(Position position, const Trace& trace) {
  std::string text = fmt::format("position {}\n", position);
  const auto add = [&](const std::string& stage, const RealVector& x) {
    text += fmt::format("  {:<18} {}\n", stage, vector_text(x));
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

  std::vector<std::vector<std::string>> logits;
  Word decoded;
  bool are_exact = true;
  std::string traces;
  std::string lines =
      fmt::format("{:<9}{:<7}{:<9}logits in {}\n", "position", "input", "decoded", numbers.name());
  for (const Trace& trace : encode(model, tokens, numbers)) {
    std::ranges::transform(trace.logits, std::back_inserter(logits.emplace_back()), exact_text);
    are_exact = are_exact && std::ranges::all_of(trace.logits, &Real::fraction);
    lines += fmt::format("{:<9}{:<7}{:<9}{}\n", logits.size(), tokens[decoded.size()],
                         trace.decoded, vector_text(trace.logits));
    decoded.push_back(trace.decoded);
    if (call.trace) traces += trace_text(decoded.size(), trace);
  }
  if (call.json) std::cerr << traces;
  print(!call.json ? traces + lines
                   : json_text({{"format", "lemmacheck-forward/1"},
                                {"arithmetic", numbers.name()},
                                {"logits", logits},
                                {"decoded", decoded},
                                {"error", are_exact ? "0" : decimal_text(1, places)}}));
  return 0;
}

}  // namespace lemmacheck::detail
