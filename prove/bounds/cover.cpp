// The parts of a conjunction take turns, so that a hard one does not hide a false one. Threads
// work on boxes for a short round. Between the rounds, the calling thread does all that needs a
// Real.

#include "prove/bounds/cover.hpp"

#include <cfenv>
#include <deque>
#include <future>
#include <map>

#include "lib/number/flint/enclosures.hpp"
#include "lib/number/formula/substitution.hpp"

namespace lemmacheck::detail::bounds {
namespace {

constexpr std::uint64_t work_of_a_round = 50'000;
constexpr std::size_t most_inputs_of_a_round = 16;
// Each exception must then be run, so a large domain may have only a few.
constexpr double small_domain = 4096;
constexpr std::size_t most_exceptions_in_a_large_domain = 16;

// The host may round another way, or flush subnormal numbers to 0, as PyTorch can.
class DefaultRounding {
 public:
  DefaultRounding() {
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultRounding(const DefaultRounding&) = delete;
  ~DefaultRounding() { std::fesetenv(&before_); }

 private:
  std::fenv_t before_{};
};

// One part of the conjunction.
struct Task {
  Formula statement;
  std::optional<Program> program{};  // from its first turn until it is proved
  std::size_t branches = 1;          // how many are not finished
  double settled = 0;
  std::uint64_t boxes = 0;
  std::map<Index, std::size_t> times_loosest{};
};

bool has_rounding_errors(const Task& task) { return task.program.value().has_rounding_errors; }

struct OpenBox {
  Box box;
  std::shared_ptr<const Inheritance> inherited{};
};

// What a thread did in one round.
struct Round {
  double settled = 0;
  std::uint64_t boxes = 0, work = 0;
  std::vector<Index> loosest{};
  std::vector<Box> single_inputs{};  // those that bounds did not decide
  std::optional<Point> suspect{};
};

// Boxes of one task, which one thread at a time searches depth first.
struct Branch {
  Task* task;
  std::vector<OpenBox> stack{};

  Round run(const Strategy& strategy) {
    Round round;
    while (!stack.empty() && round.work < work_of_a_round && !round.suspect &&
           round.single_inputs.size() < most_inputs_of_a_round) {
      OpenBox open = std::move(stack.back());
      stack.pop_back();
      visit(std::move(open), strategy, round);
    }
    return round;
  }

  void visit(OpenBox open, const Strategy& strategy, Round& round) {
    const Program& program = task->program.value();
    const bool has_one_input = open.box.has_one_input();
    Evaluation evaluation(program, std::move(open.box), open.inherited);
    const Box& box = evaluation.box();
    const Range truth = evaluation.range(program.results.front());
    if (truth == Range{1}) {
      round.settled += box.share();
    } else if (truth == Range{0}) {
      round.suspect = box.highest_point({});
      round.single_inputs.push_back(box);  // in case exact arithmetic cannot confirm it
    } else if (has_one_input && open.inherited) {
      stack.push_back({box});
    } else if (has_one_input) {
      round.single_inputs.push_back(box);
    } else {
      Advice advice = strategy(evaluation);
      round.suspect = std::move(advice.suspect);
      round.loosest.push_back(advice.loosest);
      round.work += advice.work;
      const auto inherited = evaluation.without(std::move(advice.stale));
      advice.label_of_value.resize(program.domain.size_of(advice.variable));
      for (Box& part : box.split(advice.variable, advice.label_of_value))
        stack.push_back({std::move(part), inherited});
    }
    ++round.boxes;
    round.work += evaluation.work();
  }
};

class Cover {
 public:
  Cover(const Hypotheses& hypotheses, const Strategy& strategy, const Limits& limits)
      : hypotheses_(hypotheses), strategy_(strategy), limits_(limits) {}

  Outcome of(const Formula& statement) && {
    add_tasks(statement);
    while (!branches_.empty() && outcome_.kind != Outcome::refuted && is_within_limits()) {
      run_a_round();
      allow_interruption();
      if (limits_.on_progress) limits_.on_progress(settled());
    }
    if (outcome_.kind != Outcome::refuted && branches_.empty() && !has_a_gap_ &&
        !has_too_many_inputs())
      outcome_.kind = Outcome::proved;
    outcome_.settled = settled();
    for (const Task& task : tasks_) {
      outcome_.boxes += task.boxes;
      outcome_.parts += is_hard(task) ? 1U : 0U;
    }
    outcome_.loosest = loosest();
    return std::move(outcome_);
  }

 private:
  // Most parts are side conditions, which hold with the tokens anywhere in their ranges.
  void add_tasks(const Formula& statement) {
    const std::vector<Formula> parts = parts_to_prove(statement);
    const Program all = compile(parts, hypotheses_.tokens, Variables::none);
    Evaluation roughly(all, Box(all.domain));
    for (std::size_t k = 0; k < parts.size(); ++k) {
      allow_interruption();
      if (roughly.range(all.results[k]) == Range{1}) continue;
      tasks_.push_back({!hypotheses_.rest || given_the_earlier(parts[k])});
      branches_.push_back({&tasks_.back()});
    }
  }

  // A part may assume those before it. So a model that is fed its own argmax is proved as if it
  // were fed the right token.
  Formula given_the_earlier(Formula part) {
    const auto is_an_argmax = [&](const Real& x) {
      return std::ranges::any_of(argmaxes_, [&](const Real& y) { return is_same_formula(x, y); });
    };
    const auto is_a_leaf = [&](const Real& x) { return is_closed_part(x) || is_an_argmax(x); };
    const auto own = argmax_and_value(part);
    if (!argmaxes_.empty() && std::ranges::any_of(parts_of({part}, is_a_leaf), is_an_argmax)) {
      try {
        part = Formula(Substitution(argmaxes_, their_values_).value_of(part));
      } catch (const std::domain_error&) {
        return part;
      }
    }
    if (own && !is_an_argmax(own->first)) {
      argmaxes_.push_back(own->first);
      their_values_.push_back(own->second);
    }
    return part;
  }

  bool is_within_limits() const {
    return work_ < limits_.work &&
           (!limits_.deadline || std::chrono::steady_clock::now() < *limits_.deadline) &&
           !has_too_many_inputs();
  }

  // A thread that has no branch takes the largest box of another.
  std::vector<Branch> next_branches() {
    std::vector<Branch> next;
    for (; !branches_.empty() && next.size() < std::max(limits_.threads, 1U);
         branches_.pop_front()) {
      Branch& branch = next.emplace_back(std::move(branches_.front()));
      Task& task = *branch.task;
      if (task.program) continue;
      task.program = compile({task.statement}, hypotheses_.tokens, Variables::discrete);
      branch.stack.push_back({Box(task.program->domain)});
    }
    for (std::size_t k = 0; k < next.size(); ++k) {
      while (next.size() < limits_.threads && next[k].stack.size() > 1) {
        Branch part{next[k].task, {std::move(next[k].stack.front())}};
        next[k].stack.erase(next[k].stack.begin());
        ++part.task->branches;
        next.push_back(std::move(part));
      }
    }
    return next;
  }

  void run_a_round() {
    std::vector<Branch> next = next_branches();
    std::vector<std::future<Round>> rounds;
    for (Branch& branch : next) {
      const auto here = [&] { return branch.run(strategy_); };
      const auto in_a_helper = [here] {
        const HelperThread until_it_returns;
        return here();
      };
      rounds.push_back(rounds.empty() ? std::async(std::launch::deferred, here)
                                      : std::async(std::launch::async, in_a_helper));
    }
    for (const std::future<Round>& round : rounds) round.wait();
    for (std::size_t k = 0; k < next.size(); ++k) {
      Task& task = *next[k].task;
      take(rounds[k].get(), task);
      if (!next[k].stack.empty()) {
        branches_.push_back(std::move(next[k]));
      } else if (--task.branches == 0 && !has_a_gap_ && outcome_.inputs.empty()) {
        task.program.reset();
      }
    }
  }

  void take(const Round& round, Task& task) {
    task.settled += round.settled;
    task.boxes += round.boxes;
    work_ += round.work;
    for (const Index instruction : round.loosest) {
      if (instruction != no_index) ++task.times_loosest[instruction];
    }
    if (outcome_.kind == Outcome::refuted) return;
    if (round.suspect) {
      const RealVector input = input_at(*round.suspect, task);
      if (has_rounding_errors(task) || exact_truth(task, input) == false) return refute(input);
    }
    for (const Box& box : round.single_inputs) {
      const RealVector input = input_at(box.highest_point({}), task);
      const std::optional<bool> truth = exact_truth(task, input);
      if (truth == false) return refute(input);
      if (!truth && has_rounding_errors(task)) {
        add_exceptions(input, task);
      } else if (truth && box.has_one_input()) {
        task.settled += box.share();
      } else {
        has_a_gap_ = true;
        add_input(input);
      }
    }
  }

  void add_input(const RealVector& input) {
    if (inputs_.insert(input).second) outcome_.inputs.push_back(input);
  }

  bool has_too_many_inputs() const {
    return hypotheses_.inputs() > small_domain &&
           outcome_.inputs.size() > most_exceptions_in_a_large_domain;
  }

  // The input, with each choice of the tokens that the task does not depend on.
  void add_exceptions(RealVector input, const Task& task, std::size_t from = 0) {
    if (has_too_many_inputs()) return;
    const std::vector<Token>& all = hypotheses_.tokens;
    const auto is_its_own = [&](const Token& token) {
      return std::ranges::any_of(task.program.value().tokens, [&](const Token& own) {
        return is_same_formula(own.unknown, token.unknown);
      });
    };
    while (from < all.size() && is_its_own(all[from])) ++from;
    if (from == all.size()) return add_input(input);
    for (const Rational& value : all[from].values) {
      input[from] = value;
      add_exceptions(input, task, from + 1);
    }
  }

  void refute(const RealVector& input) {
    outcome_.kind = Outcome::refuted;
    outcome_.inputs = {input};
  }

  // A token that the task does not depend on gets its first value.
  RealVector input_at(const Point& point, const Task& task) const {
    const std::vector<Token>& own = task.program.value().tokens;
    RealVector input;
    for (std::size_t k = 0; const auto& [unknown, values] : hypotheses_.tokens) {
      const bool is_own = k < own.size() && is_same_formula(own[k].unknown, unknown);
      input.emplace_back(values.at(is_own ? point.at(k++) : 0));
    }
    return input;
  }

  // It is false where something has no value.
  std::optional<bool> exact_truth(const Task& task, const RealVector& input) {
    if (has_rounding_errors(task)) return {};
    RealVector unknowns;
    for (const Token& token : hypotheses_.tokens) unknowns.push_back(token.unknown);
    work_ += 10 * task.program.value().instructions.size();
    try {
      const Formula truth(Substitution(unknowns, input).value_of(task.statement));
      return is_concrete(truth) ? std::optional(truth.is(true)) : std::nullopt;
    } catch (const std::domain_error&) {
      return false;
    } catch (const Undecided&) {
      return {};
    }
  }

  // For messages.

  // Whether it has needed more than one box, or is not finished.
  static bool is_hard(const Task& task) { return task.boxes > 1 || task.branches > 0; }

  double settled() const {
    double sum = 0;
    double count = 0;
    for (const Task& task : tasks_) {
      sum += is_hard(task) ? task.settled : 0;
      count += is_hard(task) ? 1 : 0;
    }
    return count > 0 ? std::min(sum / count, 1.0) : 1;
  }

  std::optional<Instruction> loosest() const {
    std::optional<Instruction> part;
    std::size_t most = 0;
    for (const Task& task : tasks_) {
      for (const auto& [instruction, times] : task.times_loosest) {
        if (!task.program || times <= most) continue;
        most = times;
        part = task.program->instructions.at(instruction);
      }
    }
    return part;
  }

  const DefaultRounding while_it_runs_;
  const Hypotheses& hypotheses_;
  const Strategy& strategy_;
  const Limits& limits_;
  RealVector argmaxes_, their_values_;
  std::deque<Task> tasks_;
  std::deque<Branch> branches_;
  std::uint64_t work_ = 0;
  bool has_a_gap_ = false;  // a box that is neither proved nor an exception
  std::set<RealVector, ByFormula> inputs_;
  Outcome outcome_;
};

}  // namespace

Outcome cover(const Hypotheses& hypotheses, const Formula& statement, const Strategy& strategy,
              const Limits& limits) {
  return Cover(hypotheses, strategy, limits).of(statement);
}

}  // namespace lemmacheck::detail::bounds
