#include "lib/number/formula/spelling.hpp"

#include <algorithm>
#include <sstream>
#include <variant>

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t max_degree = 128;
constexpr std::size_t max_fraction_digits = 2'000'000;
// A written formula holds its fractions ready. Only a text from elsewhere asks its reader to
// compute them, and with names it could square one again and again.
constexpr int max_computed_bits = 1 << 16;
constexpr std::size_t max_long_computations = 10'000;

bool is_about_functions(Step step) { return Step::bound <= step && step <= Step::scan; }

// What is left to write: text, and formulas that are yet to be taken apart.
using Pieces = std::vector<std::variant<std::string_view, Real>>;

std::string written(const Real& whole, const PartNames& names, std::size_t most,
                    const std::function<Pieces(const Real&)>& take_apart) {
  std::string text;
  for (Pieces waiting{whole}; !waiting.empty();) {
    if (text.size() > most) return text + "…";
    const auto piece = std::move(waiting.back());
    waiting.pop_back();
    const Real* x = std::get_if<Real>(&piece);
    if (x == nullptr) {
      text += std::get<std::string_view>(piece);
    } else if (const auto named = names.find(*x); named != names.end()) {
      text += named->second;
    } else if (as_fraction(*x) != nullptr) {
      text += as_fraction(*x)->to_string();
    } else if (operands_of(*x).empty()) {
      text += RealNode::of(*x)->name + std::string(operator_of(step_of(*x)).word);
    } else {
      const Pieces pieces = take_apart(*x);
      waiting.insert(waiting.end(), pieces.rbegin(), pieces.rend());
    }
  }
  return text;
}

int binding_of(const Real& x, const PartNames& names) {
  const Rational* fraction = as_fraction(x);
  if (fraction != nullptr && fraction->sign() < 0) return binding_of_sum;
  if (fraction != nullptr && fraction->denominator() != 1) return binding_of_product;
  return operator_of(names.contains(x) ? Step::unknown : step_of(x)).binding;
}

Pieces infix_pieces(const Real& x, const PartNames& names) {
  const Operator& spelling = operator_of(step_of(x));
  const RealVector operands = operands_of(x);
  Pieces pieces;
  if (spelling.sign.empty()) {
    pieces = {spelling.word, "("};
    for (const Real& operand : operands) pieces.insert(pieces.end(), {operand, ", "});
    pieces.back() = ")";
    return pieces;
  }
  const auto put = [&](const Real& operand, int least_binding) {
    if (binding_of(operand, names) >= least_binding) {
      pieces.emplace_back(operand);
    } else {
      pieces.insert(pieces.end(), {"(", operand, ")"});
    }
  };
  const bool is_negative = spelling.step == Step::subtract && is_literally(operands[0], 0);
  if (!is_negative) put(operands[0], spelling.binding);
  pieces.emplace_back(is_negative ? "-" : spelling.sign);
  put(operands[1], spelling.binding + 1);
  return pieces;
}

// "root_of(-2,0,1;1)", without its first word.
Real parse_root(const std::string& text) {
  const std::size_t semicolon = text.find(';');
  if (semicolon == std::string::npos || !text.ends_with(')'))
    refuse(R"-(expected a root such as "root_of(-2,0,1;1)")-");
  Vector coefficients;
  std::istringstream list(text.substr(0, semicolon) + ',');
  for (std::string each; std::getline(list, each, ',');)
    coefficients.push_back(parse_saved_fraction(each));
  if (coefficients.size() > max_degree + 1)
    refuse("a polynomial is past the limit of degree {}", max_degree);
  const std::optional<std::int64_t> index =
      parse_saved_fraction(text.substr(semicolon + 1, text.size() - semicolon - 2)).to_integer();
  if (!index || *index < 0) refuse("the index of a root is a whole number from 0");
  return Real::root_of(coefficients, static_cast<std::size_t>(*index));
}

// Whether a part that is used twice gets a name. A short number is clearer as it is.
bool is_worth_a_name(const Real& part) {
  constexpr int longest_repeated_bits = 128;
  constexpr std::size_t longest_repeated_root = 40;
  if (as_fraction(part) != nullptr) return exceeds_bits(*as_fraction(part), longest_repeated_bits);
  if (step_of(part) == Step::root_of)
    return RealNode::of(part)->name.size() > longest_repeated_root;
  return !operands_of(part).empty();
}

// The fraction that x is, or the q of q·√m. Null for any other formula.
const Rational* rational_factor_of(const Real& x) {
  if (as_fraction(x) != nullptr) return as_fraction(x);
  return step_of(x) == Step::multiply && is_surd(x) ? as_fraction(RealNode::of(x)->x) : nullptr;
}

class PostfixReader {
 public:
  PostfixReader(const std::string& text, const NamedFormulas& given) : given_(given) {
    std::istringstream words(text);
    for (std::string word; words >> word;) read(word);
  }

  Real formula() const {
    if (stack_.empty()) refuse(example);
    if (stack_.size() > 1) refuse("the formula lacks an operator");
    return stack_.front();
  }

  NamedFormulas definitions() && {
    if (!stack_.empty()) refuse(R"(each part must end in its name, as in "1 pi + :t1")");
    return std::move(defined_);
  }

 private:
  static constexpr const char* example = R"(expected a formula such as "1 2 sqrt +")";

  void read(const std::string& word) {
    constexpr std::string_view root = "root_of(";
    const auto found = std::ranges::find(all_operators(), word, &Operator::word);
    if (found != all_operators().end() && !is_about_functions(found->step)) {
      operate(*found);
    } else if (word.starts_with(':')) {
      define(word.substr(1));
    } else if (defined_.contains(word)) {
      stack_.push_back(defined_.at(word));
    } else if (given_.contains(word)) {
      stack_.push_back(given_.at(word));
    } else if (word.starts_with(root)) {
      stack_.push_back(parse_root(word.substr(root.size())));
    } else {
      stack_.emplace_back(parse_saved_fraction(word));
    }
  }

  void define(const std::string& name) {
    if (stack_.empty()) refuse(example);
    const bool is_name = name.size() > 1 && name.front() == 't' &&
                         name.find_first_not_of("0123456789", 1) == std::string::npos;
    if (!is_name) refuse(R"(the name of a part is "t" and a number)");
    if (given_.contains(name) || !defined_.emplace(name, stack_.back()).second)
      refuse("the name of a part is taken");
    stack_.pop_back();
  }

  void operate(const Operator& operation) {
    if (stack_.size() < operation.operands) refuse(example);
    RealVector operands(stack_.end() - static_cast<std::ptrdiff_t>(operation.operands),
                        stack_.end());
    stack_.resize(stack_.size() - operands.size());
    operands.resize(3);
    stack_.push_back(apply(operation.step, operands[0], operands[1], operands[2]));
    limit_computation(stack_.back(), operands);
  }

  void limit_computation(const Real& result, const RealVector& operands) {
    const Rational* computed = rational_factor_of(result);
    if (computed == nullptr || !exceeds_bits(*computed, 64)) return;
    const auto holds_it = [&](const Real& operand) { return is_same_formula(operand, *computed); };
    if (std::ranges::any_of(operands, holds_it)) return;
    if (exceeds_bits(*computed, max_computed_bits))
      refuse("the formula computes a fraction past the limit of {} bits", max_computed_bits);
    if (++long_computations_ > max_long_computations)
      refuse("the formula computes long fractions past the limit of {}", max_long_computations);
  }

  const NamedFormulas& given_;
  NamedFormulas defined_;
  RealVector stack_;
  std::size_t long_computations_ = 0;
};

}  // namespace

std::string postfix(const Real& x, const PartNames& names, std::size_t most) {
  return written(x, names, most, [](const Real& part) {
    if (is_about_functions(step_of(part)))
      refuse("a formula with a word or a scan in it cannot be saved");
    Pieces pieces;
    for (const Real& operand : operands_of(part)) pieces.insert(pieces.end(), {operand, " "});
    pieces.emplace_back(operator_of(step_of(part)).word);
    return pieces;
  });
}

std::string infix(const Real& x, const PartNames& names, std::size_t most) {
  return written(x, names, most, [&](const Real& part) { return infix_pieces(part, names); });
}

Listing listing_of(const RealVector& formulas, Notation notation) {
  const RealVector parts = parts_of(formulas, [](const Real&) { return false; });
  std::map<Real, std::size_t, ByFormula> uses;
  for (const Real& formula : formulas) ++uses[formula];
  for (const Real& part : parts) {
    for (const Real& operand : operands_of(part)) ++uses[operand];
  }
  Listing listing;
  PartNames names;
  for (const Real& part : parts) {
    if (uses[part] < 2 || !is_worth_a_name(part)) continue;
    const std::string name = fmt::format("t{}", names.size() + 1);
    listing.parts.emplace_back(name, notation(part, names, SIZE_MAX));
    names[part] = name;
  }
  for (const Real& formula : formulas)
    listing.results.push_back(notation(formula, names, SIZE_MAX));
  return listing;
}

std::string definitions_of(const Listing& listing) {
  std::string text;
  for (const auto& [name, formula] : listing.parts)
    text += fmt::format("{}{} :{}", text.empty() ? "" : " ", formula, name);
  return text;
}

std::string shared_postfix(const Real& x) {
  const Listing listing = listing_of({x}, postfix);
  return definitions_of(listing) + (listing.parts.empty() ? "" : " ") + listing.results.front();
}

Real parse_postfix(const std::string& text, const NamedFormulas& named) {
  return PostfixReader(text, named).formula();
}

NamedFormulas parse_definitions(const std::string& text) {
  const NamedFormulas none;
  return PostfixReader(text, none).definitions();
}

Rational parse_saved_fraction(std::string_view text) {
  if (text.size() > max_fraction_digits)
    refuse("a fraction is past the limit of {} digits", max_fraction_digits);
  return Rational::parse(text);
}

}  // namespace lemmacheck::detail
