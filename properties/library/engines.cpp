// The fast engine gives exactly the reference engine's vectors and errors.

#include "properties/xu_sato/cot_trial.hpp"
#include "properties/xu_sato/latent_trial.hpp"

namespace lemmacheck::xu_sato {
namespace {

void expect_same(const Layout& layout, Position i, const Trace& fast, const Trace& reference) {
  expect_equal({"engines", i, 0}, layout, fast.embedding, reference.embedding);
  for (std::size_t l = 0; l < reference.layers.size(); ++l) {
    const LayerTrace& layer = reference.layers[l];
    for (std::size_t h = 0; h < layer.heads.size(); ++h) {
      expect_equal({"engines", i, l + 1, "head[" + std::to_string(h + 1) + "]"},
                   fast.layers.at(l).heads.at(h).attended, layer.heads[h].attended);
    }
    expect_equal({"engines", i, l + 1}, layout, fast.layers.at(l).after_attention,
                 layer.after_attention);
    expect_equal({"engines", i, l + 1}, layout, fast.layers.at(l).after_feed_forward,
                 layer.after_feed_forward);
  }
  RC_ASSERT(fast == reference);
}

using Decode =
    std::function<void(Engine, const std::function<void(std::size_t, Position, const Trace&)>&)>;

// The message of a 0/0 names its position, layer and head.
void compare(const Layout& layout, const Decode& decode) {
  std::array<std::vector<std::pair<Position, Trace>>, 2> traces;
  std::array<std::string, 2> errors;
  for (const std::size_t i : {0U, 1U}) {
    try {
      decode(i == 0 ? Engine::fast : Engine::reference,
             [&](std::size_t, Position position, const Trace& trace) {
               traces[i].emplace_back(position, trace);
             });
    } catch (const UndefinedSoftmax& error) {
      errors[i] = error.what();
    }
  }
  RC_ASSERT(errors[0] == errors[1] && traces[0].size() == traces[1].size());
  RC_CLASSIFY(!errors[0].empty(), "softmax: 0/0");
  for (std::size_t i = 0; i < traces[0].size(); ++i)
    expect_same(layout, traces[0][i].first, traces[0][i].second, traces[1][i].second);
}

void check_engines(const NumberSystem& numbers, const Transformer& model, const Word& tokens) {
  RC_PRE(is_word(tokens, model.symbols(), model.positional.positions()));
  compare(model.layout, [&](Engine engine, const auto& visit) {
    Decoder decoder(model, numbers, engine);
    for (Position i = 1; i <= tokens.size(); ++i) visit(1, i, decoder.feed_traced(tokens[i - 1]));
  });
}

const Claim random{
    our_code.library(
        "engines.random_models",
        "On arbitrary weights, both engines give the same vectors and the same first 0/0.",
        {.cases = 4000, .covers = {{"saturations: any", 50}, {"model positions: 9-16", 8}}}),
    random_models(in_both_arithmetics(1, 12)), check_engines};

const Claim machine_limit{
    our_code.library("engines.last_machine_precision",
                     "Both engines agree at s = 31, the last that machine integers hold.",
                     {.cases = 300}),
    random_models(in_fixed_point(31, 31)), check_engines};

const Claim big_numbers{
    our_code.library("engines.first_big_precision",
                     "Both engines agree from s = 32, where the fast one uses big numbers.",
                     {.cases = 300}),
    random_models(in_fixed_point(32, 40)), check_engines};

const Claim compiled{
    our_code.library("engines.compiled_models",
                     "On compiled models, both engines give the same vectors."),
    trials(), on_trial([](const Trial& trial) {
      check_engines(trial.numbers, trial.model, {trial.values.begin(), trial.values.end() - 1});
    })};

// Two loops, so that the second meets the caches that the first has used.
const Claim random_latent{
    our_code.library("engines.random_latent_models",
                     "On arbitrary weights, both engines agree as looped models and as Coconut."),
    random_models(in_both_arithmetics(1, 8)),
    [](const NumberSystem& numbers, const Transformer& model, const Word& tokens) {
      RC_PRE(!tokens.empty() && is_word(tokens, model.symbols(), model.positional.positions()));
      const Word prompt(tokens.begin(),
                        tokens.begin() + std::max<std::ptrdiff_t>(std::ssize(tokens) - 2, 1));
      compare(model.layout, [&](Engine engine, const auto& visit) {
        looped(model, tokens, 2, numbers, {engine, visit});
      });
      compare(model.layout, [&](Engine engine, const auto& visit) {
        continuous_thought(model, prompt, tokens.size() - prompt.size() + 1, numbers,
                           {engine, visit});
      });
    }};

const Claim compiled_latent{
    our_code.library("engines.compiled_latent_models",
                     "On compiled looped and Coconut models, both engines give the same vectors."),
    latent_trials(),
    [](const Computation& c, const NumberSystem& numbers, const Distortion& distortion) {
      for (const Latent kind : {Latent::looped, Latent::coconut}) {
        const LatentTrial trial(kind, c, numbers, distortion);
        compare(trial.model.layout,
                [&](Engine engine, const auto& visit) { trial.run(visit, engine); });
      }
    }};

// One position asks for the code 0, which no key has.
const Claim undefined{
    our_code.library("engines.first_undefined_softmax",
                     "On a compiled model with one bad index, both engines report the same 0/0."),
    fixed_point_trials({.nodes = {2, 34}}).with("cell", gen::natural(0, 9999)),
    [](const Computation& computation, const NumberSystem& numbers, const Distortion& distortion,
       std::size_t cell) {
      Trial trial(computation, numbers, distortion);
      RC_PRE(trial.plan.heads > 0U);
      const std::size_t positions = trial.model.positional.positions();
      trial.model.positional.set(1 + cell % positions,
                                 trial.plan.predecessor(cell / positions % trial.plan.heads),
                                 sbin(trial.plan.precision, 0));
      check_engines(numbers, trial.model, {trial.values.begin(), trial.values.end() - 1});
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
