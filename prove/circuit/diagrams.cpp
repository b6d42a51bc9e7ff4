#include "prove/circuit/diagrams.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace lemmacheck::detail {

void Diagrams::spend(std::size_t bytes) {
  constexpr std::size_t mebibyte = std::size_t{1} << 20U;
  const bool starts_a_mebibyte = (bytes_ + bytes) / mebibyte != bytes_ / mebibyte;
  if (starts_a_mebibyte) watch_.tick();
  bytes_ += bytes;
  if (bytes_ > most_mebibytes_ * mebibyte)
    throw PastSizeLimit(fmt::format(
        "one position depends on its tokens in too many ways: the decision diagrams pass their "
        "limit of {} MiB",
        most_mebibytes_));
}

Diagram Diagrams::intern(Record record, bool is_rounded) {
  const auto [entry, is_new] =
      ids_.try_emplace(std::move(record), Diagram{static_cast<char32_t>(nodes_.size())});
  if (is_new) {
    nodes_.push_back(&entry->first);
    is_rounded_.push_back(is_rounded);
    spend(96 + 4 * entry->first.size());
  }
  return entry->second;
}

Diagram Diagrams::leaf(const Real& value) {
  const auto [entry, is_new] = leaves_.try_emplace(value);
  if (is_new) {
    values_.push_back(value);
    const bool is_element = as_fraction(value) != nullptr && numbers_.contains(*as_fraction(value));
    entry->second = intern({0, static_cast<char32_t>(values_.size() - 1)}, is_element);
    spend(128);
  }
  return entry->second;
}

Diagram Diagrams::branch(std::size_t variable, const std::function<Diagram(Symbol)>& child) {
  Record record(symbols_ + 1, static_cast<char32_t>(variable));
  for (Symbol x = 0; x < symbols_; ++x) record[x + 1] = child(x).id;
  const bool are_all_alike = record.find_first_not_of(record[1], 1) == Record::npos;
  if (are_all_alike) return {record[1]};
  const bool are_all_rounded =
      std::all_of(record.begin() + 1, record.end(), [&](char32_t id) { return is_rounded({id}); });
  return intern(std::move(record), are_all_rounded);
}

Diagram Diagrams::token(std::size_t variable) {
  return branch(variable, [&](Symbol x) { return leaf(x); });
}

Diagram Diagrams::apply(Operator& operation, Diagram x, Diagram y) {
  if (operation.zero_is_neutral && (x.id == 0 || y.id == 0)) return std::max(x, y);
  if (operation.zero_absorbs && (x.id == 0 || y.id == 0)) return {};
  const std::uint64_t pair = std::uint64_t{x.id} << 32U | y.id;
  if (const auto known = operation.results.find(pair); known != operation.results.end())
    return known->second;
  const std::size_t variable = std::max(top(x), top(y));
  std::optional<std::pair<Diagram, Diagram>> last;  // on many symbols, most children repeat
  Diagram result;
  const auto child = [&](Symbol symbol) {
    const std::pair next(where(x, variable, symbol), where(y, variable, symbol));
    if (std::exchange(last, next) != next) result = apply(operation, next.first, next.second);
    return result;
  };
  result = variable == 0 ? leaf(operation.on_leaves(value(x), value(y)))
                         : branch(variable, std::ref(child));
  spend(48);
  return operation.results[pair] = result;
}

}  // namespace lemmacheck::detail
