// The reference pass: Definition A.1, for every architecture, on numbers and on unknowns.

#include "lib/model/detail/forward.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/attention.hpp"
#include "lib/model/detail/passes.hpp"
#include "lib/model/detail/sublayers.hpp"

namespace lemmacheck::detail {
namespace {

// Where the pass is, as Undefined counts it.
struct PassPlace {
  Position position = 0;
  std::size_t layer = 0;
};

// h^(0) = WE + PE(position), in a sequence of n positions.
RealVector embedded(const Rounding& a, const Transformer& model, const RealVector& word,
                    Position position, std::size_t n) {
  require_size("the word's vector", word.size(), model.width());
  RealVector x = a.round(word);
  const PositionalTable& table = model.positional;
  if (table.positions() > 0) {
    for (Coordinate c = table.columns().begin; c < table.columns().end(); ++c)
      x[c] = a.add(x[c], a.round(table.at(position, c)));
  }
  if (model.position_function)
    x = a.add_weights(std::move(x), model.position_function(position, n));
  for (const auto& [block, function] : model.positions) {
    const RealVector part = function(position, n);
    require_size("the function of a block of the positions", part.size(), block.size);
    for (std::size_t k = 0; k < block.size; ++k) x[block[k]] = a.add(x[block[k]], a.round(part[k]));
  }
  return x;
}

void run_layers(const Transformer& model, const Rounding& a, const Extent& extent,
                const std::vector<RealVector>& words, std::vector<Trace>& traces,
                PassPlace& place) {
  const std::size_t n = traces.size();

  // The embeddings.                                                               [n × width]
  for (std::size_t i = extent.finished; i < n; ++i) {
    place = {i + 1, 0};
    RealVector start = words.empty() ? traces[i].embedding : embedded(a, model, words[i], i + 1, n);
    traces[i] = {.embedding = std::move(start), .layout = model.layout};
  }

  for (std::size_t l = 0; l < model.layers.size(); ++l) {
    const Layer& layer = model.layers[l];
    if (l < extent.first_layer || l >= extent.end_layer) {
      for (Trace& trace : traces) trace.layers.push_back({{}, trace.hidden(), trace.hidden()});
      continue;
    }

    // Every position gives each head a query, a key and a value.                  [n × head size]
    for (std::size_t i = extent.finished; i < n; ++i) {
      place = {i + 1, l + 1};
      LayerTrace& here = traces[i].layers.emplace_back();
      if (layer.heads.empty()) continue;
      const RealVector x = normalised(a, layer.before_attention, traces[i].after(l));
      for (const Head& head : layer.heads) here.heads.push_back(project(a, head, x, i + 1));
    }

    for (std::size_t i = extent.finished; i < n; ++i) {
      place = {i + 1, l + 1};
      for (std::size_t h = 0; h < layer.heads.size(); ++h) {
        // The head scores the positions that it sees, and weighs them.            [seen]
        const Head& head = layer.heads[h];
        const Block seen = visible(head.mask.value_or(extent.usual_mask), i, n);
        const RealVector scores = scores_at(a, head, {l, h}, traces, i, seen);
        const auto weights = weights_of(a, head.rule.value_or(usual_rule(a.numbers)), scores);
        if (!weights) throw UndefinedSoftmax(i + 1, l + 1, h + 1);

        // It sums their values, in the order of the positions.                    [value size]
        RealVector attended(head.output.columns());
        for (std::size_t j = 0; j < seen.size; ++j) {
          const RealVector& value = traces[seen.begin + j].layers[l].heads[h].value;
          for (std::size_t c = 0; c < value.size(); ++c)
            a.add_product(attended[c], (*weights)[j], value[c]);
        }
        traces[i].layers[l].heads[h].attended = std::move(attended);
      }

      // O adds those sums to the stream, and the feed-forward network follows.    [width]
      finish_layer(a, layer, traces[i].after(l), traces[i].layers[l]);
    }
  }

  // OUT reads the last layer, once that has run.                                  [n × logits]
  for (std::size_t i = extent.finished; i < n && extent.end_layer >= model.layers.size(); ++i) {
    place = {i + 1, model.layers.size() + 1};
    traces[i].logits = logits_of(a, model, traces[i].hidden());
    traces[i].decoded = argmax(traces[i].logits);
  }
}

// Throws the exception that is being handled again, with the place in its message.
[[noreturn]] void rethrow_at(const PassPlace& place, std::size_t layers) {
  std::string prefix = fmt::format("position {}, layer {}", place.position, place.layer);
  if (place.layer == 0) prefix += " (the embedding)";
  if (place.layer > layers) prefix += " (OUT)";
  try {
    throw;
  } catch (const Undefined&) {
    throw;
  } catch (const std::domain_error& error) {
    throw Undefined(prefix + ": " + error.what(), place.position, place.layer);
  } catch (const Undecided& error) {
    throw Undecided(prefix + ": " + error.what());
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(prefix + ": " + error.what());
  }
}

}  // namespace

void forward(const Transformer& model, const NumberSystem& numbers, const Extent& extent,
             const std::vector<RealVector>& words, std::vector<Trace>& traces) {
  if (!words.empty()) traces.resize(words.size());
  PassPlace place;
  try {
    run_layers(model, {numbers}, extent, words, traces, place);
  } catch (...) {
    if (pass_observer != nullptr) pass_observer->on_pass(model, numbers, extent, traces);
    rethrow_at(place, model.layers.size());
  }
  if (pass_observer != nullptr) pass_observer->on_pass(model, numbers, extent, traces);
}

RealVector word_vector(const Transformer& model, const Real& token) {
  const Formula is_symbol =
      token.is_known() ? Formula(0 <= token && token < model.symbols() && floor(token) == token)
                       : are_symbols({token}, model.symbols());
  if (is_symbol.is_known() && !is_symbol)
    refuse("symbol {} is outside the model's {} symbols", token.to_string(), model.symbols());
  require({is_symbol, "a token is none of the model's symbols"});

  RealVector word(model.width());
  if (token.is_known()) {
    for (const auto& [c, weight] : model.word_embedding.row(Decoded(token))) word[c] = weight;
    return word;
  }
  for (Symbol symbol = 0; symbol < model.symbols(); ++symbol) {
    for (const auto& [c, weight] : model.word_embedding.row(symbol))
      word[c] = choose(token == symbol, weight, word[c]);
  }
  return word;
}

}  // namespace lemmacheck::detail
