// An operation on functions of two variables makes a new variable, whose values are the pairs of
// their results. That is done only if it makes no cycle among the links. Otherwise the part is left
// to affine arithmetic, like any that has many values.

#include "prove/bounds/discrete.hpp"

#include <map>
#include <numeric>

namespace lemmacheck::detail::bounds {
namespace {

constexpr std::size_t most_values_of_a_sum = 256;
constexpr std::size_t most_pairs = 4096;
constexpr int largest_factor = 100;

// The distinct values of a table, and which of them it has at each value of its variable.
struct Classes {
  explicit Classes(const Table& table) : values(table.values) {
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    for (const Rational& x : table.values)
      class_of.push_back(static_cast<Index>(std::ranges::lower_bound(values, x) - values.begin()));
  }
  Index count() const { return static_cast<Index>(values.size()); }

  Vector values;
  std::vector<Index> class_of;
};

// The variables, and the ways in which a function of one is a function of another.
class Forest {
 public:
  std::vector<Index> sizes;
  std::vector<Link> links;

  Index new_variable(std::size_t size, bool is_a_pair = false) {
    sizes.push_back(static_cast<Index>(size));
    is_a_pair_.push_back(is_a_pair);
    links_at_.emplace_back();
    trees_.push_back(static_cast<Index>(trees_.size()));
    return trees_.back();
  }

  // The same function of a variable that has one value for each of its own.
  Table on_its_own_variable(Table table) {
    if (!is_a_pair_[table.variable]) return table;
    Classes classes(table);
    for (Table& form : forms_of(table)) {
      if (form.values.size() == classes.count()) return std::move(form);
    }
    const Index own = new_variable(classes.count());
    std::vector<Index> identity(classes.count());
    std::iota(identity.begin(), identity.end(), 0);
    link({own, std::move(identity)}, {table.variable, classes.class_of}, classes.count());
    return {own, std::move(classes.values)};
  }

  // Both as functions of one variable.
  std::optional<std::pair<Table, Table>> joined(const Table& x, const Table& y, bool may_link) {
    if (x.variable == y.variable) return std::pair(x, y);
    if (tree_of(x.variable) != tree_of(y.variable)) return may_link ? paired(x, y) : std::nullopt;
    const std::vector<Table> forms_of_y = forms_of(y);
    for (const Table& form : forms_of(x)) {
      const auto same = std::ranges::find(forms_of_y, form.variable, &Table::variable);
      if (same != forms_of_y.end()) return std::pair(form, *same);
    }
    return {};
  }

 private:
  Index tree_of(Index variable) {
    while (trees_[variable] != variable) variable = trees_[variable] = trees_[trees_[variable]];
    return variable;
  }

  void link(LinkEnd x, LinkEnd y, Index classes) {
    trees_[tree_of(x.variable)] = tree_of(y.variable);
    for (const Index end : {x.variable, y.variable}) links_at_[end].push_back(links.size());
    links.push_back({std::move(x), std::move(y), classes});
  }

  std::optional<std::pair<Table, Table>> paired(const Table& x, const Table& y) {
    const Classes left(x);
    const Classes right(y);
    const std::size_t size = left.values.size() * right.values.size();
    if (size > most_pairs) return {};
    const Index pair = new_variable(size, true);
    LinkEnd to_left{pair, {}}, to_right{pair, {}};
    std::pair<Table, Table> forms{{pair, {}}, {pair, {}}};
    for (Index k = 0; k < size; ++k) {
      const Index left_class = k / right.count();
      const Index right_class = k % right.count();
      to_left.class_of.push_back(left_class);
      to_right.class_of.push_back(right_class);
      forms.first.values.push_back(left.values[left_class]);
      forms.second.values.push_back(right.values[right_class]);
    }
    link({x.variable, left.class_of}, std::move(to_left), left.count());
    link({y.variable, right.class_of}, std::move(to_right), right.count());
    return forms;
  }

  // A table crosses a link if it has one value in each class.
  static std::optional<Table> across(const Link& link, const Table& table) {
    const bool is_child = link.child.variable == table.variable;
    const LinkEnd& from = is_child ? link.child : link.parent;
    const LinkEnd& to = is_child ? link.parent : link.child;
    std::vector<const Rational*> of_class(link.classes);
    for (std::size_t k = 0; k < table.values.size(); ++k) {
      const Rational*& value = of_class[from.class_of[k]];
      if (value != nullptr && *value != table.values[k]) return {};
      value = &table.values[k];
    }
    Table form{to.variable, {}};
    for (const Index k : to.class_of) form.values.push_back(*of_class[k]);
    return form;
  }

  // The table as a function of each variable that determines it, the nearest first.
  std::vector<Table> forms_of(const Table& table) const {
    std::vector<Table> forms{table};
    std::vector<std::size_t> came_by{SIZE_MAX};
    for (std::size_t k = 0; k < forms.size(); ++k) {
      for (const std::size_t link : links_at_[forms[k].variable]) {
        std::optional<Table> form =
            link == came_by[k] ? std::nullopt : across(links[link], forms[k]);
        if (!form) continue;
        forms.push_back(*std::move(form));
        came_by.push_back(link);
      }
    }
    return forms;
  }

  std::vector<bool> is_a_pair_;
  std::vector<std::vector<std::size_t>> links_at_;
  std::vector<Index> trees_;  // as in union-find
};

using Sum = std::optional<TableSum>;

bool is_short(const Rational& x) {
  return x.numerator().to_integer() && x.denominator().to_integer();
}

// Nothing if a fraction has grown long, since doubles are much quicker then.
Sum sum_of(Table table) {
  if (!std::ranges::all_of(table.values, is_short)) return {};
  const auto is_the_first = [&](const Rational& x) { return x == table.values.front(); };
  if (std::ranges::all_of(table.values, is_the_first)) return TableSum{table.values.front()};
  return TableSum{0, {std::move(table)}};
}

Sum scaled(const Rational& factor, TableSum x) {
  if (!is_short(factor)) return {};
  if (factor == 0) return TableSum{0};
  x.constant *= factor;
  for (Table& table : x.tables) {
    for (Rational& value : table.values) value *= factor;
    if (!std::ranges::all_of(table.values, is_short)) return {};
  }
  return x;
}

Sum added(Sum x, const Sum& y) {
  if (!x || !y) return {};
  x->constant += y->constant;
  for (const Table& table : y->tables) {
    const auto place = std::ranges::lower_bound(x->tables, table.variable, {}, &Table::variable);
    if (place == x->tables.end() || place->variable != table.variable) {
      x->tables.insert(place, table);
      continue;
    }
    for (std::size_t k = 0; k < table.values.size(); ++k) place->values[k] += table.values[k];
    if (std::ranges::adjacent_find(place->values, std::not_equal_to()) != place->values.end())
      continue;
    x->constant += place->values.front();
    x->tables.erase(place);
  }
  return x;
}

bool has_few_values(const TableSum& x) {
  std::set<Rational> sums{0};
  for (const Table& table : x.tables) {
    std::set<Rational> longer;
    for (const Rational& term : Classes(table).values) {
      for (const Rational& sum : sums) longer.insert(sum + term);
      if (longer.size() > most_values_of_a_sum) return false;
    }
    sums = std::move(longer);
  }
  return true;
}

bool has_small_whole_values(const TableSum& x) {
  return std::ranges::all_of(x.tables.front().values, [](const Rational& value) {
    return value.denominator() == 1 && abs(value) <= largest_factor;
  });
}

class Finder {
 public:
  Finder(const std::vector<Part>& parts, const std::vector<Token>& tokens)
      : parts_(parts), has_been_joined_(parts.size()) {
    for (const Token& token : tokens)
      tokens_.emplace(token.unknown,
                      Table{forest_.new_variable(token.values.size()), token.values});
  }

  DiscreteParts found() && {
    for (const Part& part : parts_) {
      allow_interruption();
      try {
        sums_.push_back(of_part(part));
      } catch (const std::domain_error&) {
        sums_.emplace_back();  // it has no value at some entry
      }
    }
    return {std::move(sums_), std::move(forest_.sizes), std::move(forest_.links)};
  }

 private:
  Sum of_part(const Part& part) {
    if (const Rational* fraction = as_fraction(part.formula)) return TableSum{*fraction};
    if (part.step == Step::unknown) {
      const auto token = tokens_.find(part.formula);
      return token != tokens_.end() ? sum_of(token->second) : Sum();
    }
    const auto [x, y, z] = part.operands;
    const auto is_exact = [&](Index operand) { return operand == no_index || sums_[operand]; };
    if (x == no_index || is_function(part.step) || !std::ranges::all_of(part.operands, is_exact))
      return {};

    if (part.step == Step::add) return added(sums_[x], sums_[y]);
    if (part.step == Step::subtract) return added(sums_[x], scaled(-1, *sums_[y]));
    if (part.step == Step::multiply || part.step == Step::divide)
      return of_product(part.step, x, y);
    if (part.step == Step::choice) return of_choice(x, y, z);
    return combined(part.step, single(x), y == no_index ? TableSum{0} : single(y), true);
  }

  Sum of_product(Step step, Index x, Index y) {
    if (const TableSum& right = *sums_[y]; right.tables.empty())
      return scaled(step == Step::divide ? 1 / right.constant : right.constant, *sums_[x]);
    if (step == Step::multiply && sums_[x]->tables.empty())
      return scaled(sums_[x]->constant, *sums_[y]);
    // Products of queries and keys would link all the tokens, to no purpose.
    const Sum left = single(x);
    const Sum right = single(y);
    const auto is_small = [](const Sum& each) {
      return each && (each->tables.empty() || has_small_whole_values(*each));
    };
    return combined(step, left, right, is_small(left) && is_small(right));
  }

  // p·then + (1 − p)·otherwise.
  Sum of_choice(Index condition, Index then, Index otherwise) {
    const Sum p = single(condition);
    if (!p) return {};
    if (p->tables.empty()) return sums_[p->constant == 1 ? then : otherwise];
    const Sum first = combined(Step::multiply, p, single(then), true);
    const Sum not_p = combined(Step::negation, p, TableSum{0}, true);
    return added(first, combined(Step::multiply, not_p, single(otherwise), true));
  }

  // The part as a number, or as one table. Later parts see it in that form too.
  Sum single(Index part) {
    Sum& x = sums_[part];
    if (!has_been_joined_[part] && !x->tables.empty()) {
      has_been_joined_[part] = true;
      if (Sum one = as_one_table(*x)) x = std::move(one);
    }
    return x->tables.size() <= 1 ? x : Sum();
  }

  Sum as_one_table(const TableSum& x) {
    if (x.tables.size() > 1 && !has_few_values(x)) return {};
    Table total = x.tables.front();
    for (auto next = x.tables.begin() + 1; next != x.tables.end(); ++next) {
      auto both = forest_.joined(total, *next, true);
      if (!both) return {};
      total = std::move(both->first);
      for (std::size_t k = 0; k < total.values.size(); ++k)
        total.values[k] += both->second.values[k];
    }
    for (Rational& value : total.values) value += x.constant;
    return sum_of(forest_.on_its_own_variable(std::move(total)));
  }

  // The operation on two results of `single`.
  Sum combined(Step step, const Sum& x, const Sum& y, bool may_link) {
    if (!x || !y) return {};
    const auto entry = [&](const Table* table, const TableSum& sum, std::size_t k) {
      return table != nullptr ? table->values[k] + sum.constant : sum.constant;
    };
    const Table* left = x->tables.empty() ? nullptr : &x->tables.front();
    const Table* right = y->tables.empty() ? nullptr : &y->tables.front();
    if (left == nullptr && right == nullptr)
      return TableSum{Rational(compute(step, x->constant, y->constant))};

    std::optional<std::pair<Table, Table>> both;
    if (left != nullptr && right != nullptr && left->variable != right->variable) {
      both = forest_.joined(*left, *right, may_link);
      if (!both) return {};
      left = &both->first;
      right = &both->second;
    }
    const Table& either = left != nullptr ? *left : *right;
    Table result{either.variable, {}};
    for (std::size_t k = 0; k < either.values.size(); ++k)
      result.values.emplace_back(compute(step, entry(left, *x, k), entry(right, *y, k)));
    return sum_of(std::move(result));
  }

  const std::vector<Part>& parts_;
  std::map<Real, Table, ByFormula> tokens_;
  Forest forest_;
  std::vector<Sum> sums_;
  std::vector<bool> has_been_joined_;
};

}  // namespace

DiscreteParts find_discrete_parts(const std::vector<Part>& parts,
                                  const std::vector<Token>& tokens) {
  return Finder(parts, tokens).found();
}

}  // namespace lemmacheck::detail::bounds
