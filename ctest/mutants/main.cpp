// Changes one weight at a time, and runs the suite's own claims on every input of the instance.
// It fails if a mutant passes them although its vectors differ, or if a weight is never needed.

#include <iostream>
#include <map>
#include <set>

#include <fmt/format.h>

#include "ctest/mutants/instances.hpp"
#include "harness/detail/outcome.hpp"
#include "harness/detail/rapidcheck_bridge.hpp"
#include "harness/detail/run_case.hpp"
#include "properties/under_test.hpp"

namespace lemmacheck::mutants {
namespace {

struct Mutation {
  std::size_t index;  // among the nonzero weights
  Rational value;
};

struct Run {
  bool passed = false;
  Weights weights;  // those that the claim tested
};

template <class... W>
void set_tamper(const std::function<void(Weights&)>& change, std::variant<W...>* /*types*/) {
  ((tamper<W> =
        [change](W& weights) {
          Weights any = std::move(weights);
          change(any);
          weights = std::get<W>(std::move(any));
        }),
   ...);
}

Run run_claim(const std::string& id, const Input& input, const std::optional<Mutation>& mutation) {
  const detail::RegisteredClaim* claim = detail::find_claim(id);
  if (claim == nullptr) throw std::runtime_error("there is no claim " + id);
  std::optional<Weights> tested;
  set_tamper(
      [&](Weights& weights) {
        if (mutation) nonzero_weights(weights).at(mutation->index).set(mutation->value);
        tested = weights;
      },
      static_cast<Weights*>(nullptr));
  const detail::Outcome outcome = detail::run_case(*claim, input.values);
  // Only an assertion is a catch.
  if (!tested || outcome.discarded_by ||
      (outcome.failure && outcome.failure->kind != detail::FailureKind::assertion)) {
    throw std::runtime_error(
        fmt::format("{} did not check the weights: {}", id,
                    outcome.failure ? outcome.failure->message
                                    : outcome.discarded_by.value_or("none is marked under_test")));
  }
  return {!outcome.failure, std::move(*tested)};
}

enum class Fate { caught, same_vectors, survived };

class Study {
 public:
  explicit Study(const Construction& construction) : construction_(construction) {}

  void mutate(const Instance& instance) {
    std::vector<std::vector<Vector>> usual;
    Run original;
    for (const Input& input : instance.inputs) {
      for (const std::string& id : construction_.claims) {
        original = run_claim(id, input, {});
        if (!original.passed) throw std::runtime_error(id + " fails without a mutation");
      }
      usual.push_back(input.vectors(original.weights));
    }
    const std::vector<Weight> weights = nonzero_weights(original.weights);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const auto& [place, role, value, set] = weights[i];
      if (!place.starts_with(construction_.part)) continue;
      ++weights_;
      for (const Rational& changed : std::set<Rational>{0, -value, value - 1, value + 1}) {
        const Fate fate = fate_of({i, changed}, instance, usual);
        ++fates_[fate];
        if (changed == 0) is_needed_[role] |= fate != Fate::same_vectors;
        if (fate == Fate::survived) {
          faults_ += fmt::format("  SURVIVED in {}: {} from {} to {} ({})\n", instance.name, place,
                                 value.to_string(), changed.to_string(), role);
        }
      }
    }
  }

  /// Prints a row, and returns whether all is well.
  bool report() {
    std::size_t idle = 0;
    for (const auto& [role, is_needed] : is_needed_) {
      if (is_needed) continue;
      ++idle;
      faults_ += fmt::format("  IDLE in every instance: {}\n", role);
    }
    std::cout << fmt::format(
                     "{:<21} {:>9} {:>7} {:>7} {:>7} {:>12} {:>8} {:>4}\n", construction_.name,
                     construction_.instances.size(), weights_,
                     fates_[Fate::caught] + fates_[Fate::same_vectors] + fates_[Fate::survived],
                     fates_[Fate::caught], fates_[Fate::same_vectors], fates_[Fate::survived], idle)
              << faults_ << std::flush;
    return faults_.empty() && weights_ > 0;
  }

 private:
  Fate fate_of(const Mutation& mutation, const Instance& instance,
               const std::vector<std::vector<Vector>>& usual) const {
    bool is_same = true;
    for (std::size_t i = 0; i < instance.inputs.size(); ++i) {
      Run run;
      for (const std::string& id : construction_.claims) {
        run = run_claim(id, instance.inputs[i], mutation);
        if (!run.passed) return Fate::caught;
      }
      is_same = is_same && instance.inputs[i].vectors(run.weights) == usual[i];
    }
    return is_same ? Fate::same_vectors : Fate::survived;
  }

  const Construction& construction_;
  std::size_t weights_ = 0;
  std::map<Fate, std::size_t> fates_;
  std::map<std::string, bool> is_needed_;
  std::string faults_;
};

bool study_all() {
  std::cout
      << "construction          instances weights mutants  caught same vectors survived idle\n";
  bool all_well = true;
  for (const auto& group : {gadgets(), compilers()}) {
    for (const Construction& construction : group) {
      Study study(construction);
      for (const Instance& instance : construction.instances) study.mutate(instance);
      all_well = study.report() && all_well;
    }
  }
  return study_prover() && all_well;
}

}  // namespace
}  // namespace lemmacheck::mutants

int main(int argc, char** argv) {
  using namespace lemmacheck::mutants;
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.empty()) return study_all() ? 0 : 1;
    if (arguments == std::vector<std::string>{"every-length"}) return study_every_length() ? 0 : 1;
    if (arguments == std::vector<std::string>{"every-step"}) return study_every_step() ? 0 : 1;
    throw std::invalid_argument("usage: mutants [every-length | every-step]");
  } catch (const std::exception& error) {
    std::cerr << "mutants: " << error.what() << '\n';
    return 2;
  }
}
