#include "ctest/shrinking/smallest.hpp"

#include <rapidcheck.h>

#include "generators/detail/graph_limits.hpp"
#include "generators/detail/smaller.hpp"
#include "generators/distortion.hpp"
#include "harness/detail/rapidcheck_bridge.hpp"
#include "harness/detail/run_case.hpp"

namespace lemmacheck::shrinking {
namespace {

using detail::Values;

std::vector<Function> every_function(const gen::GraphOptions& options, std::size_t arity,
                                     std::size_t alphabet) {
  std::vector<Function> all = options.functions;
  if (all.empty()) {
    for (const Family family : all_families()) all.push_back(function_of(family));
    for (std::size_t count = 0; count <= arity + 1; ++count)
      all.push_back({"threshold", Threshold{count}});
    if (const std::size_t rows = all_words(alphabet, arity).size(); rows <= 4) {
      for (const Word& values : all_words(alphabet, rows))
        all.push_back({"f", Table{arity, values}});
    }
  }
  std::erase_if(all, [&](const Function& f) {
    return detail::defect_of(f, alphabet) || detail::fixed_arity(f).value_or(arity) != arity;
  });
  return all;
}

// Every list of `length` nodes from 1 to `last`.
std::vector<Word> every_node_list(Node last, std::size_t length) {
  std::vector<Word> lists = all_words(last, length);
  for (Word& list : lists) {
    for (Node& node : list) ++node;
  }
  return lists;
}

// Each method returns true as soon as the search is over.
class Search {
 public:
  Search(const GraphClaim& claim, const std::string& site, std::uint64_t budget)
      : claim_(claim), options_(claim.options), site_(site), budget_(budget) {}

  bool is_spent() const { return budget_ == 0; }
  const Computation& last_tried() const { return last_tried_; }

  bool try_size(std::size_t size) {
    for (std::size_t symbols = options_.alphabet.least; symbols <= options_.alphabet.most;
         ++symbols) {
      for (std::size_t n = options_.inputs.least; n <= options_.inputs.most && symbols + n <= size;
           ++n) {
        if (complete({.alphabet = symbols, .inputs = n}, size - symbols - n)) return true;
      }
    }
    return false;
  }

 private:
  // Spends exactly `room` on more gates and then on outputs.
  bool complete(const Graph& graph, std::size_t room) {
    if (options_.outputs.contains(room) && options_.nodes.contains(graph.size()) &&
        try_outputs(graph, room))
      return true;
    for (std::size_t arity = 0;
         arity <= options_.max_arity && 1 + arity + options_.outputs.least <= room; ++arity) {
      for (const Function& function : every_function(options_, arity, graph.alphabet)) {
        for (const Word& arguments : every_node_list(graph.size(), arity)) {
          Graph longer = graph;
          longer.add_gate(function, arguments);
          if (complete(longer, room - 1 - arity)) return true;
        }
      }
    }
    return false;
  }

  bool try_outputs(Graph graph, std::size_t count) {
    for (const Word& outputs : every_node_list(graph.size(), count)) {
      graph.outputs = outputs;
      if (!gen::detail::is_deep_enough(options_, graph)) continue;
      for (const Word& input : all_words(claim_.has_input ? graph.alphabet : 1, graph.inputs)) {
        last_tried_ = {graph, input};
        if (try_values({claim_.value_of(last_tried_)})) return true;
      }
    }
    return false;
  }

  Values choices_after(const Values& earlier) const {
    const detail::Field& field = claim_.claim->space.fields[earlier.size()];
    if (field.list) {
      Values lowest = field.list(earlier);
      lowest.resize(std::min<std::size_t>(lowest.size(), 3));
      return lowest;
    }
    const std::any drawn = field.draw(earlier, rc::Random(), 100).value();
    if (drawn.type() != typeid(Distortion)) return {drawn};
    return {Distortion{}, Distortion{{{2, 3}, 100}, {{1, 3}, -100}, 100, 100, 100}};
  }

  bool try_values(const Values& values) {
    if (values.size() == claim_.claim->space.fields.size()) {
      const auto failure = detail::run_case(*claim_.claim, values).failure;
      return (failure && failure->site == site_) || --budget_ == 0;
    }
    for (const std::any& choice : choices_after(values)) {
      Values longer = values;
      longer.push_back(choice);
      if (try_values(longer)) return true;
    }
    return false;
  }

  const GraphClaim& claim_;
  const gen::GraphOptions& options_;
  const std::string& site_;
  std::uint64_t budget_;
  Computation last_tried_;
};

}  // namespace

std::optional<Computation> smallest_failing(const GraphClaim& claim, const std::string& site,
                                            const Computation& known, std::uint64_t budget) {
  Search search(claim, site, budget);
  for (std::size_t size = 1; size < gen::detail::size_of(known.graph); ++size) {
    if (search.try_size(size))
      return search.is_spent() ? std::nullopt : std::optional(search.last_tried());
  }
  return known;
}

}  // namespace lemmacheck::shrinking
