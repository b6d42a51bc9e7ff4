#include "harness/detail/drawing.hpp"

#include <algorithm>
#include <stdexcept>

namespace lemmacheck::detail {
namespace {

// 0, 37, 74, 10, …: every size once in 101 cases, with large ones early so that a short run has
// some.
int size_for(const CaseKey& key, int max_size) {
  const auto percent = static_cast<int>((key.number - 1 + key.attempt) % 101 * 37 % 101);
  return percent * max_size / 100;
}

bool enumerate_from(const std::vector<Field>& fields, Values& values, std::uint64_t& count,
                    const std::function<bool(std::uint64_t, const Values&)>& visit) {
  if (values.size() == fields.size()) return visit(++count, values);
  for (std::any& value : fields[values.size()].list(values)) {
    values.push_back(std::move(value));
    if (!enumerate_from(fields, values, count, visit)) return false;
    values.pop_back();
  }
  return true;
}

}  // namespace

DrawnCase::DrawnCase(const RegisteredClaim& claim, const SearchSettings& settings,
                     const CaseKey& key)
    : claim_(&claim),
      stream_{settings.seed, stable_hash(claim.spec.id), key.number, key.attempt << 32U},
      size_(size_for(key, settings.max_size)) {
  for (std::size_t field = 0; field < claim.space.fields.size(); ++field) {
    try {
      values_.push_back(trees_.emplace_back(draw(field, 0)).value());
    } catch (const std::exception& error) {
      throw std::runtime_error("cannot draw \"" + claim.space.fields[field].name +
                               "\": " + error.what());
    }
  }
}

rc::Shrinkable<std::any> DrawnCase::draw(std::size_t field, std::uint64_t variant) const {
  rc::Random::Key key = stream_;
  key.back() += variant << 16U | field;
  return claim_->space.fields[field].draw(values_, rc::Random(key), size_);
}

bool DrawnCase::has_dependents(std::size_t field) const {
  return std::ranges::any_of(claim_->space.fields, [&](const Field& later) {
    return later.reads > field && !later.admits;
  });
}

DrawnCase DrawnCase::with(std::size_t field, const rc::Shrinkable<std::any>& smaller,
                          std::uint64_t variant) const {
  DrawnCase result = *this;
  for (std::size_t i = field; i < values_.size(); ++i) {
    if (i > field && claim_->space.fields[i].reads <= field) continue;
    result.trees_[i] = i == field ? smaller : result.draw(i, variant);
    result.values_[i] = result.trees_[i].value();
  }
  return result;
}

std::optional<DrawnCase> DrawnCase::with_one_more_bit(std::size_t field) const {
  for (std::size_t i = field + 1; i < values_.size(); ++i) {
    const auto& next_precision = claim_->space.fields[i].next_precision;
    if (const auto next = next_precision ? next_precision(values_, values_[i]) : std::nullopt)
      return with(i, *next, 0);
  }
  return {};
}

void enumerate(const RegisteredClaim& claim,
               const std::function<bool(std::uint64_t, const Values&)>& visit) {
  Values values;
  std::uint64_t count = 0;
  enumerate_from(claim.space.fields, values, count, visit);
}

}  // namespace lemmacheck::detail
