// The reference pass at an unknown position. It runs at a few more positions too, as the hints ask
// for them, and at one arbitrary position for each layer, which stands for all the rest.

#include "prove/kernel/any_length.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/pass.hpp"
#include "prove/kernel/codes.hpp"

namespace lemmacheck::detail {

class PassAtAnyLength {
 public:
  PassAtAnyLength(Context& context, const Transformer& model, const NumberSystem& numbers,
                  Real tokens, Real length, std::span<const TracedHint> hints,
                  const std::vector<Coordinate>& codes)
      : deduction_(context),
        model_(model),
        tokens_(std::move(tokens)),
        length_(std::move(length)),
        a_(numbers),
        codes_(codes) {
    for (const Layer& layer : model.layers) {
      if (hints.size() < layer.heads.size()) refuse("a head has no hint");
      hints_.push_back(hints.first(layer.heads.size()));
      hints = hints.subspan(layer.heads.size());
    }
  }

  Trace at(const Real& i) {
    deduction_.require_proof(1 <= i && i <= length_,
                             {.kind = Purpose::position_in_word, .named = {{"position", i}}});
    std::size_t last_with_heads = 0;
    for (std::size_t l = 0; l <= model_.layers.size(); ++l) {
      const Real j = others_.emplace_back(deduction_.new_auxiliary(Sort::whole));
      deduction_.add_fact({j}, 1 <= j && j <= length_);
      if (l < model_.layers.size() && !model_.layers[l].heads.empty()) last_with_heads = l;
    }
    // In a concrete run every position comes this far, so each must have a value there.
    after(last_with_heads, others_[last_with_heads]);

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
    trace.embedding =
        embedded(a_, model_, word_vector(model_, apply(Step::applied, tokens_, i)), i, length_);
    for (const Coordinate c : codes_) {
      // A whole number up to B is not changed by rounding.
      Real& number = trace.embedding[c];
      if (step_of(number) == Step::rounded) number = Real(RealNode::of(number)->x);
      deduction_.require_proof(
          are_within({number}, 0, a_.numbers().largest()) && floor(number) == number,
          {.kind = Purpose::code_in_range, .named = {{"position", i}}});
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

    const auto [first, last] = seen_from(mask, i, length_);
    const Rounding a{a_.numbers()};
    const Real scale = a.round(head.scale ? head.scale(length_).at(0) : 1);
    const HeadAtAnyLength view{
        .deduction = deduction_,
        .a = a,
        .index = index,
        .rule = head.rule.value_or(usual_rule(a.numbers)),
        .i = i,
        .first = first,
        .last = last,
        .other = others_[l],
        .score =
            [&](const Real& j) {
              const Real product =
                  is_coded ? coded_score(index, i, j).value() : a.dot(query, head_at(index, j).key);
              return a.divide(a.multiply(product, scale), a.round(head.temperature));
            },
        .value = [&](const Real& j) { return head_at(index, j).value; }};
    if (is_coded)
      view.require_proof(coded_score(index, i, view.other).is_right(), {Purpose::codes_tell_apart});

    RealVector result = attended_by(hints_[l][h], view);
    if (mask == Mask::none && !is_coded) shared.emplace(query, result);
    return result;
  }

  Deduction deduction_;
  const Transformer& model_;
  Real tokens_, length_;
  Stepwise a_;
  const std::vector<Coordinate>& codes_;
  std::vector<std::span<const TracedHint>> hints_;  // of each layer
  RealVector others_;                               // any position of the word, for each layer
  std::map<Real, Trace, ByFormula> traces_;
  std::map<HeadIndex, std::map<RealVector, RealVector, ByFormula>> shared_;  // by query
};

Trace pass_at_any_length(Context& context, const Transformer& model, const NumberSystem& numbers,
                         const Real& tokens, const Real& length, const Real& i,
                         std::span<const TracedHint> hints, const std::vector<Coordinate>& codes) {
  validate(model);
  require_codes(model, codes, numbers);
  if (model.positional.positions() > 0)
    refuse("a positional table ends, so it serves no proof for every length: use positions");
  const bool is_own = numbers.is_fixed() ? is_same_formula(numbers.bits(), context.bits())
                                         : numbers == context.numbers();
  if (!is_own) refuse("a proof for every length runs a model only in its own arithmetic");
  if (has_argument(tokens) || has_argument(length) || has_argument(i))
    refuse("a pass of an unknown length cannot depend on the argument of a callback");
  require_fit(model, {}, 1);
  return PassAtAnyLength(context, model, numbers, tokens, floor(length), hints, codes).at(floor(i));
}

}  // namespace lemmacheck::detail
