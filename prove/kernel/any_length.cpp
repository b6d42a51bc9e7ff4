// The reference pass at an unknown position. It runs at a few more positions too, as the hints ask
// for them, and at one arbitrary position for each layer, which stands for all the rest.

#include "prove/kernel/any_length.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "prove/kernel/codes.hpp"

namespace lemmacheck::detail {

class PassAtAnyLength {
 public:
  PassAtAnyLength(Context& context, const HintedModel& hinted, const AnySequence& words,
                  const Extent& extent)
      : deduction_(context),
        model_(hinted.model),
        words_(words),
        length_(floor(words.length)),
        extent_(extent),
        a_(hinted.numbers),
        codes_(hinted.codes) {
    std::span<const TracedHint> hints = hinted.hints;
    for (const Layer& layer : model_.layers) {
      if (hints.size() < layer.heads.size())
        refuse("a head has no hint. Pass one for each head, such as selects(target)");
      hints_.push_back(hints.first(layer.heads.size()));
      hints = hints.subspan(layer.heads.size());
      // CodedScore takes the place of the query and the key of a head that reads a code.
      Layer& own = projections_.emplace_back(
          Layer{.heads = layer.heads, .before_attention = layer.before_attention});
      for (Head& head : own.heads) {
        if (reads_a_code(head, codes_)) head.query = head.key = Matrix();
      }
    }
  }

  Trace at(const Real& i) {
    deduction_.require_proof(1 <= i && i <= length_,
                             {.kind = Purpose::position_in_word, .named = {{"position", i}}});
    std::size_t last_with_heads = 0;
    for (std::size_t l = 0; l <= model_.layers.size(); ++l) {
      others_.push_back(deduction_.any_between(1, length_, "j" + std::string(l, '\'')));
      if (l < model_.layers.size() && extent_.runs_layer(l) && !model_.layers[l].heads.empty())
        last_with_heads = l;
    }
    // A concrete run computes every position up to the last layer with heads. So each position must
    // have a value up to there.
    after(last_with_heads, others_[last_with_heads]);

    Trace trace = after(model_.layers.size(), i);
    if (extent_.end_layer < model_.layers.size()) return trace;
    trace.logits = logits_of(a_, model_, trace.hidden());
    trace.decoded = argmax(trace.logits);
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
      if (!extent_.runs_layer(l) || !layer.after_feed_forward.empty()) continue;
      for (std::size_t h = 0; h < layer.heads.size(); ++h)
        layer.heads[h].attended = attended({l, h}, i);
      finish_layer(a_, model_.layers[l], trace.after(l), layer);
    }
    return trace;
  }

  void start(Trace& trace, const Real& i) {
    trace.layout = model_.layout;
    trace.layers.reserve(model_.layers.size());  // so that no layer moves while another is added
    trace.usual_mask = extent_.usual_mask;
    trace.embedding = words_.at(i);
    require_size("the vector of a position", trace.embedding.size(), model_.width());
    if (std::ranges::any_of(trace.embedding, has_argument))
      refuse("a pass of an unknown length cannot depend on the argument of a callback");
    if (!extent_.is_embedded)
      trace.embedding = (codes_.empty() ? embedded : embedded_with_codes)(
          a_, model_, trace.embedding, i, length_);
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
    if (trace.layers.size() == l && !extent_.runs_layer(l))
      trace.layers.push_back({{}, trace.hidden(), trace.hidden()});
    if (trace.layers.size() == l) {
      std::vector<HeadTrace> heads = project(a_, projections_[l], trace.after(l), i);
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

  // The bias need have no value at a position that the head does not see.
  Real bias_where(const Head& head, const Real& i, const Real& j, const Formula& is_seen) {
    if (!head.score_bias) return 0;
    const Real seen = new_argument("seen");
    const Formulas& bias = head.score_bias.formulas();
    const Real where_seen = choose(seen == 1, a_.numbers().nearest(bias.results.at(0)), 0);
    return Formulas{joined({bias.arguments, {seen}}), {where_seen}}.at({i, j, is_seen}).at(0);
  }

  RealVector attended(HeadIndex index, const Real& i) {
    const auto [l, h] = index;
    const Head& head = model_.layers[l].heads[h];
    const Mask mask = head.mask.value_or(extent_.usual_mask);
    const bool is_coded = reads_a_code(head, codes_);
    const RealVector query = head_at(index, i).query;
    auto& shared = shared_[index];
    if (shared.contains(query)) return shared.at(query);

    const auto [first, last] = seen_from(mask, head.window, i, length_);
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
            [&, &from = first, &to = last](const Real& j) {
              const Real product =
                  is_coded ? coded_score(index, i, j).value() : a.dot(query, head_at(index, j).key);
              const Real score = a.divide(a.multiply(product, scale), a.round(head.temperature));
              return a.add(score, bias_where(head, i, j, from <= j && j <= to));
            },
        .value = [&](const Real& j) { return head_at(index, j).value; }};
    if (is_coded)
      view.require_proof(coded_score(index, i, view.other).is_right(), {Purpose::codes_tell_apart});

    RealVector result = attended_by(hints_[l][h], view);
    if (mask == Mask::none && !is_coded && !is_relative(head)) shared.emplace(query, result);
    return result;
  }

  Deduction deduction_;
  const Transformer& model_;
  const AnySequence& words_;
  Real length_;
  const Extent& extent_;
  Stepwise a_;
  const std::vector<Coordinate>& codes_;
  std::vector<std::span<const TracedHint>> hints_;  // of each layer
  std::vector<Layer> projections_;
  RealVector others_;  // any position of the word, for each layer
  std::map<Real, Trace, ByFormula> traces_;
  std::map<HeadIndex, std::map<RealVector, RealVector, ByFormula>> shared_;  // by query
};

void require_own_model(const Context& context, const HintedModel& hinted) {
  validate(hinted.model);
  require_codes(hinted.model, hinted.codes, hinted.numbers);
  const bool is_own = hinted.numbers.is_fixed()
                          ? is_same_formula(hinted.numbers.bits(), context.bits())
                          : hinted.numbers == context.numbers();
  if (!is_own) refuse("a proof for every length runs a model only in its own arithmetic");
}

Trace pass_at_any_length(Context& context, const HintedModel& hinted, const AnySequence& words,
                         const Real& i, const Extent& extent) {
  require_own_model(context, hinted);
  if (hinted.model.positional.positions() > 0)
    refuse("a positional table ends, so it serves no proof for every length: use positions");
  if (has_argument(words.length) || has_argument(i))
    refuse("a pass of an unknown length cannot depend on the argument of a callback");
  require_fit(hinted.model, {}, 1);
  return PassAtAnyLength(context, hinted, words, extent).at(floor(i));
}

}  // namespace lemmacheck::detail
