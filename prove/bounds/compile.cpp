// From the parts of a formula to instructions. A chain of sums and constant factors becomes one
// instruction, and a quotient by a sum of exponentials becomes a softmax or a sigmoid.

#include "prove/bounds/discrete.hpp"
#include "prove/bounds/emitter.hpp"

namespace lemmacheck::detail::bounds {
namespace {

std::optional<Function> function_for(Step step) {
  constexpr std::array<std::pair<Step, Function>, 8> functions{{{Step::relu, Function::relu},
                                                                {Step::floor, Function::floor},
                                                                {Step::sqrt, Function::sqrt},
                                                                {Step::exp, Function::exp},
                                                                {Step::log, Function::log},
                                                                {Step::sin, Function::sin},
                                                                {Step::cos, Function::cos},
                                                                {Step::erf, Function::erf}}};
  for (const auto& [own_step, function] : functions) {
    if (own_step == step) return function;
  }
  return {};
}

Linear times(Range factor, const Linear& x) {
  Linear result;
  result.add(factor, x);
  return result;
}

Range log_of(Range x) { return x == Range{1} ? Range{0} : image(Function::log, x); }

class Compiler {
 public:
  Compiler(const Parts& parts, const std::vector<Token>& tokens, Variables variables)
      : parts_(parts.all),
        values_(parts_.size()),
        instructions_(parts_.size(), no_index),
        statements_(parts.statements) {
    std::set<Real, ByFormula> unknowns;
    for (const Part& part : parts_) {
      if (part.step == Step::unknown && !part.constant) unknowns.insert(part.formula);
    }
    for (const Token& token : tokens) {
      if (!unknowns.contains(token.unknown)) continue;
      ranges_of_tokens_[token.unknown] = hull(range_around(std::ranges::min(token.values)),
                                              range_around(std::ranges::max(token.values)));
      if (variables == Variables::discrete) tokens_.push_back(token);
    }
    if (variables == Variables::discrete) discrete_ = find_discrete_parts(parts_, tokens_);
    discrete_.sums.resize(parts_.size());
  }

  Program compiled() && {
    for (Index k = 0; k < parts_.size(); ++k) {
      const Part& part = parts_[k];
      if (part.constant || discrete_.sums[k] || (part.uses == 1 && is_linear(part))) continue;
      out_.source = part.formula;
      Linear value = is_linear(part) ? out_.grouped(flattened(k)) : of_operation(part);
      values_[k] =
          value.terms.size() > 1 && part.uses > 1 ? Linear::of(out_.emit(value)) : std::move(value);
    }
    std::vector<Index> results;
    results.reserve(statements_.size());
    for (const Index statement : statements_) results.push_back(instruction_for(statement));

    Program program = std::move(out_).finished(results);
    std::vector<bool> has_table(discrete_.sizes.size());
    for (const Instruction& instruction : program.instructions) {
      if (instruction.operation == Operation::table) has_table[instruction.index] = true;
    }
    program.domain = {discrete_.sizes, static_cast<Index>(tokens_.size()), discrete_.links,
                      has_table};
    program.tokens = std::move(tokens_);
    program.has_rounding_errors = std::ranges::any_of(parts_, is_a_rounding_error, &Part::formula);
    return program;
  }

 private:
  // Linear combinations.

  bool is_linear(const Part& part) const {
    const auto is_constant = [&](std::size_t k) {
      return parts_[part.operands.at(k)].constant.has_value();
    };
    return part.step == Step::add || part.step == Step::subtract || part.step == Step::negation ||
           (part.step == Step::multiply && (is_constant(0) || is_constant(1))) ||
           (part.step == Step::divide && is_constant(1));
  }

  Linear of_tables(const TableSum& sum) {
    Linear result{range_around(sum.constant)};
    for (const auto& [variable, values] : sum.tables) {
      Instruction table{.operation = Operation::table, .index = variable};
      for (const Rational& value : values) table.numbers.push_back(range_around(value));
      result.terms.emplace_back(out_.emit(std::move(table)), Range{1});
    }
    return result;
  }

  // The part in terms of the instructions so far. It looks into each linear part that has no
  // value of its own.
  Linear flattened(Index whole) {
    Linear total;
    for (std::vector<std::pair<Index, Range>> waiting{{whole, {1}}}; !waiting.empty();) {
      const auto [k, factor] = waiting.back();
      waiting.pop_back();
      const Part& part = parts_[k];
      const auto [x, y, z] = part.operands;
      if (part.constant) {
        total.constant = total.constant + factor * *part.constant;
      } else if (values_[k] || discrete_.sums[k]) {
        if (!values_[k]) values_[k] = of_tables(*discrete_.sums[k]);
        total.add(factor, *values_[k]);
      } else if (part.step == Step::negation) {
        total.constant = total.constant + factor;
        waiting.emplace_back(x, -factor);
      } else if (part.step == Step::divide) {
        waiting.emplace_back(x, factor * reciprocal(*parts_[y].constant));
      } else if (part.step == Step::multiply) {
        const bool is_first = parts_[x].constant.has_value();
        waiting.emplace_back(is_first ? y : x, factor * *parts_[is_first ? x : y].constant);
      } else {
        waiting.emplace_back(y, part.step == Step::add ? factor : -factor);
        waiting.emplace_back(x, factor);
      }
    }
    return total;
  }

  Linear value_of(Index part) { return out_.grouped(flattened(part)); }

  Index instruction_for(Index part, const Linear& value) {
    if (instructions_[part] == no_index) instructions_[part] = out_.emit(value);
    return instructions_[part];
  }
  Index instruction_for(Index part) {
    return instructions_[part] != no_index ? instructions_[part]
                                           : instruction_for(part, value_of(part));
  }

  // The part as a multiple of one instruction.
  std::pair<Index, Range> as_multiple(Index part, const Linear& value) {
    return value.is_a_multiple() ? value.terms.front()
                                 : std::pair(instruction_for(part, value), Range{1});
  }

  // The other operations.

  Linear of_operation(const Part& part) {
    const auto [x, y, z] = part.operands;
    const auto emit = [&](Operation operation, std::vector<Index> operands) {
      return Linear::of(out_.emit({operation, std::move(operands)}));
    };
    if (const std::optional<Function> f = function_for(part.step)) {
      const Index result = out_.function(*f, instruction_for(x));
      if (f == Function::exp) exponents_.emplace(result, x);
      if (f == Function::erf) gates_.emplace(result, without_factors(x));
      return Linear::of(result);
    }
    if (part.step == Step::multiply) return product_of(x, y);
    if (part.step == Step::divide) return quotient_of(x, y);
    if (part.step == Step::choice)
      return emit(Operation::choice, {instruction_for(x), instruction_for(y), instruction_for(z)});
    if (part.step == Step::both)
      return emit(Operation::both, {instruction_for(x), instruction_for(y)});
    if (part.step == Step::at_most || part.step == Step::equal) {
      Linear gap = flattened(x);
      gap.add({-1}, flattened(y));
      return emit(part.step == Step::equal ? Operation::is_zero : Operation::at_most_zero,
                  {out_.emit(out_.grouped(std::move(gap)))});
    }
    if (part.step == Step::rounded && parts_[y].constant == Range{0}) return value_of(x);

    const auto token = ranges_of_tokens_.find(part.formula);
    const Range range = is_surely_a_truth(part.formula) ? Range{0, 1} : all_reals;
    return Linear::of(out_.emit(Linear{token != ranges_of_tokens_.end() ? token->second : range}));
  }

  // The part as a constant multiple of another part.
  std::pair<Index, Range> without_factors(Index k) const {
    for (Range factor{1};;) {
      const Part& part = parts_[k];
      const auto [x, y, z] = part.operands;
      if (part.step == Step::subtract && parts_[x].constant == Range{0}) {
        factor = -factor;
        k = y;
      } else if (part.step == Step::multiply && parts_[x].constant) {
        factor = factor * *parts_[x].constant;
        k = y;
      } else if ((part.step == Step::multiply || part.step == Step::divide) && parts_[y].constant) {
        const Range constant = *parts_[y].constant;
        factor = factor * (part.step == Step::divide ? reciprocal(constant) : constant);
        k = x;
      } else {
        return {k, factor};
      }
    }
  }

  // x·c·sigmoid(z) or x·c·(1 + erf z) as one function of z, if x is a multiple of z.
  std::optional<Linear> as_gated(Index x, const Linear& gate) {
    if (gate.terms.size() != 1 || !gates_.contains(gate.terms.front().first)) return {};
    const auto [instruction, c] = gate.terms.front();
    const auto [core, of_z] = gates_.at(instruction);
    const auto [own_core, of_x] = without_factors(x);
    const bool is_silu = out_[instruction].function == Function::sigmoid;
    const bool has_its_constant =
        is_silu ? gate.constant == Range{0} : gate.constant == c && c.is_a_point();
    if (core != own_core || !has_its_constant || of_z.contains(0)) return {};
    const Index z = out_[instruction].operands.front();
    return Linear::of(out_.function(is_silu ? Function::silu : Function::gelu, z),
                      c * of_x * reciprocal(of_z));
  }

  Linear product_of(Index x, Index y) {
    Linear left = value_of(x);
    Linear right = value_of(y);
    if (std::optional<Linear> gated = as_gated(x, right)) return *gated;
    if (std::optional<Linear> gated = as_gated(y, left)) return *gated;
    // In a float, a weight has an error added to it. That is multiplied out, to keep the weight.
    const auto is_a_weight = [&](const Linear& z) {
      return z.terms.size() == 1 && out_[z.terms.front().first].operation == Operation::weight;
    };
    if (is_a_weight(right)) {
      std::swap(left, right);
      std::swap(x, y);
    }
    const auto [second, b] = as_multiple(y, right);
    const auto [first, a] = is_a_weight(left) ? left.terms.front() : as_multiple(x, left);
    Linear result = Linear::of(out_.product(first, second), a * b);
    if (is_a_weight(left) && left.constant != Range{0})
      result.terms.emplace_back(second, left.constant * b);
    return result;
  }

  // A sum c + Σ c_j·exp(s_j) with positive factors, where c may be 0.
  bool is_a_sum_of_exponentials(Index x) const {
    const Instruction& sum = out_[x];
    return sum.operation == Operation::sum && !sum.operands.empty() &&
           (sum.constant == Range{0} || sum.constant.low > 0) &&
           std::ranges::all_of(sum.numbers, [](Range factor) { return factor.low > 0; }) &&
           std::ranges::all_of(sum.operands, [&](Index term) { return exponents_.contains(term); });
  }

  Linear quotient_of(Index x, Index y) {
    const Linear numerator = value_of(x);
    const auto [divisor, factor] = as_multiple(y, value_of(y));
    if (is_a_sum_of_exponentials(divisor)) {
      const Instruction& sum = out_[divisor];
      const bool is_a_sigmoid =
          sum.operands.size() == 1 && sum.constant != Range{0} &&
          !(numerator.is_a_multiple() && numerator.terms.front().first == sum.operands.front());
      if (!is_a_sigmoid) {
        if (const std::optional<Linear> weights = as_weights(numerator, divisor))
          return times(reciprocal(factor), *weights);
      }
    }
    const auto [inverse, scale] = inverse_of(divisor);
    if (std::optional<Linear> gated = as_gated(x, Linear::of(inverse, scale * reciprocal(factor))))
      return *gated;
    if (numerator.terms.empty())
      return Linear::of(inverse, numerator.constant * scale * reciprocal(factor));
    const auto [dividend, multiple] = as_multiple(x, numerator);
    return Linear::of(out_.product(dividend, inverse), multiple * scale * reciprocal(factor));
  }

  // 1/(c + d·exp s) = sigmoid(−s − log d + log c)/c.
  std::pair<Index, Range> inverse_of(Index x) {
    if (const auto known = inverses_.find(x); known != inverses_.end()) return known->second;
    const Instruction sum = out_[x];
    if (!is_a_sum_of_exponentials(x) || sum.operands.size() > 1 || sum.constant == Range{0})
      return inverses_[x] = {out_.function(Function::reciprocal, x), {1}};
    Linear exponent{log_of(sum.constant) - log_of(sum.numbers.front())};
    exponent.add({-1}, value_of(exponents_.at(sum.operands.front())));
    const Index sigmoid = out_.function(Function::sigmoid, out_.emit(exponent));
    if (sum.constant == Range{1} && sum.numbers.front() == Range{1}) {
      const auto [core, factor] = without_factors(exponents_.at(sum.operands.front()));
      gates_[sigmoid] = {core, -factor};
    }
    return inverses_[x] = {sigmoid, reciprocal(sum.constant)};
  }

  // Softmaxes.

  // The scores are s_j + log c_j, and log c comes last. If every s_j is written as t_j − z, then z
  // is added to all, which leaves the weights as they are.
  Index new_softmax(const Instruction& sum) {
    const auto subtrahend_of = [&](Index term) {
      const Part& exponent = parts_[exponents_.at(term)];
      return exponent.step == Step::subtract ? exponent.operands[1] : no_index;
    };
    const Index shift = subtrahend_of(sum.operands.front());
    const auto has_the_shift = [&](Index term) { return subtrahend_of(term) == shift; };
    const bool is_shifted = shift != no_index && std::ranges::all_of(sum.operands, has_the_shift);

    std::vector<Index> scores;
    const auto add_score = [&](Linear score, Range factor) {
      score.constant = score.constant + log_of(factor);
      scores.push_back(out_.emit(score));
    };
    for (std::size_t j = 0; j < sum.operands.size(); ++j) {
      const Index exponent = exponents_.at(sum.operands[j]);
      add_score(value_of(is_shifted ? parts_[exponent].operands[0] : exponent), sum.numbers[j]);
    }
    if (sum.constant != Range{0}) add_score(is_shifted ? value_of(shift) : Linear(), sum.constant);
    return out_.emit({Operation::softmax, std::move(scores)});
  }

  // x/D for a sum D of exponentials. Each term of x that has one of those gets its weight instead,
  // and any other gets the weight of D's constant. Nothing if that is needed, but D has no
  // constant.
  std::optional<Linear> as_weights(const Linear& x, Index total) {
    if (!softmaxes_.contains(total)) softmaxes_[total] = new_softmax(Instruction(out_[total]));
    const auto position_of = [&](Index term) {
      const std::vector<Index>& terms = out_[total].operands;
      return static_cast<Index>(std::ranges::find(terms, term) - terms.begin());
    };
    const auto last = static_cast<Index>(out_[total].operands.size());

    Linear result;
    bool needs_the_constant = false;
    const auto add = [&](Range coefficient, Index position, Index other) {
      needs_the_constant = needs_the_constant || position == last;
      const Range own = position == last ? out_[total].constant : out_[total].numbers[position];
      const Index weight = out_.emit(
          {.operation = Operation::weight, .operands = {softmaxes_[total]}, .index = position});
      result.terms.emplace_back(other == no_index ? weight : out_.product(other, weight),
                                coefficient * reciprocal(own));
    };
    if (x.constant != Range{0}) add(x.constant, last, no_index);
    for (const auto& [term, coefficient] : x.terms) {
      const bool is_a_product = out_[term].operation == Operation::product;
      const std::vector<Index> factors = is_a_product ? out_[term].operands : std::vector{term};
      const auto found =
          std::ranges::find_if(factors, [&](Index each) { return position_of(each) != last; });
      if (found == factors.end()) {
        add(coefficient, last, term);
      } else {
        const Index other = found == factors.begin() ? factors.back() : factors.front();
        add(coefficient, position_of(*found), is_a_product ? other : no_index);
      }
    }
    if (needs_the_constant && out_[total].constant == Range{0}) return {};
    return out_.grouped(std::move(result));
  }

  const std::vector<Part>& parts_;
  std::vector<std::optional<Linear>> values_;
  std::vector<Index> instructions_;  // of the parts that have one of their own
  std::vector<Index> statements_;
  std::vector<Token> tokens_;
  std::map<Real, Range, ByFormula> ranges_of_tokens_;
  DiscreteParts discrete_;
  Emitter out_;
  // The key of each of these is an instruction.
  std::map<Index, Index> exponents_;  // the part of which it is the exponential
  std::map<Index, std::pair<Index, Range>> inverses_;
  std::map<Index, std::pair<Index, Range>> gates_;  // the operand of a sigmoid or an erf
  std::map<Index, Index> softmaxes_;
};

}  // namespace

Program compile(const std::vector<Formula>& statements, const std::vector<Token>& tokens,
                Variables variables) {
  const Parts parts = parts_in_order(statements);
  return Compiler(parts, tokens, variables).compiled();
}

}  // namespace lemmacheck::detail::bounds
