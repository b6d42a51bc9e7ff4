// SAT sweeping. A solver alone cannot tell that two multipliers agree. So from the inputs up, gates
// that agree on random inputs are put to it in pairs, and merged where it proves them equal.

#include "prove/circuit/and_graph.hpp"

#include <bit>
#include <random>

#include "prove/smt/z3.hpp"

namespace lemmacheck::detail {

Literal AndGraph::both(Literal p, Literal q) {
  if (p > q) std::swap(p, q);
  if (p == 0 || p == (q ^ 1U)) return 0;
  if (p == truth || p == q) return q;
  const auto [entry, is_new] =
      known_.try_emplace(std::uint64_t{p} << 32U | q, static_cast<Literal>(2 * variables()));
  if (is_new) operands_.push_back({p, q});
  if (known_.size() > std::size_t{1} << 22U)
    throw PastSizeLimit("in binary, the circuits pass their limit of 2^22 gates");
  return entry->second;
}

Literal AndGraph::choice(Literal condition, Literal then, Literal otherwise) {
  if (then == otherwise) return then;
  if (then == truth) return both(condition ^ 1U, otherwise ^ 1U) ^ 1U;
  if (otherwise == truth) return both(condition, then ^ 1U) ^ 1U;
  const Literal first = both(condition, then);
  return both(first ^ 1U, both(condition ^ 1U, otherwise) ^ 1U) ^ 1U;
}

namespace {

class Sweep {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a fixed seed makes a proof repeatable
  Sweep(const AndGraph& gates, Literal goal, Watch& watch)
      : gates_(gates),
        goal_(goal),
        watch_(watch),
        merged_(gates.inputs()),
        variables_(gates.variables()) {
    variables_[goal / 2].is_needed = true;
    for (std::size_t v = variables_.size(); v-- > gates.inputs() + 1;) {
      for (const Literal p : gates.operands(v))
        variables_[p / 2].is_needed |= variables_[v].is_needed;
    }
  }

  std::optional<std::vector<bool>> run() {
    for (int round = 0; round < 64 && !found_; ++round)
      simulate([&](std::size_t) { return random_(); });
    if (found_) return found_;
    if (!without_z3().empty())
      throw GivenUp("the weights compute another circuit than the graph, and " + without_z3());
    sat_.emplace().add_clause({AndGraph::truth});
    for (std::size_t v = 0; v < variables_.size() && !found_; ++v) {
      watch_.reach("comparing the circuits", v, variables_.size());
      if (v <= gates_.inputs() || variables_[v].is_needed) merge(v);
    }
    while (!found_) {
      watch_.reach("comparing the outputs", 0, 0);
      const std::optional<bool> answer = sat_->solve({image(goal_)}, 20'000, watch_.time_left());
      if (answer == false) return {};
      if (answer) learn_from_solution();
    }
    return found_;
  }

 private:
  struct Variable {
    std::uint64_t values = 0;     // on the last 64 inputs
    std::uint64_t signature = 0;  // a hash of its values so far, which its negation shares
    Literal phase = 0;            // its first value
    Literal image = 0;            // in merged_
    bool is_needed = false;
  };

  Literal image(Literal p) const { return variables_[p / 2].image ^ (p & 1U); }
  std::uint64_t values(Literal p) const {
    return variables_[p / 2].values ^ (0 - std::uint64_t{p & 1U});
  }

  // Runs 64 inputs at once.
  void simulate(const std::function<std::uint64_t(std::size_t)>& input) {
    watch_.tick();
    for (std::size_t v = 1; v < variables_.size(); ++v) {
      Variable& x = variables_[v];
      x.values = v <= gates_.inputs()
                     ? input(v - 1)
                     : values(gates_.operands(v)[0]) & values(gates_.operands(v)[1]);
      if (is_first_round_) x.phase = x.values & 1U;
      x.signature = std::rotl(x.signature, 29) * 0x9E37'79B9'7F4A'7C15 +
                    values(static_cast<Literal>(2 * v) ^ x.phase);
    }
    is_first_round_ = false;
    if (values(goal_) == 0) return;
    found_.emplace();
    for (std::size_t i = 0; i < gates_.inputs(); ++i)
      found_->push_back((values(AndGraph::input(i)) >> std::countr_zero(values(goal_)) & 1U) == 1);
  }

  // Simulates the input that the solver found, and 63 that are near it.
  void learn_from_solution() {
    std::vector<std::uint64_t> inputs;
    for (std::size_t i = 0; i < gates_.inputs(); ++i)
      inputs.push_back(sat_->is_true(AndGraph::input(i)) ? UINT64_MAX : 0);
    for (unsigned bit = 1; bit < 64; ++bit)
      inputs[random_() % inputs.size()] ^= std::uint64_t{1} << bit;
    simulate([&](std::size_t i) { return inputs[i]; });
    first_with_.clear();
    for (const std::size_t v : kept_) first_with_.try_emplace(variables_[v].signature, v);
  }

  bool is_proved_equal(Literal p, Literal q) {
    for (const Literal flip : {0U, 1U}) {
      const std::optional<bool> differs =
          sat_->solve({p ^ flip, q ^ flip ^ 1U}, 1000, watch_.time_left());
      if (differs == true) learn_from_solution();
      if (differs != false) return false;
      sat_->add_clause({p ^ flip ^ 1U, q ^ flip});
    }
    return true;
  }

  void merge(std::size_t v) {
    Variable& x = variables_[v];
    x.image = static_cast<Literal>(2 * v);
    if (v > gates_.inputs()) {
      const Literal p = image(gates_.operands(v)[0]);
      const Literal q = image(gates_.operands(v)[1]);
      const std::size_t before = merged_.variables();
      x.image = merged_.both(p, q);
      if (merged_.variables() == before) {
        if (const auto same = replaced_.find(x.image); same != replaced_.end())
          x.image = same->second;
        return;
      }
      sat_->add_clause({x.image ^ 1U, p});
      sat_->add_clause({x.image ^ 1U, q});
      sat_->add_clause({x.image, p ^ 1U, q ^ 1U});
    }
    for (std::size_t tried = v;
         !found_ && first_with_.contains(x.signature) && first_with_[x.signature] != tried;) {
      tried = first_with_[x.signature];
      const Literal twin = variables_[tried].image ^ variables_[tried].phase ^ x.phase;
      if (is_proved_equal(x.image, twin)) {
        replaced_[x.image] = twin;
        x.image = twin;
        return;
      }
    }
    kept_.push_back(v);
    first_with_.try_emplace(x.signature, v);
  }

  const AndGraph& gates_;
  Literal goal_;
  Watch& watch_;
  AndGraph merged_;  // its variables are the solver's
  std::vector<Variable> variables_;
  std::vector<std::size_t> kept_;                              // those that were not merged
  std::unordered_map<std::uint64_t, std::size_t> first_with_;  // by signature
  std::unordered_map<Literal, Literal> replaced_;
  std::mt19937_64 random_;
  bool is_first_round_ = true;
  std::optional<Sat> sat_;
  std::optional<std::vector<bool>> found_;
};

}  // namespace

std::optional<std::vector<bool>> satisfy(const AndGraph& gates, Literal goal, Watch& watch) {
  return goal == 0 ? std::nullopt : Sweep(gates, goal, watch).run();
}

}  // namespace lemmacheck::detail
