#include "prove/search/whole_numbers.hpp"

#include <algorithm>

namespace lemmacheck::detail {
namespace {

constexpr std::size_t most_unknowns = 3;
constexpr std::size_t most_operations = 50'000'000;

// Whether it is computed from whole unknowns by operations on fractions alone.
bool is_arithmetic(const Formula& statement) {
  return std::ranges::all_of(parts_of({statement}), [](const Real& part) {
    const Step step = step_of(part);
    if (step == Step::unknown) return is_surely_whole(part);
    return step == Step::fraction || step == Step::choice ||
           (Step::add <= step && step <= Step::floor) || is_statement(step);
  });
}

// A formula as a list of operations, which runs many times faster than a substitution.
class Tape {
 public:
  explicit Tape(const Formula& statement) : values_(parts_of({statement})) {
    std::map<Real, std::size_t, ByFormula> slots;
    for (std::size_t k = 0; k < values_.size(); ++k) {
      const Real& part = values_[k];
      slots[part] = k;
      if (step_of(part) == Step::unknown) unknown_slots_.push_back(k);
      if (operands_of(part).empty()) continue;
      Instruction& added = instructions_.emplace_back(Instruction{step_of(part), k});
      for (std::size_t a = 0; const Real& operand : operands_of(part))
        added.operands.at(a++) = slots.at(operand);
    }
    for (const std::size_t slot : unknown_slots_) unknowns.push_back(values_[slot]);
    std::ranges::replace_if(
        values_, [](const Real& x) { return !is_concrete(x); }, 0);
  }

  std::size_t size() const { return instructions_.size(); }

  bool is_true_at(const Word& point) {
    for (std::size_t k = 0; k < point.size(); ++k) values_[unknown_slots_[k]] = point[k];
    for (const auto& [step, result, operands] : instructions_) {
      const Real& x = values_[operands[0]];
      const Real& y = values_[operands[1]];
      if (step == Step::divide && is_literally(y, 0)) return false;
      if (step == Step::choice || step == Step::both) {
        values_[result] = !is_literally(x, 0) ? y : step == Step::both ? x : values_[operands[2]];
      } else {
        values_[result] = operator_of(step).value(step, x, y);
      }
    }
    return !is_literally(values_.back(), 0);
  }

  RealVector unknowns;

 private:
  struct Instruction {
    Step step;
    std::size_t result;
    std::array<std::size_t, 3> operands{};
  };
  RealVector values_;
  std::vector<std::size_t> unknown_slots_;
  std::vector<Instruction> instructions_;
};

// The next point whose coordinate `fixed` stays, and whose others are at most that one.
bool advance(Word& point, std::size_t fixed) {
  for (std::size_t k = 0; k < point.size(); ++k) {
    if (k == fixed) continue;
    if (++point[k] <= point[fixed]) return true;
    point[k] = 0;
  }
  return false;
}

}  // namespace

std::optional<smt::Result> small_whole_solution(const Context& context, const Formula& failure) {
  if (is_concrete(failure) || !is_arithmetic(failure)) return {};
  Formula wanted = failure;
  const std::size_t unknowns = Tape(failure).unknowns.size();
  if (unknowns > most_unknowns) return {};
  for (const Formula& hypothesis : context.hypotheses()) {
    for (const Formula& part : conjuncts_of(hypothesis)) {
      if (is_arithmetic(part) && Tape(wanted && part).unknowns.size() == unknowns)
        wanted = wanted && part;
    }
  }
  Tape tape(wanted);

  for (std::size_t largest = 0, operations = 0; operations < most_operations; ++largest) {
    allow_interruption();
    for (std::size_t fixed = 0; fixed < tape.unknowns.size(); ++fixed) {
      Word point(tape.unknowns.size());
      point[fixed] = largest;
      for (bool goes_on = true; goes_on; goes_on = advance(point, fixed)) {
        if (tape.is_true_at(point)) return smt::Result{.unknowns = tape.unknowns, .values = point};
        operations += tape.size();
      }
    }
  }
  return {};
}

}  // namespace lemmacheck::detail
