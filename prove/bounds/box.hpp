#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "prove/bounds/range.hpp"

// The finite domain of a statement, and the parts of it that the search works on.

namespace lemmacheck::detail::bounds {

using Index = std::uint32_t;
constexpr Index no_index = UINT32_MAX;

/// One end of a link. It puts each value of a variable in a class.
struct LinkEnd {
  Index variable;
  std::vector<Index> class_of;
};
/// The values of two variables must be in the same class. So a sum is linked to each of its terms.
struct Link {
  LinkEnd child, parent;
  Index classes;
};

/// Discrete variables, whose values are numbered from 0. The first are the tokens. Each of the
/// others is a function of the tokens, as the links say. The links have no cycle.
class Domain {
 public:
  Domain() = default;
  /// `has_table` marks the variables of which some value is a function.
  Domain(std::vector<Index> sizes, Index tokens, const std::vector<Link>& links,
         const std::vector<bool>& has_table);

  Index variables() const { return static_cast<Index>(sizes_.size()); }
  Index tokens() const { return tokens_; }
  Index size_of(Index variable) const { return sizes_[variable]; }
  const std::vector<Index>& variables_with_tables() const { return with_tables_; }

  /// A sum of tables is stored with one slot for each value of each variable. The slots of the
  /// variables that have tables come first, and the others may be left out.
  Index first_slot(Index variable) const { return first_slots_[variable]; }
  Index table_slots() const { return table_slots_; }

 private:
  friend class Box;

  std::vector<Index> sizes_, first_slots_, with_tables_;
  Index tokens_ = 0, table_slots_ = 0, slots_ = 0;
  std::vector<Link> links_;  // from the leaves to the roots
  std::vector<Index> roots_;
};

/// A value for each variable.
using Point = std::vector<Index>;

/// The inputs at which each variable has one of some allowed values. Each allowed value occurs at
/// some input of the box, so a box is never empty. The domain must outlive it.
class Box {
 public:
  /// The whole domain.
  explicit Box(const Domain& domain);

  const Domain& domain() const { return *domain_; }
  std::span<const Index> allowed(Index variable) const {
    return {values_.data() + spans_[variable].first, spans_[variable].count};
  }
  bool is_fixed(Index variable) const { return spans_[variable].count == 1; }
  bool has_one_input() const;
  /// Its number of inputs as a share of the domain's. It is not exact.
  double share() const;

  /// Boxes that cover this one, in the order of their labels. Each has the inputs at which the
  /// variable's value has one label.
  std::vector<Box> split(Index variable, std::span<const Index> label_of_value) const;
  /// The part with one input, which must be a result of `highest_point`.
  Box at(const Point& point) const;

  /// A range around Σ_v table_v(value of v) at every input. It is exact but for rounding. The
  /// entries are in the order of the slots, and those of the allowed values must be finite.
  Range range_of(std::span<const double> tables) const;
  /// The same for tables whose entries are only known to be in ranges.
  Range range_of(std::span<const Range> tables) const;

  // These two only guide the search, so they do not round outwards.

  /// For every slot of an allowed value, the range of the sum over the inputs with that value.
  std::vector<Range> ranges_given_each_value(std::span<const double> tables) const;
  /// An input at which the sum is highest.
  Point highest_point(std::span<const double> tables) const;

 private:
  struct Span {
    Index first, count;
  };
  template <class Predicate>
  void keep_values(Index variable, const Predicate& is_kept);
  void keep_supported(const Link& link, const LinkEnd& from, const LinkEnd& to);
  void propagate();
  template <class T, class Join, class Extend>
  void gather(std::vector<T>& slots, T none, const Join& join, const Extend& extend) const;
  template <class Entry>
  Range range_of_entries(std::span<const Entry> tables) const;
  void gather_extremes(std::vector<Range>& slots) const;
  std::vector<Range> slots_of(std::span<const double> tables) const;

  const Domain* domain_;
  std::vector<Index> values_;
  std::vector<Span> spans_;
};

}  // namespace lemmacheck::detail::bounds
