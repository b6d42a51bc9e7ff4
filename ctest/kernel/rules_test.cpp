// Each rule about every length, on random heads and on hints that are right for some words only.

#include "ctest/kernel/rule_check.hpp"

namespace lemmacheck::test {
namespace {

using Tokens = const AnyWord&;
using Numbers = const NumberSystem&;

// B in F_s, where sums of it saturate and the exponential of its negative is 0.
Real large(Numbers numbers) { return numbers.is_fixed() ? numbers.largest() : 3; }

// The key of position j, and what each of the two symbols adds to it.
struct Key {
  std::function<Real(At j, Numbers)> of_position;
  int of_symbol_one = 0;  // times `large`
};
const std::map<std::string, Key> keys{
    {"0", {[](At, Numbers) { return 0; }}},
    {"1", {[](At, Numbers) { return 1; }}},
    {"-1", {[](At, Numbers) { return -1; }}},
    {"-large", {[](At, Numbers numbers) { return -large(numbers); }}},
    {"j", {[](At j, Numbers) { return j; }}},
    {"large at 1", {[](At j, Numbers numbers) { return choose(j == 1, large(numbers), 0); }}},
    {"-large after 1", {[](At j, Numbers numbers) { return choose(j == 1, 0, -large(numbers)); }}},
    {"large on ones", {[](At, Numbers) { return 0; }, 1}},
    {"-large on ones", {[](At, Numbers) { return 0; }, -1}}};

// The values of the two symbols.
const std::map<std::string, std::function<RealVector(Numbers)>> values{
    {"0, 1",
     [](Numbers) {
       return RealVector{0, 1};
     }},
    {"1, 1",
     [](Numbers) {
       return RealVector{1, 1};
     }},
    {"1, -1",
     [](Numbers) {
       return RealVector{1, -1};
     }},
    {"-1/2, -1",
     [](Numbers) {
       return RealVector{{-1, 2}, -1};
     }},
    {"large, 1",
     [](Numbers numbers) {
       return RealVector{large(numbers), 1};
     }},
    {"large, -large", [](Numbers numbers) {
       return RealVector{large(numbers), -large(numbers)};
     }}};

const std::map<std::string, std::function<Real(At n)>> scales{
    {"1", {}},
    {"-1", [](At) { return -1; }},
    {"1/2", [](At) { return Real(1, 2); }},
    {"n", [](At n) { return n; }}};

// The last has no value where i sees itself.
const std::map<std::string, std::function<Real(At i, At j)>> biases{
    {"none", {}},
    {"-2·|i - j|", [](At i, At j) { return -2 * abs(i - j); }},
    {"i/3", [](At i, At) { return i / 3; }},
    {"1/(i - j)", [](At i, At j) { return 1 / (i - j); }}};

struct RandomHead {
  Mask mask;
  std::string key, value, scale;
  Rational temperature;
  std::string bias = "none";
  std::size_t window = 0;

  // Coordinates 0 and 1 are the key and the value, and the head adds to that at `target`.
  Head head(Rule rule, Coordinate target = 2) const {
    Head head{.key = Block{0, 1},
              .value = Block{1, 1},
              .output = Block{target, 1},
              .rule = rule,
              .mask = mask,
              .query_bias = {1},
              .temperature = temperature,
              .score_bias = biases.at(bias),
              .window = window};
    if (scales.at(scale)) head.scale = scales.at(scale);
    return head;
  }

  Transformer model(Rule rule, Numbers numbers) const {
    Layout layout;
    layout.add("x", 3);
    const Key& own = keys.at(key);
    const RealVector of_symbol = values.at(value)(numbers);
    return {.layout = layout,
            .word_embedding = Matrix::of(
                {{0, of_symbol[0], 0}, {own.of_symbol_one * large(numbers), of_symbol[1], 0}}),
            .layers = {{.heads = {head(rule)}}},
            .positions = {{Block{0, 1}, [=](At j, At) { return own.of_position(j, numbers); }}}};
  }

  Real first(At i) const {
    if (mask == Mask::anticausal) return i;
    if (mask == Mask::strictly_anticausal) return i + 1;
    return window == 0 ? 1 : 1 + relu(i - window);
  }
  Real last(At i, At n) const {
    if (mask == Mask::causal) return i;
    if (mask == Mask::strictly_causal) return i - 1;
    return window == 0 ? n : n - relu(n - i - window + 1);
  }
};
LEMMACHECK_MEMBERS(RandomHead, mask, key, value, scale, temperature, bias, window);

rc::Gen<RandomHead> heads(const std::vector<std::string>& their_keys) {
  using rc::gen::elementOf;
  return rc::gen::construct<RandomHead>(
      rc::gen::element(Mask::none, Mask::causal, Mask::strictly_causal, Mask::anticausal,
                       Mask::strictly_anticausal),
      elementOf(their_keys), elementOf(names_of(values)),
      rc::gen::element<std::string>("1", "1", "1", "-1", "1/2", "n"),
      rc::gen::element<Rational>(1, 1, 1, Rational(3, 2), -1, Rational(1, 2)),
      rc::gen::weightedOneOf<std::string>(
          {{2, rc::gen::just<std::string>("none")}, {1, elementOf(names_of(biases))}}),
      rc::gen::element<std::size_t>(0, 0, 0, 0, 1, 2, 2));
}

using Names = std::vector<std::string>;
const Names arithmetics{"exact", "real", "F_1", "F_2", "F_1 and above"};
const std::vector<Rule> averaging_rules{Rule::softmax, Rule::average_hard};
const std::vector<Rule> all_rules{Rule::softmax, Rule::average_hard, Rule::leftmost_hard,
                                  Rule::rightmost_hard};
const std::vector<Cover> both_ways{{"obligations: met", 25}, {"obligations: unmet", 25}};

// Selecting.

using Target = std::function<Real(const RandomHead&, Tokens, At i)>;
const std::map<std::string, Target> targets{
    {"first seen", [](auto& head, Tokens, At i) { return head.first(i); }},
    {"last seen", [](auto& head, Tokens w, At i) { return head.last(i, w.length()); }},
    {"before the first", [](auto& head, Tokens, At i) { return head.first(i) - 1; }},
    {"after the last", [](auto& head, Tokens w, At i) { return head.last(i, w.length()) + 1; }},
    {"first and a half", [](auto& head, Tokens, At i) { return head.first(i) + Real(1, 2); }},
    {"last one", [](auto& head, Tokens w, At i) {
       return last_up_to(head.last(i, w.length()), [&](At j) { return w[j] == 1; });
     }}};
const Names likely_targets{"first seen", "first seen",       "last seen",      "last seen",
                           "last one",   "before the first", "after the last", "first and a half"};

const Claim selecting{
    soundness("rule.selects", "A head whose hint selects gives the target's value.",
              {.cases = 250, .covers = both_ways}),
    for_all("numbers", arithmetics)
        .with("rule",
              [](Name numbers) {
                const bool leaks = numbers == "exact" || numbers == "real";
                return std::vector(all_rules.begin() + (leaks ? 1 : 0), all_rules.end());
              })
        .with("head", heads(names_of(keys)))
        .with("target", likely_targets),
    [](Name arithmetic, Rule rule, const RandomHead& head, Name target) {
      const auto hints = [&](Tokens word, Numbers) {
        return std::vector{selects([=](At i) { return targets.at(target)(head, word, i); })};
      };
      check_rules(arithmetic, {[&](Numbers numbers) { return head.model(rule, numbers); }, hints});
    }};

// The bound is nearly met where every other position trails by just the margin, and has a value at
// just the spread. The keys and the values are chosen so that this is common.
const Claim leaking{
    soundness("rule.leaks", "The real softmax is within its bound of the target's value.",
              {.cases = 150, .covers = both_ways}),
    for_all("head", heads({"large at 1", "-large after 1", "large on ones", "-large on ones"}))
        .with("target", Names{"first seen", "first seen", "last one"})
        .with("margin", Names{"3", "3", "2", "4", "-3", "log 20", "log 21"})
        .with("spread, against the values' gap", Vector{1, 1, 1, {7, 8}, 2}),
    [](const RandomHead& head, Name target, Name margin, const Rational& share) {
      const RealVector of_symbol = values.at(head.value)(NumberSystem::real());
      const Real lead = margin.starts_with("log") ? log(Real(Rational::parse(margin.substr(4))))
                                                  : Rational::parse(margin);
      const auto hints = [&](Tokens word, Numbers) {
        return std::vector{selects([=](At i) { return targets.at(target)(head, word, i); }, lead,
                                   share * abs(of_symbol[0] - of_symbol[1]))};
      };
      check_rules("real",
                  {[&](Numbers numbers) { return head.model(Rule::softmax, numbers); }, hints}, 3);
    }};

// The second layer reads what the first wrote, at its own target and at any other position.
const Claim stacking{
    soundness("rule.two_layers", "A second layer sees what the first gives at every position.",
              {.cases = 100, .covers = {{"obligations: met", 20}, {"obligations: unmet", 25}}}),
    for_all("numbers", Names{"exact", "F_2"})
        .with("first head", heads({"0", "1", "large on ones"}))
        .with("its target", Names{"last seen", "last seen", "last one"})
        .with("second head", heads({"0"}))
        .with("its own target", Names{"last seen", "last seen", "last one"}),
    [](Name arithmetic, const RandomHead& first, Name first_target, const RandomHead& second,
       Name second_target) {
      const auto model = [&](Numbers numbers) {
        Transformer both = first.model(Rule::rightmost_hard, numbers);
        Head reading = second.head(Rule::rightmost_hard, 1);
        reading.key = reading.value = Block{2, 1};
        both.layers.push_back({.heads = {reading}});
        return both;
      };
      const auto hints = [&](Tokens word, Numbers) {
        return std::vector{
            selects([=](At i) { return targets.at(first_target)(first, word, i); }),
            selects([=](At i) { return targets.at(second_target)(second, word, i); })};
      };
      check_rules(arithmetic, {model, hints}, 3);
    }};

// Averaging.

using Classes = std::vector<Formula>;
const std::map<std::string, std::function<Classes(Tokens, At i, At j)>> partitions{
    {"all", [](Tokens, At, At) { return Classes{true}; }},
    {"by symbol",
     [](Tokens w, At, At j) {
       return Classes{w[j] == 0, w[j] == 1};
     }},
    {"first, and by symbol",
     [](Tokens w, At, At j) {
       return Classes{j == 1, j > 1 && w[j] == 0, j > 1 && w[j] == 1};
     }},
    {"itself and the rest",
     [](Tokens, At i, At j) {
       return Classes{j == i, j != i};
     }},
    {"ones alone", [](Tokens w, At, At j) { return Classes{w[j] == 1}; }},
    {"ones twice", [](Tokens w, At, At j) {
       return Classes{w[j] == 0, w[j] == 1, w[j] >= 1};
     }}};

// In F_1 the count saturates from two positions on, and in F_2 at four.
const Claim averaging{
    soundness("rule.averages", "A head whose hint has classes gives their weighted mean.",
              {.cases = 200, .covers = both_ways}),
    for_all("numbers", arithmetics)
        .with("rule", averaging_rules)
        .with("head", heads(names_of(keys)))
        .with("classes", names_of(partitions)),
    [](Name arithmetic, Rule rule, const RandomHead& head, Name classes) {
      const auto hints = [&](Tokens word, Numbers) {
        return std::vector{
            averages([=](At i, At j) { return partitions.at(classes)(word, i, j); })};
      };
      check_rules(arithmetic, {[&](Numbers numbers) { return head.model(rule, numbers); }, hints},
                  arithmetic == "F_2" ? 4 : 3);
    }};

// In F_1 the count saturates at 3/2. From four positions on, that changes the weight.
const Claim saturating{
    soundness("rule.averages_saturate", "The count of a uniform head saturates.",
              {.domain = "both averaging rules and all values, in F_1"}),
    for_all("rule", averaging_rules).with("value", names_of(values)), [](Rule rule, Name value) {
      const RandomHead head{Mask::causal, "0", value, "1", 1};
      const auto hints = [&](Tokens word, Numbers) {
        return std::vector{
            averages([=](At i, At j) { return partitions.at("by symbol")(word, i, j); })};
      };
      const bool are_all_met = check_rules(
          "F_1", {[&](Numbers numbers) { return head.model(rule, numbers); }, hints}, 5);
      const RealVector of_symbol = values.at(value)(NumberSystem::fixed(1));
      expect_true({"the obligations are met exactly if the values have one sign"},
                  are_all_met == (of_symbol[0] * of_symbol[1] >= 0));
    }};

// Keeping an invariant. Each gets the sum so far, and how many positions and ones are in it.

const std::map<std::string, std::function<Formula(At sum, At count, At ones)>> invariants{
    {"true", [](At, At, At) { return true; }},
    {"0", [](At sum, At, At) { return sum == 0; }},
    {"the ones", [](At sum, At, At ones) { return sum == ones; }},
    {"the ones, and 1 more", [](At sum, At, At ones) { return sum == ones + 1; }},
    {"the count", [](At sum, At count, At) { return sum == count; }},
    {"half the count", [](At sum, At count, At) { return 2 * sum == count; }},
    {"at least half the count", [](At sum, At count, At) { return 2 * sum >= count; }},
    {"within the count", [](At sum, At count, At) { return abs(sum) <= count; }},
    {"below the count", [](At sum, At count, At) { return sum <= count - 1; }},
    {"above minus the count", [](At sum, At count, At) { return sum >= 1 - count; }},
    {"not negative", [](At sum, At, At) { return sum >= 0; }}};

void check_invariant(Name arithmetic, Rule rule, const RandomHead& head, Name invariant,
                     std::size_t longest) {
  const auto hints = [&](Tokens word, Numbers) {
    const auto ones_up_to = [=](At j) { return sum_up_to(j, [&](At k) { return word[k]; }); };
    return std::vector{keeps([=](At i, At j, const RealVector& sums) {
      const Real before = head.first(i) - 1;
      return invariants.at(invariant)(sums[0], j - before, ones_up_to(j) - ones_up_to(before));
    })};
  };
  check_rules(arithmetic, {[&](Numbers numbers) { return head.model(rule, numbers); }, hints},
              longest);
}

const Claim keeping{
    soundness("rule.keeps", "A head whose hint is an invariant gives a sum that meets it.",
              {.cases = 200, .covers = both_ways}),
    for_all("numbers", arithmetics)
        .with("rule", averaging_rules)
        .with("head", heads({"0", "0", "1", "-1", "-large", "large at 1", "large on ones"}))
        .with("invariant", names_of(invariants)),
    [](Name arithmetic, Rule rule, const RandomHead& head, Name invariant) {
      check_invariant(arithmetic, rule, head, invariant, arithmetic == "F_2" ? 4 : 3);
    }};

// In F_1 the denominator saturates at 3/2. From four positions on, that changes the weight.
const Claim keeping_saturated{
    soundness("rule.keeps_saturate", "The denominator of a head with an invariant saturates.",
              {.domain = "both averaging rules and each invariant, in F_1"}),
    for_all("rule", averaging_rules).with("invariant", names_of(invariants)),
    [](Rule rule, Name invariant) {
      check_invariant("F_1", rule, {Mask::causal, "0", "1, 1", "1", 1}, invariant, 4);
    }};

// Codes. The concrete pass has all s bits of each, and the rule only one.

void check_codes(Name arithmetic, Rule rule, const Rational& key, const Rational& offset,
                 const Rational& first_code, int wanted_code, const Rational& target) {
  Layout h;
  const Block wanted = h.add("wanted", 1), own = h.add("own", 1), unit = h.add("1", 1);
  const Block value = h.add("value", 1), found = h.add("found", 1);
  const auto model = [&](Numbers numbers) {
    const Head head{stacked({wanted, unit}),
                    numbers.largest() * stacked({key * own, offset * unit}), value, found, rule};
    return Transformer{.layout = h,
                       .word_embedding = stacked({unit, unit + value}),
                       .layers = {{.heads = {head}}},
                       .positions = {{wanted, [=](At, At) { return Real(wanted_code); }},
                                     {own, [=](At j, At) { return j - 1 + first_code; }}}};
  };
  const auto hints = [&](Tokens, Numbers) {
    return std::vector{selects([=](At) { return Real(target); })};
  };
  check_rules(arithmetic, {model, hints, {wanted[0], own[0]}});
}

const Claim coding{
    soundness("rule.codes", "One bit of a code stands for s bits.",
              {.cases = 100, .covers = {{"obligations: met", 20}, {"obligations: unmet", 25}}}),
    for_all("numbers", Names{"F_2", "F_3", "F_1 and above"})
        .with("rule", all_rules)
        .with("key, times B", Vector{1, 1, 1, {1, 2}, {1, 4}, -1})
        .with("offset, times B", Vector{-1, -1, -1, {-1, 2}, {-1, 4}, 0})
        .with("first code", Vector{0, 0, 1, -1, {1, 2}})
        .with("target", std::vector{1, 2}),
    [](Name arithmetic, Rule rule, const Rational& key, const Rational& offset,
       const Rational& first_code, int target) {
      check_codes(arithmetic, rule, key, offset, first_code, target - 1, target - first_code);
    }};

// If no code is the wanted one, all scores tie only if one differing bit saturates the fold.
const Claim unmatched{
    soundness("rule.codes_without_a_match",
              "Codes that differ from the wanted one all score alike.",
              {.domain = "each rule and target, with keys that saturate and keys that do not"}),
    for_all("rule", all_rules)
        .with("key, times B", Vector{1, {1, 2}, {1, 4}})
        .with("target", std::vector{1, 2, 3}),
    [](Rule rule, const Rational& key, int target) {
      check_codes("F_2", rule, key, -key, 0, 3, target);
    }};

}  // namespace
}  // namespace lemmacheck::test
