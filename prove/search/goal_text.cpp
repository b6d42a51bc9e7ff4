#include "prove/search/goal_text.hpp"

#include <fmt/format.h>

#include "lib/number/formula/spelling.hpp"
#include "prove/kernel/scans.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t longest_goal = 400;

// Gives names to the parts that `infix` would spell in the library's own terms.
class GoalWriter {
 public:
  explicit GoalWriter(const Inputs& inputs) {
    for (const Input& input : inputs) {
      if (!input.name.empty()) names_[input.unknown] = input.name;
    }
  }

  std::string text(const Real& whole) {
    for (const Real& part : parts_of({whole}, [](const Real& x) { return is_concrete(x); })) {
      if (is_concrete(part)) continue;
      if (std::optional<std::string> name = name_of(part)) names_[part] = *std::move(name);
    }
    return without_brackets(whole);
  }

 private:
  std::string of(const Real& x) const { return infix(x, names_, longest_goal); }
  std::string without_brackets(const Real& x) const {
    const std::string all = of(x);
    const bool has_them =
        step_of(x) == Step::negation && all.starts_with('(') && all.ends_with(')');
    return has_them ? all.substr(1, all.size() - 2) : all;
  }

  std::optional<std::string> name_of(const Real& part) const {
    const RealNode& node = *RealNode::of(part);
    switch (node.step) {
      case Step::bound:
        return "v" + text_of(node.x);
      case Step::applied:
        return fmt::format("{}[{}]", of(node.x), of(node.y));
      case Step::scan:
        return scan_text(Scan(part));
      case Step::rounded:
        return '[' + of(node.x) + ']';
      case Step::largest:
        return "B";
      case Step::negation:
        return negation_text(node.x);
      case Step::choice:
        // An entry of a word is 0 outside the word.
        if (step_of(node.y) == Step::applied && is_literally(node.z, 0) && is_a_range_test(node.x))
          return of(node.y);
        return fmt::format("choose({}, {}, {})", without_brackets(node.x), of(node.y), of(node.z));
      default:
        return {};
    }
  }

  static bool is_a_range_test(const Real& condition) {
    if (step_of(condition) != Step::both) return false;
    const Real& first = RealNode::of(condition)->x;
    return step_of(first) == Step::at_most && is_literally(RealNode::of(first)->x, 1);
  }

  std::string opposite_of(const Real& statement) const {
    return without_brackets(step_of(statement) == Step::negation ? RealNode::of(statement)->x
                                                                 : statement);
  }

  std::optional<std::string> negation_text(const Real& statement) const {
    const RealVector sides = operands_of(statement);
    if (step_of(statement) == Step::at_most)
      return fmt::format("({} > {})", of(sides[0]), of(sides[1]));
    if (step_of(statement) == Step::equal)
      return fmt::format("({} ≠ {})", of(sides[0]), of(sides[1]));
    if (step_of(statement) != Step::both || step_of(sides[1]) != Step::negation) return {};
    return fmt::format("(if {} then {})", without_brackets(sides[0]), opposite_of(sides[1]));
  }

  std::string scan_text(const Scan& scan) const {
    const std::string j = "v" + text_of(RealNode::of(RealNode::of(scan.function)->x)->x);
    if (scan.kind == Scan::general || !is_literally(scan.start, 0))
      return fmt::format("scan({}, {}, (v{}, {}) ↦ {})", of(scan.limit), of(scan.start),
                         text_of(RealNode::of(scan.state)->x), j, of(scan.step));
    const char* name = scan.kind == Scan::sum ? "sum" : scan.kind == Scan::last ? "last" : "first";
    return fmt::format("{}_up_to({}, {} ↦ {})", name, of(scan.limit), j,
                       without_brackets(scan.term));
  }

  PartNames names_;
};

}  // namespace

std::string goal_text(const Formula& statement, const Inputs& inputs) {
  std::string text = GoalWriter(inputs).text(statement);
  if (text.size() <= longest_goal) return text;
  const std::size_t last_space = text.rfind(' ', longest_goal);
  text.resize(last_space == std::string::npos ? 0 : last_space);
  return text + " …";
}

}  // namespace lemmacheck::detail
