#include "lib/number/formula/spelling.hpp"

#include <algorithm>
#include <sstream>
#include <variant>

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t max_degree = 128;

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
    } else if (as_fraction(*x) != nullptr) {
      text += as_fraction(*x)->to_string();
    } else if (const auto named = names.find(*x); named != names.end()) {
      text += named->second;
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
    coefficients.push_back(Rational::parse(each));
  if (coefficients.size() > max_degree + 1)
    refuse("a polynomial is past the limit of degree {}", max_degree);
  const std::optional<std::int64_t> index =
      Rational::parse(text.substr(semicolon + 1, text.size() - semicolon - 2)).to_integer();
  if (!index || *index < 0) refuse("the index of a root is a whole number from 0");
  return Real::root_of(coefficients, static_cast<std::size_t>(*index));
}

}  // namespace

std::string postfix(const Real& x, const PartNames& names, std::size_t most) {
  return written(x, names, most, [](const Real& part) {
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
    if (uses[part] < 2 || operands_of(part).empty()) continue;
    const std::string name = fmt::format("t{}", names.size() + 1);
    listing.parts.emplace_back(name, notation(part, names, SIZE_MAX));
    names[part] = name;
  }
  for (const Real& formula : formulas)
    listing.results.push_back(notation(formula, names, SIZE_MAX));
  return listing;
}

Real parse_postfix(const std::string& text, const std::map<std::string, Real>& named) {
  constexpr std::string_view root = "root_of(";
  constexpr const char* example = R"(expected a formula such as "1 2 sqrt +")";
  RealVector stack;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const auto spelling = std::ranges::find(all_operators(), word, &Operator::word);
    if (spelling != all_operators().end()) {
      if (stack.size() < spelling->operands) refuse(example);
      RealVector operands(stack.end() - static_cast<std::ptrdiff_t>(spelling->operands),
                          stack.end());
      stack.resize(stack.size() - operands.size());
      operands.resize(3);
      stack.push_back(apply(spelling->step, operands[0], operands[1], operands[2]));
    } else if (named.contains(word)) {
      stack.push_back(named.at(word));
    } else if (word.starts_with(root)) {
      stack.push_back(parse_root(word.substr(root.size())));
    } else {
      stack.emplace_back(Rational::parse(word));
    }
  }
  if (stack.empty()) refuse(example);
  if (stack.size() > 1) refuse("the formula lacks an operator");
  return stack.front();
}

}  // namespace lemmacheck::detail
