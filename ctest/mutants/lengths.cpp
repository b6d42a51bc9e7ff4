// Changed weights through the proofs for every length and step. No list has all their inputs, so a
// mutant that is proved gets the long search of a proof that failed.

#include <iostream>
#include <map>

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ctest/mutants/instances.hpp"
#include "harness/detail/run_case.hpp"
#include "harness/detail/search.hpp"
#include "harness/expect.hpp"
#include "lib/transformer/fields.hpp"
#include "properties/under_test.hpp"

namespace lemmacheck::mutants {
namespace {

using Change = std::function<void(Transformer&)>;

struct Mutant {
  std::string name;
  Change change;
  /// For a change that starts late, the same from an early position, where a search can see it.
  Change early = change;
};

// A place is named by its tensor and not by its rank, since a weight with an unknown may be 0.
Change of_entry(std::size_t tensor, std::size_t row, std::size_t column, int factor, int shift) {
  return [=](Transformer& model) {
    std::size_t count = 0;
    for_each_tensor(model, [&]<class Tensor>(const TensorPlace&, Tensor& weights) {
      if (count++ != tensor) return;
      if constexpr (std::is_same_v<Tensor, Matrix>) {
        weights.add(row, column, (factor - 1) * weights.at(row, column) + shift);
      } else {
        weights[row] = factor * weights[row] + shift;
      }
    });
  };
}

std::vector<Mutant> with_one_weight_changed(const Transformer& model) {
  std::vector<Mutant> mutants;
  std::size_t tensor = 0;
  const auto add = [&](const TensorPlace& place, std::size_t row, std::size_t column) {
    for (const auto& [factor, shift] : {std::pair{0, 0}, {-1, 0}, {1, 1}, {1, -1}}) {
      mutants.push_back({fmt::format("layer {} {}[{}, {}] to {}·w + {}", place.layer, place.name,
                                     row + 1, column + 1, factor, shift),
                         of_entry(tensor, row, column, factor, shift)});
    }
  };
  for_each_tensor(model, [&]<class Tensor>(const TensorPlace& place, const Tensor& weights) {
    if constexpr (std::is_same_v<Tensor, Matrix>) {
      for (std::size_t row = 0; row < weights.rows(); ++row) {
        for (const Term& term : detail::Sparse(weights).row(row)) add(place, row, term.index);
      }
    } else {
      for (std::size_t row = 0; row < weights.size(); ++row) {
        if (!detail::is_literally(weights[row], 0)) add(place, row, 0);
      }
    }
    ++tensor;
  });
  return mutants;
}

// Coordinate c of the embedding gains 1 past a position, or at the odd lengths past one.
Change from(int start, bool is_by_length, Coordinate c) {
  return [=](Transformer& model) {
    model.positions.push_back({Block{c, 1}, [=](const Real& i, const Real& n) {
                                 return Real(is_by_length ? n > start && 2 * floor(n / 2) != n
                                                          : i > start);
                               }});
  };
}

std::vector<Mutant> wrong_only_late(const Transformer& model) {
  std::vector<Mutant> mutants;
  for (Coordinate c = 0; c < model.width(); ++c) {
    mutants.push_back({fmt::format("coordinate {} past position 1,000", c + 1),
                       from(1000, false, c), from(3, false, c)});
    mutants.push_back({fmt::format("coordinate {} at odd lengths past 200", c + 1),
                       from(200, true, c), from(3, true, c)});
  }
  for (const Rule rule : {Rule::average_hard, Rule::leftmost_hard, Rule::rightmost_hard}) {
    mutants.push_back({"another rule for ties", [=](Transformer& changed) {
                         for (Head& head : changed.layers.front().heads) head.rule = rule;
                       }});
  }
  return mutants;
}

// A network alone stands as the one layer of a model with no symbols.
void plant(const Change& change) {
  tamper<Transformer> = change;
  tamper<FeedForward> = [=](FeedForward& network) {
    Transformer model{.layers = {{{}, network}}};
    model.layout.add("x", network.outputs());
    change(model);
    network = model.layers.front().feed_forward;
  };
}

enum class Ending { proved, refuted, error, timed_out };

Ending ending_of(const detail::RegisteredClaim& claim, const detail::Values& values,
                 const Change& change) {
  plant(change);
  const detail::Outcome outcome = detail::run_case(claim, values);
  if (!outcome.failure) return outcome.discarded_by ? Ending::error : Ending::proved;
  return outcome.failure->kind == detail::FailureKind::assertion ? Ending::refuted : Ending::error;
}

// Z3 may not come back from a product, so each mutant gets a process and some seconds.
Ending ending_in_time(const detail::RegisteredClaim& claim, const detail::Values& values,
                      const Change& change, unsigned seconds) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(seconds);
    _exit(static_cast<int>(ending_of(claim, values, change)));
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? static_cast<Ending>(WEXITSTATUS(status)) : Ending::timed_out;
}

bool study_claim(const std::string& id, std::uint64_t case_number, std::size_t most_mutants) {
  const detail::RegisteredClaim& claim = *detail::find_claim(id);
  detail::Values values;
  detail::enumerate(claim, [&](std::uint64_t number, const detail::Values& each) {
    values = each;
    return number < case_number;
  });
  detail::RegisteredClaim never_proved = claim;
  never_proved.body = [&](detail::Earlier each) {
    claim.body(each);
    expect_true({"only on concrete inputs"}, !detail::ProofRun::current()->is_symbolic());
  };

  std::vector<Mutant> mutants;
  const auto list_mutants = [&](Transformer& model) {
    if (!detail::ProofRun::current()->is_symbolic()) return;
    mutants = with_one_weight_changed(model);
    // A model with a positional table ends before any late position.
    if (model.symbols() > 0 && model.positional.positions() == 0)
      std::ranges::copy(wrong_only_late(model), std::back_inserter(mutants));
  };
  if (ending_of(claim, values, list_mutants) != Ending::proved)
    throw std::runtime_error(id + " is not proved");

  std::map<Ending, std::size_t> endings;
  std::size_t wrong = 0;
  const std::size_t count = std::min(mutants.size(), most_mutants);
  for (std::size_t k = 0; k < count; ++k) {
    const Mutant& mutant = mutants[k * mutants.size() / count];
    const Ending ending = ending_in_time(claim, values, mutant.change, 10);
    ++endings[ending];
    if (ending != Ending::proved ||
        ending_of(never_proved, values, mutant.early) != Ending::refuted)
      continue;
    ++wrong;
    std::cout << fmt::format("  PROVED BUT WRONG in {}: {}\n", id, mutant.name);
  }
  std::cout << fmt::format("{:<27} {:>7} {:>7} {:>10} {:>9} {:>6} {:>5}\n", id, count,
                           endings[Ending::refuted], endings[Ending::error],
                           endings[Ending::timed_out], endings[Ending::proved], wrong)
            << std::flush;
  return wrong == 0 && endings[Ending::refuted] > 0;
}

// Each claim comes with the number of one of its listed cases.
bool study_claims(const std::vector<std::pair<std::string, std::uint64_t>>& claims,
                  std::size_t most_mutants) {
  std::cout << "claim                       mutants refuted not proved timed out proved wrong\n";
  bool all_well = true;
  for (const auto& [id, case_number] : claims)
    all_well = study_claim(id, case_number, most_mutants) && all_well;
  return all_well;
}

}  // namespace

// The cases have a width of 2, a causal mask, and 2 symbols with the arities (2, 1).
bool study_every_length() {
  return study_claims({{"selector.every_width", 2},
                       {"retrieval.every_length", 2},
                       {"cot.every_graph", 6},
                       {"gather.every_length", 1},
                       {"reach.threshold_every_size", 2},
                       {"parity.every_length", 1},
                       {"first.every_length", 1},
                       {"classic.dyck_1", 1},
                       {"classic.last_occurrence", 1},
                       {"classic.look_up", 1},
                       {"classic.soft_look_up", 1}},
                      SIZE_MAX);
}

// These models are larger, so each gets 50 mutants that are spread evenly over its weights.
bool study_every_step() {
  return study_claims({{"cot.whole_theorem", 2},
                       {"looped.whole_theorem", 1},
                       {"coconut.whole_theorem", 1},
                       {"classic.automaton", 1},
                       {"classic.looped_product", 1},
                       {"classic.copy", 1}},
                      50);
}

}  // namespace lemmacheck::mutants
