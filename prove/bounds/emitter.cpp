#include "prove/bounds/emitter.hpp"

namespace lemmacheck::detail::bounds {

void Linear::add(Range factor, const Linear& x) {
  constant = constant + factor * x.constant;
  for (const auto& [instruction, coefficient] : x.terms)
    terms.emplace_back(instruction, factor * coefficient);
}

Index Emitter::emit(Instruction instruction) {
  instruction.source = source;
  instructions_.push_back(std::move(instruction));
  return static_cast<Index>(instructions_.size() - 1);
}

Index Emitter::emit(const Linear& x) {
  if (x.is_a_multiple() && x.terms.front().second == Range{1}) return x.terms.front().first;
  Instruction sum{.operation = Operation::sum, .constant = x.constant};
  for (const auto& [instruction, coefficient] : x.terms) {
    sum.operands.push_back(instruction);
    sum.numbers.push_back(coefficient);
  }
  return emit(std::move(sum));
}

Index Emitter::function(Function f, Index x) {
  const Instruction& operand = instructions_[x];
  if (f == Function::reciprocal && operand.operation == Operation::function &&
      operand.function == Function::sqrt)
    return function(Function::reciprocal_sqrt, operand.operands.front());
  return emit({.operation = Operation::function, .operands = {x}, .function = f});
}

bool Emitter::is_a_scale(Index x) const {
  const Instruction& scale = instructions_[x];
  return scale.operation == Operation::function &&
         (scale.function == Function::reciprocal || scale.function == Function::reciprocal_sqrt);
}

// A weight or a scale becomes the second operand.
Index Emitter::product(Index x, Index y) {
  const auto rank = [&](Index z) {
    return instructions_[z].operation == Operation::weight ? 2 : static_cast<int>(is_a_scale(z));
  };
  if (rank(x) > rank(y)) std::swap(x, y);
  return emit(
      {.operation = Operation::product, .operands = {x, y}, .limit = limit_of_a_normalised(x, y)});
}

// By the Cauchy–Schwarz inequality, |Σ a_i·x_i| / √(Σ s_i·x_i² + ε) ≤ √(Σ a_i²/s_i), if s_i > 0 and
// ε ≥ 0.
Range Emitter::limit_of_a_normalised(Index x, Index scale) const {
  if (!is_a_scale(scale) || instructions_[scale].function != Function::reciprocal_sqrt)
    return all_reals;
  const Instruction& squares = instructions_[instructions_[scale].operands.front()];
  if (squares.operation != Operation::sum || squares.constant.low < 0) return all_reals;
  std::map<Index, Range> factors;
  for (std::size_t i = 0; i < squares.operands.size(); ++i) {
    const Instruction& term = instructions_[squares.operands[i]];
    if (term.operation != Operation::product || term.operands[0] != term.operands[1] ||
        squares.numbers[i].low <= 0)
      return all_reals;
    factors.emplace(term.operands[0], squares.numbers[i]);
  }
  const auto root = [](Range total) { return within(image(Function::sqrt, total).high); };
  if (factors.contains(x)) return root(reciprocal(factors.at(x)));

  const Instruction& sum = instructions_[x];
  if (sum.operation != Operation::sum || sum.constant != Range{0}) return all_reals;
  Range total;
  for (std::size_t i = 0; i < sum.operands.size(); ++i) {
    const auto factor = factors.extract(sum.operands[i]);
    if (factor.empty()) return all_reals;
    total = total + square(sum.numbers[i]) * reciprocal(factor.mapped());
  }
  return root(total);
}

Index Emitter::mean(Index softmax, const std::map<Index, Linear>& values) {
  std::vector<Index> operands(instructions_[softmax].operands.size() + 1, emit(Linear()));
  operands.front() = softmax;
  for (const auto& [position, value] : values) operands[position + 1] = emit(grouped(value));
  return emit({.operation = Operation::mean, .operands = std::move(operands)});
}

Linear Emitter::grouped(Linear x) {
  if (x.terms.size() < 2) return x;
  std::map<Index, Range> coefficients;
  for (const auto& [instruction, coefficient] : x.terms)
    coefficients[instruction] = coefficients[instruction] + coefficient;
  x.terms.clear();

  struct Group {
    std::vector<std::pair<Index, Range>> terms;
    std::map<Index, Linear> factors;  // for each position of a softmax, or at 0 for a scale
  };
  std::map<Index, Group> groups;  // for each softmax and each scale
  for (const auto& [index, coefficient] : coefficients) {
    if (coefficient == Range{0}) continue;
    const Instruction& term = instructions_[index];
    const bool is_a_product = term.operation == Operation::product;
    const Index last = is_a_product ? term.operands[1] : index;
    const bool is_a_weight = instructions_[last].operation == Operation::weight;
    if (!is_a_weight && !(is_a_product && is_a_scale(last))) {
      x.terms.emplace_back(index, coefficient);
      continue;
    }
    Group& group = groups[is_a_weight ? instructions_[last].operands.front() : last];
    group.terms.emplace_back(index, coefficient);
    group.factors[is_a_weight ? instructions_[last].index : 0].add(
        coefficient, is_a_product ? Linear::of(term.operands[0]) : Linear{{1}});
  }

  for (const auto& [shared, group] : groups) {
    if (group.terms.size() == 1) {
      x.terms.push_back(group.terms.front());
    } else if (is_a_scale(shared)) {
      x.terms.emplace_back(product(emit(grouped(group.factors.at(0))), shared), Range{1});
    } else {
      x.terms.emplace_back(mean(shared, group.factors), Range{1});
    }
  }
  return x;
}

Program Emitter::finished(const std::vector<Index>& results) && {
  std::vector<bool> is_needed(instructions_.size());
  for (const Index result : results) is_needed[result] = true;
  for (std::size_t k = instructions_.size(); k-- > 0;) {
    if (!is_needed[k]) continue;
    for (const Index operand : instructions_[k].operands) is_needed[operand] = true;
  }

  Program program;
  std::vector<Index> new_index(instructions_.size(), no_index);
  for (std::size_t k = 0; k < instructions_.size(); ++k) {
    if (!is_needed[k]) continue;
    new_index[k] = static_cast<Index>(program.instructions.size());
    program.consumers.emplace_back();
    for (Index& operand : instructions_[k].operands) {
      operand = new_index[operand];
      program.consumers[operand].push_back(new_index[k]);
    }
    program.instructions.push_back(std::move(instructions_[k]));
  }
  for (const Index result : results) program.results.push_back(new_index[result]);
  return program;
}

}  // namespace lemmacheck::detail::bounds
