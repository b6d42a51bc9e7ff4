// The reference pass at an unknown position. It runs at a few other positions too, as the hints ask
// for them, and at one arbitrary rival for each layer, which stands for all the rest.

#include "prove/every_length.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/pass.hpp"
#include "lib/model/encoder.hpp"
#include "lib/transformer/reference_pass.hpp"
#include "prove/detail/codes.hpp"
#include "prove/detail/hints.hpp"

namespace lemmacheck {
namespace detail {
namespace {

class PassAtAnyLength {
 public:
  PassAtAnyLength(Theory& theory, const Transformer& model, const AnyWord& tokens,
                  const NumberSystem& numbers, const std::vector<Hint>& hints,
                  const std::vector<Coordinate>& codes)
      : theory_(theory), model_(model), tokens_(tokens), a_(numbers), codes_(codes) {
    auto hint = hints.begin();
    for (const Layer& layer : model.layers) {
      hints_.emplace_back(hint, layer.heads.size());
      hint += std::ssize(layer.heads);
    }
  }

  Trace at(const Real& i) {
    theory_.show(1 <= i && i <= tokens_.length(),
                 {"the position may be outside the word", {{"position", i}}});
    std::size_t last_with_heads = 0;
    for (std::size_t l = 0; l <= model_.layers.size(); ++l) {
      const Real j = rivals_.emplace_back(theory_.auxiliary(Sort::whole));
      theory_.add_fact({j}, 1 <= j && j <= tokens_.length());
      if (l < model_.layers.size() && !model_.layers[l].heads.empty()) last_with_heads = l;
    }
    // On numbers every position comes this far, so each must have a value there.
    after(last_with_heads, rivals_[last_with_heads]);

    Trace trace = after(model_.layers.size(), i);
    trace.logits = logits_of(a_, model_, trace.hidden());
    trace.decoded = argmax(trace.logits);
    forget_coded_vectors(trace, model_, codes_);
    return trace;
  }

 private:
  // The trace of a position in the word, with at least that many layers complete.
  Trace& after(std::size_t layers, const Real& i) {
    const auto [entry, is_new] = traces_.try_emplace(i);
    Trace& trace = entry->second;
    if (is_new) start(trace, i);
    for (std::size_t l = 0; l < layers; ++l) {
      LayerTrace& layer = projected(trace, l, i);
      if (!layer.after_feed_forward.empty()) continue;
      for (std::size_t h = 0; h < layer.heads.size(); ++h)
        layer.heads[h].attended = attended({l, h}, i);
      finish_layer(a_, model_.layers[l], trace.after(l), layer);
    }
    return trace;
  }

  void start(Trace& trace, const Real& i) {
    trace.layout = model_.layout;
    trace.layers.reserve(model_.layers.size());  // so that no layer moves while another is added
    trace.embedding = embedded(a_, model_, word_vector(model_, tokens_[i]), i, tokens_.length());
    for (const Coordinate c : codes_) {
      // A whole number up to B is not changed by rounding.
      Real& number = trace.embedding[c];
      if (step_of(number) == Step::rounded) number = Real(RealNode::of(number)->x);
      theory_.show(are_within({number}, 0, a_.numbers().largest()) && floor(number) == number,
                   {"a code may hold no whole number from 0 to B", {{"position", i}}});
    }
  }

  LayerTrace& projected(Trace& trace, std::size_t l, const Real& i) {
    if (trace.layers.size() == l) {
      std::vector<HeadTrace> heads = project(a_, model_.layers[l], trace.after(l), i);
      trace.layers.push_back({std::move(heads), {}, {}});
    }
    return trace.layers[l];
  }

  const HeadTrace& head_at(HeadIndex index, const Real& j) {
    return projected(after(index.first, j), index.first, j).heads[index.second];
  }

  CodedScore coded_score(HeadIndex index, const Real& i, const Real& j) {
    const auto [l, h] = index;
    return {a_, model_.layers[l].heads[h], codes_, after(l, i).after(l), after(l, j).after(l)};
  }

  RealVector attended(HeadIndex index, const Real& i) {
    const auto [l, h] = index;
    const Head& head = model_.layers[l].heads[h];
    const Mask mask = head.mask.value_or(Mask::none);
    const bool is_coded = reads_a_code(head, codes_);
    const RealVector query = head_at(index, i).query;
    auto& shared = shared_[index];
    if (shared.contains(query)) return shared.at(query);

    const auto [first, last] = seen_from(mask, i, tokens_.length());
    const Rounding a{a_.numbers()};
    const Real scale = a.round(head.scale ? head.scale(tokens_.length()).at(0) : 1);
    const HeadAtAnyLength view{
        .theory = theory_,
        .a = a,
        .name = fmt::format("layer {}, head {}", l + 1, h + 1),
        .rule = head.rule.value_or(usual_rule(a.numbers)),
        .i = i,
        .first = first,
        .last = last,
        .rival = rivals_[l],
        .score =
            [&](const Real& j) {
              const Real product =
                  is_coded ? coded_score(index, i, j).value() : a.dot(query, head_at(index, j).key);
              return a.divide(a.multiply(product, scale), a.round(head.temperature));
            },
        .value = [&](const Real& j) { return head_at(index, j).value; }};
    if (is_coded)
      view.show(coded_score(index, i, view.rival).is_right(),
                "its score may not tell equal codes from all others");

    RealVector result = attended_by(hints_[l][h], view);
    if (mask == Mask::none && !is_coded) shared.emplace(query, result);
    return result;
  }

  Theory& theory_;
  const Transformer& model_;
  const AnyWord& tokens_;
  Stepwise a_;
  const std::vector<Coordinate>& codes_;
  std::vector<std::span<const Hint>> hints_;  // of each layer
  RealVector rivals_;
  std::map<Real, Trace, ByFormula> traces_;
  std::map<HeadIndex, std::map<RealVector, RealVector, ByFormula>> shared_;  // by query
};

Position known_position(const Real& i, const Real& n) {
  if (i < 1 || i > n)
    refuse("there is no position {} among {} tokens", i.to_string(), n.to_string());
  return as_count(i);
}

}  // namespace
}  // namespace detail

Hint selects(std::function<Real(const Real&)> target) { return {.target = std::move(target)}; }

Hint selects(std::function<Real(const Real&)> target, Real margin, Real spread) {
  return {.target = std::move(target), .margin = std::move(margin), .spread = std::move(spread)};
}

Hint averages(std::function<std::vector<Formula>(const Real&, const Real&)> classes) {
  return {.classes = std::move(classes)};
}

Hint keeps(std::function<Formula(const Real&, const Real&, const RealVector&)> invariant) {
  return {.invariant = std::move(invariant)};
}

Trace encode_at(const Transformer& model, const AnyWord& tokens, const Real& i,
                const NumberSystem& numbers, const std::vector<Hint>& hints,
                const std::vector<Coordinate>& codes) {
  validate(model);
  std::size_t heads = 0;
  for (const Layer& layer : model.layers) heads += layer.heads.size();
  if (hints.size() != heads)
    detail::refuse("the model has {} heads, but there are {} hints", heads, hints.size());
  detail::require_codes(model, codes, numbers);

  if (detail::is_concrete(tokens.length()) && detail::is_concrete(i)) {
    const Position position = detail::known_position(floor(i), tokens.length());
    if (codes.empty()) return encode_at(model, tokens.entries(), position, numbers);
    return detail::encode_with_codes(model, tokens.entries(), position, numbers, codes);
  }
  auto* theory = dynamic_cast<detail::Theory*>(detail::scope_of(tokens.length(), i).get());
  if (theory == nullptr || !theory->length)
    detail::refuse("a length or a position is unknown only in a claim with_word or with_length");
  // What a head gives would be one unknown for all the positions that the function is called at.
  if (detail::RunContext::current().traced_callbacks > 0)
    detail::refuse("a pass of an unknown length cannot run inside a map or the term of a sum");
  if (model.positional.positions() > 0)
    detail::refuse(
        "a positional table ends, so it serves no proof for every length: use positions");
  const bool is_own = numbers.is_fixed() ? detail::is_same_formula(numbers.bits(), theory->bits)
                                         : numbers == theory->numbers;
  if (!is_own)
    detail::refuse("a proof for every length runs in its own arithmetic, and not in {}",
                   numbers.name());
  detail::require_fit(model, {}, 1);
  return detail::PassAtAnyLength(*theory, model, tokens, numbers, hints, codes).at(floor(i));
}

}  // namespace lemmacheck
