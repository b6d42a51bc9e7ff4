// Affine arithmetic, in which each function of one discrete variable stays exact as a table.

#include "prove/bounds/value.hpp"

#include <array>

namespace lemmacheck::detail::bounds {
namespace {

// No product of two such numbers overflows.
constexpr double largest_in_a_form = 1 / tiny;
// A form with more noise symbols gives up its smallest.
constexpr std::size_t long_noise = 64;

// For a nonnegative result of at most `roundings` additions and multiplications.
double with_allowance(double x, std::size_t roundings) {
  return x * (1 + 2 * unit_roundoff * static_cast<double>(roundings + 2)) + tiny;
}

bool varies_by_table(const Box& box, const Operand& x) {
  return x.value->kind == Value::table && !box.is_fixed(x.value->variable) && !x.range.is_a_point();
}

bool is_a_form(const Operand& x) { return x.value->kind == Value::affine && !x.range.is_a_point(); }

Range narrowed(const Box& box, const Operand& x) {
  return x.value->kind == Value::table ? intersection(x.range, range_in(box, *x.value)) : x.range;
}

// Operands that together depend on at most one variable, so that they can be taken value by value.
class OneVariable {
 public:
  explicit OneVariable(const Box& box) : box_(box) {}

  void add(const Operand& x) {
    const bool is_a_table = varies_by_table(box_, x);
    fits_ = fits_ && !is_a_form(x) &&
            (!is_a_table || variable_ == no_index || variable_ == x.value->variable);
    if (is_a_table) variable_ = x.value->variable;
  }
  bool fits() const { return fits_; }

  Range entry(const Operand& x, Index value) const {
    if (x.value->kind != Value::table) return x.range;
    if (x.value->variable == variable_) return x.value->entries[value];
    return x.range.is_a_point() ? x.range : x.value->entries[box_.allowed(x.value->variable)[0]];
  }

  Value table_of(const auto& entry_at) const {
    if (variable_ == no_index) return {.range = entry_at(0)};
    Value result{.kind = Value::table, .range = no_reals, .variable = variable_};
    result.entries.resize(box_.domain().size_of(variable_), all_reals);
    for (const Index value : box_.allowed(variable_))
      result.range = hull(result.range, result.entries[value] = entry_at(value));
    return result;
  }

 private:
  const Box& box_;
  Index variable_ = no_index;
  bool fits_ = true;
};

// The operation on each value of the one variable, if the operands depend on no other.
template <class... Operands>
std::optional<Value> by_table(const Box& box, const auto& operation, const Operands&... operands) {
  OneVariable one(box);
  (one.add(operands), ...);
  if (!one.fits()) return {};
  return one.table_of([&](Index value) { return operation(one.entry(operands, value)...); });
}

// An affine form that is being added up.
class FormSum {
 public:
  FormSum(const Box& box, Range constant) : box_(box), rest_(constant) {}

  void add(Range coefficient, const Operand& x) {
    const bool is_moderate = coefficient.magnitude() < largest_in_a_form &&
                             x.range.magnitude() < largest_in_a_form && !coefficient.contains(0);
    if (is_moderate && varies_by_table(box_, x)) return add_table(coefficient, x);
    if (is_moderate && is_a_form(x)) return add_form(coefficient, x);
    rest_ = rest_ + coefficient * narrowed(box_, x);
  }

  // Each number of the form is a sum of at most `terms_` products. So all their rounding errors
  // together are at most γ·Σ|factor|·size, with γ just above terms·u.
  Value finished(Range range) && {
    if (!(rest_.magnitude() + sizes_ < largest_in_a_form)) return {.range = range};
    rest_ = rest_ + Range{form_.centre};
    form_.centre = rest_.middle();
    const double rounding = unit_roundoff * static_cast<double>(terms_ + 1) * sizes_;
    form_.radius =
        with_allowance(form_.radius + rounding + radius_about(rest_, form_.centre), 4 * terms_ + 4);
    form_.range = range;
    form_.size = size_of_the_form();
    return std::move(form_);
  }

 private:
  double* tables() {
    form_.tables.resize(box_.domain().table_slots());
    return form_.tables.data();
  }

  void add_table(Range coefficient, const Operand& operand) {
    const Value& x = *operand.value;
    double* const slots = tables() + box_.domain().first_slot(x.variable);
    double radius = 0;
    double size = 0;
    for (const Index value : box_.allowed(x.variable)) {
      const Range entry = coefficient * intersection(x.entries[value], operand.range);
      const double middle = entry.middle();
      slots[value] += middle;
      radius = std::max({radius, entry.high - middle, middle - entry.low});
      size = std::max(size, std::abs(middle));
    }
    form_.radius += radius;
    sizes_ += size;
    ++terms_;
  }

  // c·x = m·x + (c − m)·x, for the middle m of the coefficient c.
  void add_form(Range coefficient, const Operand& operand) {
    const Value& x = *operand.value;
    const double factor = coefficient.middle();
    rest_ = rest_ + (coefficient - Range{factor}) * operand.range;
    form_.centre += factor * x.centre;
    if (!x.tables.empty()) {
      double* const slots = tables();
      for (std::size_t k = 0; k < x.tables.size(); ++k) slots[k] += factor * x.tables[k];
    }
    add_noise(factor, x.noise);
    form_.radius += std::abs(factor) * x.radius;
    sizes_ += std::abs(factor) * x.size;
    ++terms_;
  }

  void add_noise(double factor, const std::vector<Noise>& noise) {
    merged_.clear();
    merged_.reserve(form_.noise.size() + noise.size() + 1);
    auto own = form_.noise.begin();
    for (const auto& [symbol, coefficient] : noise) {
      while (own != form_.noise.end() && own->symbol < symbol) merged_.push_back(*own++);
      const bool is_shared = own != form_.noise.end() && own->symbol == symbol;
      merged_.push_back({symbol, factor * coefficient + (is_shared ? own++->coefficient : 0)});
    }
    merged_.insert(merged_.end(), own, form_.noise.end());
    std::swap(merged_, form_.noise);
  }

  double size_of_the_form() const {
    double size = std::abs(form_.centre) + total_noise(form_) + form_.radius;
    const Domain& domain = box_.domain();
    if (!form_.tables.empty()) {
      for (const Index v : domain.variables_with_tables()) {
        double largest = 0;
        for (const Index value : box_.allowed(v))
          largest = std::max(largest, std::abs(form_.tables[domain.first_slot(v) + value]));
        size += largest;
      }
    }
    return with_allowance(size, form_.noise.size() + domain.variables() + 2);
  }

  const Box& box_;
  Value form_{.kind = Value::affine};
  Range rest_;
  double sizes_ = 0;
  std::size_t terms_ = 0;
  std::vector<Noise> merged_;
};

Value form_of(const Box& box, Range constant, std::span<const Term> terms, Range range) {
  FormSum form(box, constant);
  for (const auto& [coefficient, operand] : terms) form.add(coefficient, operand);
  return std::move(form).finished(range);
}

}  // namespace

double total_noise(const Value& x) {
  double total = 0;
  for (const Noise& each : x.noise) total += std::abs(each.coefficient);
  return total;
}

Range range_in(const Box& box, const Value& x) {
  if (x.kind == Value::interval || x.range.is_a_point()) return x.range;
  Range range = no_reals;
  if (x.kind == Value::table) {
    for (const Index value : box.allowed(x.variable)) range = hull(range, x.entries[value]);
  } else {
    range = Range{x.centre} + (x.tables.empty() ? Range() : box.range_of(x.tables)) +
            within(with_allowance(total_noise(x) + x.radius, x.noise.size() + 1));
  }
  return intersection(range, x.range);
}

Value sum(const Box& box, Range constant, std::span<const Term> terms) {
  OneVariable one(box);
  for (const Term& term : terms) one.add(term.operand);
  if (one.fits()) {
    return one.table_of([&](Index value) {
      Range total = constant;
      for (const auto& [coefficient, x] : terms) total = total + coefficient * one.entry(x, value);
      return total;
    });
  }
  Range range = constant;
  for (const auto& [coefficient, x] : terms) range = range + coefficient * narrowed(box, x);
  return form_of(box, constant, terms, range);
}

// x·y = b·x + a·y − a·b + (x − a)·(y − b), for the middles a and b of their ranges.
Value product(const Box& box, const Operand& x, const Operand& y) {
  const bool is_a_square = x.value == y.value;
  const auto times = [&](Range p, Range q) { return is_a_square ? square(p) : p * q; };
  if (std::optional<Value> table = by_table(box, times, x, y)) return *std::move(table);
  const Range range = times(x.range, y.range);
  if (!x.range.is_finite() || !y.range.is_finite()) return {.range = range};

  const auto varies = [&](const Operand& z) { return is_a_form(z) || varies_by_table(box, z); };
  if (!varies(x) || !varies(y)) {
    const Term term = varies(x) ? Term{narrowed(box, y), x} : Term{narrowed(box, x), y};
    return form_of(box, {0}, {&term, 1}, range);
  }
  const Range a{x.range.middle()};
  const Range b{y.range.middle()};
  return form_of(box, times(x.range - a, y.range - b) - a * b,
                 std::array<Term, 2>{{{b, x}, {a, y}}}, range);
}

Value applied(const Box& box, Function f, const Operand& x) {
  const auto of_range = [&](Range entry) { return image(f, entry); };
  if (std::optional<Value> table = by_table(box, of_range, x)) return *std::move(table);
  const Range range = image(f, x.range);
  const std::optional<Line> line = secant(f, x.range);
  if (!line) return as_affine(range);
  const Term term{{line->slope}, x};
  return form_of(box, line->offset, {&term, 1}, range);
}

// otherwise + condition·(then − otherwise).
Value chosen(const Box& box, const Operand& condition, const Operand& then,
             const Operand& otherwise) {
  const auto choice = [](Range truth, Range x, Range y) {
    if (!truth.is_a_point()) return hull(x, y);
    return truth.low == 1 ? x : y;
  };
  if (std::optional<Value> table = by_table(box, choice, condition, then, otherwise))
    return *std::move(table);
  const Value gap = sum(box, {0}, std::array<Term, 2>{{{{1}, then}, {{-1}, otherwise}}});
  const Value change = product(box, condition, {&gap, range_in(box, gap)});
  return form_of(box, {0}, std::array<Term, 2>{{{{1}, otherwise}, {{1}, as_operand(change)}}},
                 hull(then.range, otherwise.range));
}

Value tested(const Box& box, const Operand& x, Range (*truth_of)(Range)) {
  return by_table(box, truth_of, x).value_or(Value{.range = truth_of(x.range)});
}

Value as_affine(Range range) {
  if (range.is_a_point() || !(range.magnitude() < largest_in_a_form)) return {.range = range};
  Value form{.kind = Value::affine, .range = range, .centre = range.middle()};
  form.radius = radius_about(range, form.centre);
  form.size = with_allowance(std::abs(form.centre) + form.radius, 1);
  return form;
}

void name_the_error(Value& x, Index symbol) {
  if (x.kind == Value::affine && x.range.width() < x.radius) x = as_affine(x.range);
  if (x.kind != Value::affine) return;
  if (x.noise.size() > long_noise) {
    const double negligible = 0x1p-20 * total_noise(x);
    std::erase_if(x.noise, [&](const Noise& each) {
      const bool is_negligible = std::abs(each.coefficient) < negligible;
      if (is_negligible) x.radius = sum_up(x.radius, std::abs(each.coefficient));
      return is_negligible;
    });
  }
  x.noise.push_back({symbol, x.radius});
  x.radius = 0;
}

}  // namespace lemmacheck::detail::bounds
