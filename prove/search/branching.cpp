#include "prove/search/branching.hpp"

#include <array>
#include <map>
#include <numeric>

namespace lemmacheck::detail::bounds {
namespace {

// The blame adds up to about 1. An instruction that gets less than this keeps its bound.
constexpr double least_blame = 1e-4;
constexpr Index boxes_for_a_try = 4;
constexpr std::size_t most_parts = 128;

// A finite stand-in for an infinity or a NaN.
double capped(double x) { return std::isnan(x) ? 0 : std::min(x, 1 / tiny); }

// How far an affine form may be from its centre plus its tables.
double error_of(const Value& x) { return total_noise(x) + x.radius; }

// A number that must be shown to lie on one side of 0.
struct Margin {
  Index instruction;
  bool must_be_high;
};

class Adviser {
 public:
  explicit Adviser(Evaluation& evaluation)
      : evaluation_(evaluation),
        box_(evaluation.box()),
        domain_(box_.domain()),
        instructions_(evaluation.program().instructions),
        blame_of_variables_(domain_.variables()) {}

  Advice advice() && {
    find_margins();
    if (advice_.variable != no_index) return finished();
    blame_margins();
    while (!blame_of_instructions_.empty()) {
      const auto [instruction, blame] = *blame_of_instructions_.rbegin();
      blame_of_instructions_.erase(instruction);
      if (blame > least_blame) pass_on(instruction, blame);
    }
    for (const auto& [softmax, blame] : blame_of_softmaxes_) blame_the_query(softmax, blame);
    choose_a_split();
    if (is_worth_a_try_) try_the_worst_input();
    return finished();
  }

 private:
  // A split into too many parts becomes one into the lower values and the higher.
  Advice finished() {
    const std::span<const Index> values = box_.allowed(advice_.variable);
    std::set<Index> labels;
    for (const Index value : values) labels.insert(advice_.label_of_value[value]);
    if (labels.size() > most_parts) {
      for (const Index value : values)
        advice_.label_of_value[value] = value < values[values.size() / 2] ? 0 : 1;
    }
    return std::move(advice_);
  }

  const Value& value_of(Index k) const { return evaluation_.known(k)->value; }
  bool is_undecided(Index k) { return evaluation_.known(k) != nullptr && !range(k).is_a_point(); }
  Range range(Index k) { return evaluation_.range(k); }
  bool varies_by_table(const Value& x) const {
    return x.kind == Value::table && !box_.is_fixed(x.variable);
  }

  // Finding the margins.

  // It walks from the statement down to its comparisons. One that is a table is split at once.
  void find_margins() {
    std::set<Index> seen;
    std::vector<Margin> waiting{{evaluation_.program().results.front(), true}};
    while (!waiting.empty()) {
      const auto [k, must_be_true] = waiting.back();
      waiting.pop_back();
      if (evaluation_.known(k) == nullptr || !seen.insert(k).second) continue;
      advice_.stale.push_back(k);
      if (!is_undecided(k)) continue;
      const Instruction& statement = instructions_[k];
      if (varies_by_table(value_of(k))) {
        if (advice_.variable == no_index) split_by_truth(value_of(k));
      } else if (statement.operation == Operation::both) {
        for (const Index part : {statement.operands[1], statement.operands[0]})
          waiting.push_back({part, must_be_true});
      } else if (statement.operation == Operation::sum && statement.operands.size() == 1) {
        waiting.push_back({statement.operands[0], !must_be_true});
      } else if (statement.operation == Operation::at_most_zero ||
                 statement.operation == Operation::is_zero) {
        margins_.push_back(without_positive_factors({statement.operands[0], !must_be_true}));
      } else {
        blame_of_instructions_[k] += 1;
      }
    }
    // The exact tables of the statement never change.
    std::erase_if(advice_.stale,
                  [&](Index k) { return instructions_[k].operation == Operation::table; });
  }

  // The values at which it is undecided are taken one by one.
  void split_by_truth(const Value& statement) {
    advice_.variable = statement.variable;
    for (Index value = 0; const Range truth : statement.entries) {
      advice_.label_of_value.push_back(truth.is_a_point() ? static_cast<Index>(truth.low)
                                                          : value + 2);
      ++value;
    }
  }

  // A factor that keeps its sign, such as that of the last norm, has no part in the sign.
  Margin without_positive_factors(Margin margin) {
    while (true) {
      const Instruction& own = instructions_[margin.instruction];
      const std::vector<Index>& x = own.operands;
      advice_.stale.push_back(margin.instruction);
      if (std::ranges::any_of(x, [&](Index k) { return evaluation_.known(k) == nullptr; }))
        return margin;
      if (own.operation == Operation::sum && x.size() == 1 &&
          own.constant.magnitude() < 1e-9 * capped(range(margin.instruction).width())) {
        margin = {x[0], margin.must_be_high == (own.numbers[0].low > 0)};
      } else if (own.operation == Operation::product && range(x[1]).low > 0) {
        margin.instruction = x[0];
      } else {
        return margin;
      }
    }
  }

  // Blame.

  // Each margin counts by the share of its noise that must go. That is above 1 if it fails at its
  // worst input with no noise at all.
  void blame_margins() {
    std::vector<double> needs;
    for (const auto& [k, must_be_high] : margins_) {
      const Range x = range(k);
      const double noise = value_of(k).kind == Value::affine ? error_of(value_of(k)) : x.width();
      needs.push_back(std::clamp(capped((must_be_high ? -x.low : x.high) / noise), 1e-3, 10.0));
    }
    const double total = std::accumulate(needs.begin(), needs.end(), 0.0);
    for (std::size_t m = 0; m < margins_.size(); ++m) {
      const Value& x = value_of(margins_[m].instruction);
      const double blame = needs[m] / total;
      if (x.kind != Value::affine) {
        spread(margins_[m].instruction, blame);
        continue;
      }
      for (const auto& [symbol, coefficient] : x.noise)
        blame_for_noise(symbol, blame * std::abs(coefficient) / error_of(x));
      spread_over_variables(x, 1e-9 * blame);
    }
    if (margins_.empty()) return;

    const auto most = std::ranges::max_element(needs);
    const Margin worst = margins_[static_cast<std::size_t>(most - needs.begin())];
    std::vector<double> tables = tables_of(value_of(worst.instruction));
    for (double& entry : tables) entry = worst.must_be_high ? -entry : entry;
    worst_input_ = box_.highest_point(tables);
    // A try costs nearly as much as a box, so only a few of them get one.
    const Index scattered = std::accumulate(worst_input_->begin(), worst_input_->end(), 0U);
    is_worth_a_try_ = *most >= 0.999 && scattered % boxes_for_a_try == 0;
  }

  void blame_for_noise(Index instruction, double blame) {
    if (blame > least_blame / 100) blame_of_instructions_[instruction] += blame;
  }

  std::vector<double> tables_of(const Value& x) const {
    if (x.kind != Value::table) return x.tables;
    std::vector<double> tables(domain_.table_slots());
    for (const Index value : box_.allowed(x.variable))
      tables[domain_.first_slot(x.variable) + value] = capped(x.entries[value].middle());
    return tables;
  }

  std::vector<double> widths_of_tables(const Value& x) const {
    std::vector<double> widths;
    if (x.tables.empty()) return widths;
    widths.reserve(domain_.variables_with_tables().size());
    for (const Index v : domain_.variables_with_tables()) {
      Range range = no_reals;
      for (const Index value : box_.allowed(v))
        range = hull(range, {x.tables[domain_.first_slot(v) + value]});
      widths.push_back(range.width());
    }
    return widths;
  }

  void blame_variable(Index variable, const Value& cause, double blame) {
    Blame& own = blame_of_variables_[variable];
    own.total += blame;
    if (blame <= own.largest) return;
    own.largest = blame;
    own.cause = &cause;
  }

  void spread_over_variables(const Value& x, double blame) {
    const std::vector<double> widths = widths_of_tables(x);
    const double total = std::accumulate(widths.begin(), widths.end(), tiny);
    for (std::size_t k = 0; k < widths.size(); ++k)
      blame_variable(domain_.variables_with_tables()[k], x, blame * widths[k] / total);
  }

  // Divides the blame between the variables and the noise of x, by their shares of its width.
  // Tables may cancel, as those of two digits with a known sum do, so their share is what the noise
  // leaves. Returns the blame that is left for its radius.
  double spread(const Value& x, Range range, double blame) {
    if (varies_by_table(x)) {
      blame_variable(x.variable, x, blame);
      return 0;
    }
    if (x.kind != Value::affine) return blame;
    const double of_noise = 2 * error_of(x);
    const double of_tables = x.tables.empty() ? 0 : std::max(range.width() - of_noise, 0.0);
    const double share = blame / (of_tables + of_noise + tiny);
    spread_over_variables(x, share * of_tables);
    for (const auto& [symbol, coefficient] : x.noise)
      blame_for_noise(symbol, share * 2 * std::abs(coefficient));
    return share * 2 * x.radius;
  }

  void spread(Index instruction, double blame) {
    if (blame > least_blame / 100 && is_undecided(instruction))
      blame_for_noise(instruction, spread(value_of(instruction), range(instruction), blame));
  }

  // Divides the blame between the instructions, in proportion to their weights.
  void share_out(std::span<const Index> instructions, const std::vector<double>& weights,
                 double blame) {
    const double total = std::accumulate(weights.begin(), weights.end(), tiny);
    for (std::size_t k = 0; k < instructions.size(); ++k)
      spread(instructions[k], blame * weights[k] / total);
  }

  // The instruction that a message should name. For a mean that is its softmax, and for a product
  // with the factor of a norm it is that factor.
  Index origin_of(Index k) const {
    const Instruction& own = instructions_[k];
    if (own.operation == Operation::weight || own.operation == Operation::mean)
      return own.operands.front();
    const bool has_a_function = own.operation == Operation::product &&
                                instructions_[own.operands[1]].operation == Operation::function;
    return has_a_function ? own.operands[1] : k;
  }

  void pass_on(Index k, double blame) {
    const Instruction& own = instructions_[k];
    advice_.stale.push_back(k);
    if (own.operation != Operation::sum && blame > blame_of_the_loosest_) {
      blame_of_the_loosest_ = blame;
      advice_.loosest = origin_of(k);
    }
    if (own.operation == Operation::weight || own.operation == Operation::mean)
      return pass_on_from_attention(k, blame);

    std::vector<double> weights;
    for (std::size_t i = 0; i < own.operands.size(); ++i) {
      const Index x = own.operands[i];
      if (own.operation == Operation::sum) {
        weights.push_back(capped(own.numbers[i].magnitude() * value_of(x).range.width()));
        continue;
      }
      double weight = is_undecided(x) ? 1 : 0;
      if (own.operation == Operation::choice && i == 0) weight *= 10;
      weights.push_back(weight);
    }
    share_out(own.operands, weights, blame);
  }

  // Once the query's token is fixed, the scores of a first layer are tables, and attention is
  // nearly exact. That token is the one that most of their products of two tables have.
  void blame_the_query(Index softmax, double blame) {
    std::map<Index, std::size_t> products_with;
    for (const Index score : instructions_[softmax].operands) {
      for (const Noise& noise : value_of(score).noise) {
        const Instruction& product = instructions_[noise.symbol];
        const auto is_a_table = [&](Index k) { return value_of(k).kind == Value::table; };
        if (product.operation == Operation::sum) continue;
        if (product.operation != Operation::product ||
            !std::ranges::all_of(product.operands, is_a_table))
          return;  // it is in a later layer
        const Index left = value_of(product.operands[0]).variable;
        const Index right = value_of(product.operands[1]).variable;
        if (box_.is_fixed(left) || box_.is_fixed(right)) {
          advice_.stale.push_back(noise.symbol);
        } else {
          for (const Index variable : {left, right}) ++products_with[variable];
          unfixed_products_.push_back(noise.symbol);
        }
      }
    }
    if (products_with.empty()) return;
    const auto most = std::ranges::max_element(products_with, {}, [](auto& x) { return x.second; });
    blame_of_variables_[most->first].as_a_query += blame;
  }

  // The error of M/D grows with the widths of both. The blame that their variables and noise
  // symbols do not take goes to the scores and the values of the positions.
  void pass_on_from_attention(Index k, double blame) {
    const Index softmax = instructions_[k].operands.front();
    const Softmax& weights = *evaluation_.known(softmax)->softmax;
    advice_.stale.push_back(softmax);
    blame_of_softmaxes_[softmax] += blame;
    const Value& numerator = evaluation_.known(k)->mean->numerator;
    const double rest = spread(numerator, numerator.range, blame / 2) +
                        spread(weights.total, weights.total.range, blame / 2);

    const auto values = std::span(instructions_[k].operands).subspan(1);
    std::vector<double> of_scores, of_values;
    for (std::size_t j = 0; j < weights.exponentials.size(); ++j) {
      const Range exponential = weights.exponentials[j].range;
      of_scores.push_back(capped(exponential.width()));
      if (j < values.size())
        of_values.push_back(capped(exponential.high * value_of(values[j]).range.width()));
    }
    share_out(instructions_[softmax].operands, of_scores, rest * 3 / 4);
    share_out(values, of_values, rest / 4);
  }

  // The split.

  void choose_a_split() {
    const auto most = std::ranges::max_element(blame_of_variables_, {}, &Blame::total);
    const auto query = std::ranges::max_element(blame_of_variables_, {}, &Blame::as_a_query);
    if (query->as_a_query > most->total / 4) {
      split_into_values(static_cast<Index>(query - blame_of_variables_.begin()));
      advice_.stale.insert(advice_.stale.end(), unfixed_products_.begin(), unfixed_products_.end());
    } else if (most->cause == nullptr || !halve(*most->cause)) {
      Index token = 0;
      while (box_.is_fixed(token)) ++token;
      split_into_values(token);
    }
    // The part with the highest label is searched first.
    if (!worst_input_) return;
    const Index first = advice_.label_of_value[(*worst_input_)[advice_.variable]];
    std::ranges::replace(advice_.label_of_value, first, no_index);
  }

  void split_into_values(Index variable) {
    advice_.variable = variable;
    advice_.label_of_value.resize(domain_.size_of(variable));
    std::iota(advice_.label_of_value.begin(), advice_.label_of_value.end(), 0);
  }

  // Takes the variable whose values, cut at their midpoint, leave x the narrowest ranges.
  bool halve(const Value& x) {
    const std::vector<Range> given = box_.ranges_given_each_value(tables_of(x));
    double narrowest = infinity;
    double best_midpoint = 0;
    for (Index v = 0; v < domain_.variables(); ++v) {
      if (box_.is_fixed(v)) continue;
      const Range* const own = &given[domain_.first_slot(v)];
      Range middles = no_reals;
      for (const Index value : box_.allowed(v)) middles = hull(middles, {own[value].middle()});
      std::array<Range, 2> halves{no_reals, no_reals};
      for (const Index value : box_.allowed(v)) {
        Range& half = halves[own[value].middle() > middles.middle() ? 1 : 0];
        half = hull(half, own[value]);
      }
      const double widths = halves[0].width() + halves[1].width();
      if (!(0 <= widths && widths < narrowest * (1 - 1e-9))) continue;
      narrowest = widths;
      best_midpoint = middles.middle();
      advice_.variable = v;
    }
    if (advice_.variable == no_index) return false;
    for (Index value = 0; value < domain_.size_of(advice_.variable); ++value) {
      const Range range = given[domain_.first_slot(advice_.variable) + value];
      advice_.label_of_value.push_back(range.middle() > best_midpoint ? 1 : 0);
    }
    return true;
  }

  void try_the_worst_input() {
    const Program& program = evaluation_.program();
    Evaluation there(program, box_.at(*worst_input_), evaluation_.without(advice_.stale));
    if (there.range(program.results.front()) == Range{0}) advice_.suspect = worst_input_;
    advice_.work = there.work();
  }

  struct Blame {
    double total = 0, as_a_query = 0;
    double largest = 0;
    const Value* cause = nullptr;  // the value that gave it the largest blame
  };

  Evaluation& evaluation_;
  const Box& box_;
  const Domain& domain_;
  const std::vector<Instruction>& instructions_;
  std::vector<Margin> margins_;
  std::map<Index, double> blame_of_instructions_, blame_of_softmaxes_;
  std::vector<Index> unfixed_products_;
  std::vector<Blame> blame_of_variables_;
  double blame_of_the_loosest_ = 0;
  std::optional<Point> worst_input_;
  bool is_worth_a_try_ = false;
  Advice advice_;
};

}  // namespace

Advice advise(Evaluation& evaluation) { return Adviser(evaluation).advice(); }

}  // namespace lemmacheck::detail::bounds
