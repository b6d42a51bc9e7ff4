#include "prove/bounds/evaluation.hpp"

#include <map>

namespace lemmacheck::detail::bounds {
namespace {

constexpr Range undecided{0, 1};
constexpr std::uint64_t work_of_a_ratio = 100;

Range truth_of_at_most_zero(Range x) {
  if (x.high <= 0) return {1};
  return x.low > 0 ? Range{0} : undecided;
}

Range truth_of_is_zero(Range x) {
  if (!x.contains(0)) return {0};
  return x.is_a_point() ? Range{1} : undecided;
}

}  // namespace

Evaluation::Evaluation(const Program& program, Box box,
                       std::shared_ptr<const Inheritance> inherited)
    : program_(program), box_(std::move(box)), inherited_(std::move(inherited)) {
  if (inherited_) bounds_ = inherited_->bounds_;
  bounds_.resize(program.instructions.size());
}

Range Evaluation::range(Index instruction) {
  if (bounds_[instruction] == nullptr) compute(instruction);
  const Value& x = bounds_[instruction]->value;
  if (x.kind != Value::affine) return range_in(box_, x);
  const auto [entry, is_new] = ranges_.try_emplace(instruction);
  if (is_new) entry->second = range_of_form(x);
  return entry->second;
}

// The noise symbols of the means of one softmax add up to a single ratio, whose range is known.
Range Evaluation::range_of_form(const Value& x) {
  std::map<Index, TableRanges> numerators;
  const auto is_a_ratio = [&](const Noise& noise) {
    const Mean* mean = bounds_[noise.symbol]->mean.get();
    return mean != nullptr && mean->noise_times_total;
  };
  if (std::ranges::count_if(x.noise, is_a_ratio) < 2) return range_in(box_, x);

  Value rest = x;
  rest.range = all_reals;
  std::erase_if(rest.noise, is_a_ratio);
  Range range = range_in(box_, rest);
  for (const Noise& noise : x.noise) {
    if (!is_a_ratio(noise)) continue;
    numerators[program_.instructions[noise.symbol].operands.front()].add(
        {noise.coefficient}, *bounds_[noise.symbol]->mean->noise_times_total);
  }
  for (const auto& [softmax, numerator] : numerators)
    range = range + range_of_ratio(box_, numerator, *bounds_[softmax]->softmax);
  work_ += work_of_a_ratio * numerators.size();
  return intersection(range, x.range);
}

// A conjunction whose first part only needs a split of one variable is left undecided.
bool Evaluation::needs_second_operand(const Instruction& instruction) {
  const Index first = instruction.operands.front();
  const Range truth = range(first);
  return truth != Range{0} && (truth.is_a_point() || bounds_[first]->value.kind != Value::table);
}

void Evaluation::compute(Index instruction) {
  const auto is_done = [&](Index k) { return bounds_[k] != nullptr; };
  const auto for_operands = [&](Index k, const auto& wait_for) {
    const Instruction& own = program_.instructions[k];
    const std::vector<Index>& all = own.operands;
    if (own.operation != Operation::both && own.operation != Operation::choice) {
      for (const Index each : all) wait_for(each);
    } else if (!is_done(all[0])) {
      wait_for(all[0]);
    } else if (own.operation == Operation::both) {
      if (needs_second_operand(own)) wait_for(all[1]);
    } else {
      if (range(all[0]) != Range{0}) wait_for(all[1]);
      if (range(all[0]) != Range{1}) wait_for(all[2]);
    }
  };
  walk(instruction, is_done, for_operands, [&](Index k) {
    const Instruction& own = program_.instructions[k];
    auto bound = std::make_shared<Bound>(bound_of(own));
    bound->value.range = intersection(bound->value.range, own.limit);
    name_the_error(bound->value, k);
    work_ += (own.operands.size() + 1) * (bound->value.kind == Value::affine ? 2 : 1);
    bounds_[k] = bound.get();
    own_.emplace_back(k, std::move(bound));
  });
}

Operand Evaluation::operand(Index instruction) {
  return {&bounds_[instruction]->value, range(instruction)};
}

// Narrowing a range takes time, so it is done only where it matters.
Operand Evaluation::operand_if(bool matters, Index instruction) {
  const Value& x = bounds_[instruction]->value;
  return matters || x.kind != Value::affine ? operand(instruction) : as_operand(x);
}

Softmax Evaluation::softmax_of(const Instruction& instruction) {
  double highest = -infinity;
  for (const Index k : instruction.operands)
    highest = std::max(highest, bounds_[k]->value.range.low);
  std::vector<Operand> scores;
  scores.reserve(instruction.operands.size());
  for (const Index k : instruction.operands)
    scores.push_back(operand_if(bounds_[k]->value.range.high > highest + negligible_gap, k));
  return softmax(box_, scores);
}

// A sum is exact whatever the ranges of its operands are, so it does not have them narrowed.
Value Evaluation::sum_of(const Instruction& instruction) const {
  std::vector<Term> terms;
  terms.reserve(instruction.operands.size());
  for (std::size_t k = 0; k < instruction.operands.size(); ++k)
    terms.push_back({instruction.numbers[k], as_operand(bounds_[instruction.operands[k]]->value)});
  return sum(box_, instruction.constant, terms);
}

Bound Evaluation::mean_of(const Instruction& instruction) {
  const Softmax& weights = *bounds_[instruction.operands.front()]->softmax;
  std::vector<Operand> values;
  for (std::size_t j = 0; j + 1 < instruction.operands.size(); ++j) {
    const bool has_weight = weights.exponentials[j].range.high > std::exp(negligible_gap);
    values.push_back(operand_if(has_weight, instruction.operands[j + 1]));
  }
  const Value zero{.range = {0}};
  const Value one{.range = {1}};
  if (instruction.operation == Operation::weight) {
    values.assign(weights.exponentials.size(), as_operand(zero));
    values.at(instruction.index) = as_operand(one);
  }
  Mean mean = weighted_mean(box_, weights, values);
  // What follows attention reads it many times, so even a rounding error of it is worth a symbol.
  if (mean.value.kind == Value::interval && box_.domain().variables() > 0)
    mean.value = as_affine(mean.value.range);
  Value value = std::move(mean.value);
  return {.value = std::move(value), .mean = std::make_unique<Mean>(std::move(mean))};
}

Bound Evaluation::bound_of(const Instruction& instruction) {
  const std::vector<Index>& x = instruction.operands;
  switch (instruction.operation) {
    case Operation::table: {
      Value table{.kind = Value::table, .variable = instruction.index};
      table.entries = instruction.numbers;
      table.range = range_in(box_, table);
      return {std::move(table)};
    }
    case Operation::sum:
      return {sum_of(instruction)};
    case Operation::product:
      return {product(box_, operand(x[0]), operand(x[1]))};
    case Operation::function:
      return {applied(box_, instruction.function, operand(x[0]))};
    case Operation::choice:
      if (const Range truth = range(x[0]); truth.is_a_point())
        return {bounds_[truth.low == 1 ? x[1] : x[2]]->value};
      return {chosen(box_, operand(x[0]), operand(x[1]), operand(x[2]))};
    case Operation::softmax:
      return {.softmax = std::make_unique<Softmax>(softmax_of(instruction))};
    case Operation::weight:
    case Operation::mean:
      return mean_of(instruction);
    case Operation::at_most_zero:
      return {tested(box_, operand(x[0]), truth_of_at_most_zero)};
    case Operation::is_zero:
      return {tested(box_, operand(x[0]), truth_of_is_zero)};
    case Operation::both:
      return {
          {.range = range(x[0]) * (needs_second_operand(instruction) ? range(x[1]) : undecided)}};
  }
  return {};
}

std::shared_ptr<const Inheritance> Evaluation::without(std::vector<Index> chosen) const {
  auto result = std::make_shared<Inheritance>();
  std::vector<const Bound*>& kept = result->bounds_ = bounds_;
  while (!chosen.empty()) {
    const Index k = chosen.back();
    chosen.pop_back();
    // A number that is known exactly has no noise symbol.
    const bool is_exact = kept.at(k) != nullptr && kept[k]->value.kind == Value::interval &&
                          kept[k]->value.range.is_a_point();
    if (kept[k] == nullptr || is_exact) continue;
    kept[k] = nullptr;
    chosen.insert(chosen.end(), program_.consumers[k].begin(), program_.consumers[k].end());
  }
  for (const auto& [k, bound] : own_) {
    if (kept[k] != nullptr) result->own_.push_back(bound);
  }
  result->earlier_ = inherited_;
  return result;
}

}  // namespace lemmacheck::detail::bounds
