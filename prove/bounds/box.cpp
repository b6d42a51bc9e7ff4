// The links form a forest, so dynamic programming from its leaves to its roots answers each
// question about a box exactly.

#include "prove/bounds/box.hpp"

#include <numeric>
#include <ranges>
#include <set>

namespace lemmacheck::detail::bounds {
namespace {

// It does not round outwards.
Range plain_sum(Range x, Range y) { return {x.low + y.low, x.high + y.high}; }

}  // namespace

Domain::Domain(std::vector<Index> sizes, Index tokens, const std::vector<Link>& links,
               const std::vector<bool>& has_table)
    : sizes_(std::move(sizes)), first_slots_(sizes_.size()), tokens_(tokens) {
  for (const bool wants_tables : {true, false}) {
    for (Index v = 0; v < variables(); ++v) {
      if (has_table[v] != wants_tables) continue;
      first_slots_[v] = slots_;
      slots_ += sizes_[v];
      if (wants_tables) with_tables_.push_back(v);
    }
    if (wants_tables) table_slots_ = slots_;
  }

  // A breadth-first search from each root turns the links so that they lead towards it.
  std::vector<std::vector<const Link*>> links_at(variables());
  for (const Link& link : links) {
    links_at[link.child.variable].push_back(&link);
    links_at[link.parent.variable].push_back(&link);
  }
  std::vector<bool> is_reached(variables());
  const auto reach_from = [&](Index v) {
    is_reached[v] = true;
    for (const Link* const original : links_at[v]) {
      Link link = *original;
      if (link.child.variable == v) std::swap(link.child, link.parent);
      if (!is_reached[link.child.variable]) links_.push_back(std::move(link));
    }
  };
  for (Index root = variables(); root-- > 0;) {
    if (is_reached[root]) continue;
    roots_.push_back(root);
    std::size_t next = links_.size();
    for (reach_from(root); next < links_.size(); ++next) reach_from(links_[next].child.variable);
  }
  std::ranges::reverse(links_);
}

Box::Box(const Domain& domain) : domain_(&domain), values_(domain.slots_) {
  for (Index v = 0; v < domain.variables(); ++v) {
    spans_.push_back({domain.first_slot(v), domain.size_of(v)});
    const auto first = values_.begin() + domain.first_slot(v);
    std::iota(first, first + domain.size_of(v), 0);
  }
  propagate();
}

bool Box::has_one_input() const {
  for (Index token = 0; token < domain_->tokens(); ++token) {
    if (!is_fixed(token)) return false;
  }
  return true;
}

// Narrowing.

template <class Predicate>
void Box::keep_values(Index variable, const Predicate& is_kept) {
  Span& span = spans_[variable];
  Index kept = 0;
  for (const Index value : allowed(variable)) {
    if (is_kept(value)) values_[span.first + kept++] = value;
  }
  span.count = kept;
}

void Box::keep_supported(const Link& link, const LinkEnd& from, const LinkEnd& to) {
  std::vector<char> occurs(link.classes);
  for (const Index value : allowed(from.variable)) occurs[from.class_of[value]] = 1;
  keep_values(to.variable, [&](Index value) { return occurs[to.class_of[value]] != 0; });
}

void Box::propagate() {
  for (const Link& link : domain_->links_) keep_supported(link, link.child, link.parent);
  for (const Link& link : std::views::reverse(domain_->links_))
    keep_supported(link, link.parent, link.child);
}

std::vector<Box> Box::split(Index variable, std::span<const Index> label_of_value) const {
  std::set<Index> labels;
  for (const Index value : allowed(variable)) labels.insert(label_of_value[value]);
  std::vector<Box> parts;
  for (const Index label : labels) {
    Box& part = parts.emplace_back(*this);
    part.keep_values(variable, [&](Index value) { return label_of_value[value] == label; });
    part.propagate();
  }
  return parts;
}

Box Box::at(const Point& point) const {
  Box part = *this;
  for (Index v = 0; v < domain_->variables(); ++v)
    part.keep_values(v, [&](Index value) { return value == point[v]; });
  return part;
}

// Dynamic programming.

// Afterwards each slot stands for all the inputs below its variable that fit its value. `join`
// combines the values of one class, and `extend` combines two variables.
template <class T, class Join, class Extend>
void Box::gather(std::vector<T>& slots, T none, const Join& join, const Extend& extend) const {
  std::vector<T> of_class;
  for (const auto& [child, parent, classes] : domain_->links_) {
    of_class.assign(classes, none);
    const T* const below = &slots[domain_->first_slot(child.variable)];
    for (const Index value : allowed(child.variable)) {
      T& joined = of_class[child.class_of[value]];
      joined = join(joined, below[value]);
    }
    T* const above = &slots[domain_->first_slot(parent.variable)];
    for (const Index value : allowed(parent.variable))
      above[value] = extend(above[value], of_class[parent.class_of[value]]);
  }
}

double Box::share() const {
  std::vector<double> shares(domain_->slots_, 1);
  for (Index token = 0; token < domain_->tokens(); ++token) {
    for (const Index value : allowed(token))
      shares[domain_->first_slot(token) + value] /= domain_->size_of(token);
  }
  gather(shares, 0.0, std::plus(), std::multiplies());
  double share = 1;
  for (const Index root : domain_->roots_) {
    double sum = 0;
    for (const Index value : allowed(root)) sum += shares[domain_->first_slot(root) + value];
    share *= sum;
  }
  return share;
}

void Box::gather_extremes(std::vector<Range>& slots) const {
  gather(
      slots, no_reals, [](Range x, Range y) { return hull(x, y); },
      [](Range x, Range y) { return plain_sum(x, y); });
}

std::vector<Range> Box::slots_of(std::span<const double> tables) const {
  std::vector<Range> slots(domain_->slots_);
  std::ranges::transform(tables, slots.begin(), [](double entry) { return Range{entry}; });
  return slots;
}

// A sum of n terms is off by at most n·u times the sum of their sizes. So each entry first moves
// outwards by more than its own part of that, and the additions need no care.
template <class Entry>
Range Box::range_of_entries(std::span<const Entry> tables) const {
  const double error = 2 * unit_roundoff * (domain_->variables() + 2);
  std::vector<Range> slots(domain_->slots_);
  for (std::size_t k = 0; k < tables.size(); ++k) {
    const Range entry{tables[k]};
    slots[k] = {entry.low - std::abs(entry.low) * error, entry.high + std::abs(entry.high) * error};
  }
  gather_extremes(slots);
  Range sum;
  for (const Index root : domain_->roots_) {
    Range of_the_tree = no_reals;
    for (const Index value : allowed(root))
      of_the_tree = hull(of_the_tree, slots[domain_->first_slot(root) + value]);
    sum = plain_sum(sum, of_the_tree);
  }
  return sum;
}

Range Box::range_of(std::span<const double> tables) const { return range_of_entries(tables); }
Range Box::range_of(std::span<const Range> tables) const { return range_of_entries(tables); }

std::vector<Range> Box::ranges_given_each_value(std::span<const double> tables) const {
  std::vector<Range> slots = slots_of(tables);
  gather_extremes(slots);
  const auto slot = [&](Index variable, Index value) -> Range& {
    return slots[domain_->first_slot(variable) + value];
  };
  // Adds what the rest of the forest gives to a part of it: the whole, less the part's own.
  const auto add_the_rest = [](Range& x, Range whole, Range own) {
    x = plain_sum(x, {whole.low - own.low, whole.high - own.high});
  };

  std::vector<Range> trees;
  for (const Index root : domain_->roots_) {
    Range& tree = trees.emplace_back(no_reals);
    for (const Index value : allowed(root)) tree = hull(tree, slot(root, value));
  }
  const Range all = std::accumulate(trees.begin(), trees.end(), Range(), plain_sum);
  for (auto tree = trees.begin(); const Index root : domain_->roots_) {
    for (const Index value : allowed(root)) add_the_rest(slot(root, value), all, *tree);
    ++tree;
  }

  const auto by_class = [&](const LinkEnd& end, Index classes) {
    std::vector<Range> ranges(classes, no_reals);
    for (const Index value : allowed(end.variable))
      ranges[end.class_of[value]] = hull(ranges[end.class_of[value]], slot(end.variable, value));
    return ranges;
  };
  for (const auto& [child, parent, classes] : std::views::reverse(domain_->links_)) {
    const std::vector<Range> whole = by_class(parent, classes);
    const std::vector<Range> own = by_class(child, classes);
    for (const Index value : allowed(child.variable)) {
      const Index k = child.class_of[value];
      add_the_rest(slot(child.variable, value), whole[k], own[k]);
    }
  }
  return slots;
}

Point Box::highest_point(std::span<const double> tables) const {
  std::vector<Range> slots = slots_of(tables);
  gather_extremes(slots);
  Point point(domain_->variables(), no_index);
  const auto choose = [&](Index variable, const auto& fits) {
    const Range* const own = &slots[domain_->first_slot(variable)];
    Index& best = point[variable];
    for (const Index value : allowed(variable)) {
      if (fits(value) && (best == no_index || own[value].high > own[best].high)) best = value;
    }
  };
  for (const Index root : domain_->roots_) choose(root, [](Index) { return true; });
  for (const Link& link : std::views::reverse(domain_->links_)) {
    const Index wanted = link.parent.class_of[point[link.parent.variable]];
    choose(link.child.variable, [&](Index value) { return link.child.class_of[value] == wanted; });
  }
  return point;
}

}  // namespace lemmacheck::detail::bounds
