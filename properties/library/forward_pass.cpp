// Definitions A.1 to A.4: the library's forward pass against the definitions, written out with no
// cache and no shared code.

#include "properties/xu_sato/cases.hpp"

namespace lemmacheck::xu_sato {
namespace {

using States = std::vector<Vector>;

// The weights of (1) in F_s, or of (2) in the rationals. Empty if they are 0/0.
Vector attention_weights(const Vector& scores, const NumberSystem& numbers) {
  Vector weights;
  Rational total;
  for (const Rational& score : scores) {
    weights.push_back(numbers.is_exact() ? Rational(score == std::ranges::max(scores))
                                         : numbers.fixed_point().exp(score));
    total = numbers.round(total + weights.back());
  }
  return total == 0 ? Vector{} : rounded(1 / total * weights, numbers);
}

// One layer at position i, from 0, which sees the first `visible` positions. Empty on 0/0.
Vector layer_at(const Layer& layer, const States& states, std::size_t i, std::size_t visible,
                const NumberSystem& numbers) {
  std::vector<Vector> attended;
  std::vector<Matrix> projection{zero(states[i].size(), 0)};
  for (const Head& head : layer.heads) {
    Vector scores;
    for (std::size_t j = 0; j < visible; ++j) {
      const Vector terms = rounded(
          hadamard(product(head.query, states[i], numbers), product(head.key, states[j], numbers)),
          numbers);
      scores.push_back(product(Matrix::ones(1, terms.size()), terms, numbers).front());
    }
    const Vector weights = attention_weights(scores, numbers);
    if (weights.empty()) return {};
    Vector sum = zeros(head.value.rows());
    for (std::size_t j = 0; j < visible; ++j) {
      sum = rounded(sum + rounded(weights[j] * product(head.value, states[j], numbers), numbers),
                    numbers);
    }
    attended.push_back(sum);
    projection.push_back(head.output);
  }
  const Vector x = rounded(
      states[i] + product(block_matrix({projection}), concatenate(attended), numbers), numbers);
  return rounded(x + feed_forward(layer.feed_forward, x, numbers), numbers);
}

// All layers on a whole sequence. Empty if any softmax is 0/0.
States transform(const Transformer& model, States states, bool is_causal,
                 const NumberSystem& numbers) {
  for (const Layer& layer : model.layers) {
    States next;
    for (std::size_t i = 0; i < states.size(); ++i) {
      next.push_back(layer_at(layer, states, i, is_causal ? i + 1 : states.size(), numbers));
      if (next.back().empty()) return {};
    }
    states = next;
  }
  return states;
}

Vector plus_position(const Transformer& model, Vector x, Position i, const NumberSystem& numbers) {
  const Block& columns = model.positional.columns();
  for (Coordinate c = columns.begin; c < columns.end(); ++c)
    x[c] = numbers.round(x[c] + numbers.round(model.positional.at(i, c)));
  return x;
}

States embed(const Transformer& model, const Word& tokens, const NumberSystem& numbers) {
  States states;
  for (const Symbol token : tokens) {
    Vector word = zeros(model.width());
    for (const Term& term : model.word_embedding.row(token))
      word[term.index] = numbers.round(Rational(term.weight));
    states.push_back(plus_position(model, word, states.size() + 1, numbers));
  }
  return states;
}

// `run` gives the library's traces. No expected states means that it must meet a 0/0.
void expect_states(const Transformer& model, const NumberSystem& numbers, const States& expected,
                   const std::function<std::vector<Trace>()>& run) {
  if (expected.empty()) {
    RC_ASSERT_THROWS_AS(run(), UndefinedSoftmax);
    return;
  }
  const std::vector<Trace> traces = expect_defined("Def. A.1", run);
  RC_ASSERT(traces.size() == expected.size());
  for (std::size_t i = 0; i < traces.size(); ++i) {
    const Where where{"Def. A.1", i + 1, model.layers.size()};
    const Vector logits = product(model.output, expected[i], numbers);
    expect_equal(
        where, model.layout,
        traces[i].layers.empty() ? traces[i].embedding : traces[i].layers.back().after_feed_forward,
        expected[i]);
    expect_equal(where, traces[i].logits, logits);
    expect_equal(where, traces[i].decoded,
                 std::ranges::find(logits, std::ranges::max(logits)) - logits.begin());
  }
}

auto models() { return random_models(in_both_arithmetics(1, 6), {1, 6}); }

void assume_fit(const Transformer& model, const Word& tokens) {
  RC_PRE(!tokens.empty() && is_word(tokens, model.symbols(), model.positional.positions()));
}

const Claim causal{
    our_code.library("forward.causal",
                     "On arbitrary weights, the cached causal pass is the definition's.",
                     {.refs = {"Def. A.2"}}),
    models(), [](const NumberSystem& numbers, const Transformer& model, const Word& tokens) {
      assume_fit(model, tokens);
      expect_states(model, numbers, transform(model, embed(model, tokens, numbers), true, numbers),
                    [&] { return trace_sequence(model, tokens, numbers, Engine::reference); });
    }};

const Claim thoughts{
    our_code.library("forward.coconut", "On arbitrary weights, each thought is the definition's.",
                     {.refs = {"Def. A.3"}}),
    models(), [](const NumberSystem& numbers, const Transformer& model, const Word& tokens) {
      assume_fit(model, tokens);
      const Word prompt(tokens.begin(), tokens.begin() + (std::ssize(tokens) + 1) / 2);
      States inputs = embed(model, prompt, numbers);
      States expected = transform(model, inputs, true, numbers);
      while (!expected.empty() && inputs.size() < tokens.size()) {
        inputs.push_back(plus_position(model, expected.back(), inputs.size() + 1, numbers));
        expected = transform(model, inputs, true, numbers);
      }
      expect_states(model, numbers, expected, [&] {
        return coconut_traces(model, prompt, tokens.size() - prompt.size() + 1, numbers);
      });
    }};

const Claim loops{
    our_code.library("forward.looped", "On arbitrary weights, two loops are the definition's.",
                     {.refs = {"Def. A.4"}}),
    models(), [](const NumberSystem& numbers, const Transformer& model, const Word& tokens) {
      assume_fit(model, tokens);
      const States once = transform(model, embed(model, tokens, numbers), false, numbers);
      expect_states(model, numbers, transform(model, once, false, numbers), [&] {
        std::vector<Trace> traces;
        const auto keep = [&](std::size_t pass, Position, const Trace& trace) {
          if (pass == 2) traces.push_back(trace);
        };
        looped(model, tokens, 2, numbers, {Engine::reference, keep});
        return traces;
      });
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
