#include "harness/detail/sweep.hpp"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>
#include <rapidcheck.h>

#include "formats/shared_formulas.hpp"
#include "formats/text.hpp"
#include "harness/detail/search.hpp"
#include "harness/detail/workers.hpp"

namespace lemmacheck::detail {
namespace {

std::size_t index_of(const RegisteredClaim& claim, const std::string& name) {
  std::vector<std::string> names;
  for (const Field& field : claim.space.fields) {
    if (field.name == name && field.reads > 0 && !field.list)
      refuse("{} is drawn from earlier values, so it cannot be held; hold {} instead",
             in_quotes(name), fmt::join(names, " or "));
    if (field.name == name) return names.size();
    names.push_back(field.name);
  }
  refuse("{} has no value named {}{}", claim.spec.id, in_quotes(name), nearest(name, names));
}

std::string text_of(const Field& field, const std::any& value) {
  Json json;
  field.codec.write(json, value);
  if (is_long_formula(json)) return json.front().get<std::string>();
  if (!json.is_primitive())
    refuse("{} is no number or name, so it cannot be held", in_quotes(field.name));
  return json.is_string() ? json.get<std::string>() : json.dump();
}

// The text may be JSON, the s of F_s, or a string without its quotes. The first that fits counts.
std::any value_from(const Field& field, const std::string& text) {
  std::string cause;
  for (const Json& form : {Json::parse(text, nullptr, false), Json("F_" + text), Json(text)}) {
    try {
      std::any value = field.codec.read(JsonReader(form.is_discarded() ? Json(text) : form));
      if (form != "F_" + text || field.admits) return value;
    } catch (const JsonError& error) {
      if (cause.empty()) cause = error.what();
    }
  }
  refuse("{} cannot be {}: {}", in_quotes(field.name), in_quotes(text), cause);
}

// A field's value, read when it is first needed. That is in a worker, since it runs a suite's
// codec.
class HeldValue {
 public:
  HeldValue(const RegisteredClaim& claim, std::size_t index, std::string given)
      : id_(claim.spec.id), field_(claim.space.fields[index]), given_(std::move(given)) {}

  const std::any& value() {
    if (value_.has_value()) return value_;
    std::any read = value_from(field_, given_);
    text_ = text_of(field_, read);
    if (field_.admits && field_.reads == 0 && !field_.admits({}, read))
      refuse("{} is not about the arithmetic {}; in_any_of lists those that a claim takes", id_,
             text_);
    value_ = std::move(read);
    return value_;
  }

  bool may_follow(Earlier earlier) {
    const std::any& held = value();
    if (field_.admits) return field_.admits(earlier, held);
    const auto is_it = [&](const std::any& listed) { return text_of(field_, listed) == text_; };
    return field_.reads == 0 || std::ranges::any_of(field_.list(earlier), is_it);
  }

 private:
  std::string id_;
  Field field_;
  std::string given_;
  std::any value_;
  std::string text_;  // as a saved case has it
};

}  // namespace

RegisteredClaim holding(const RegisteredClaim& claim, const std::string& field,
                        const std::string& value) {
  const std::size_t index = index_of(claim, field);
  const auto fixed = std::make_shared<HeldValue>(claim, index, value);
  RegisteredClaim held = claim;
  held.spec.expected = Verdict::holds;
  held.spec.covers.clear();
  Field& constant = held.space.fields[index] = Field(field, claim.space.fields[index].codec);
  constant.list = [fixed](Earlier) { return Values{fixed->value()}; };
  constant.draw = [fixed](Earlier, const rc::Random&, int) {
    return rc::shrinkable::just(fixed->value());
  };
  // What the earlier values rule out is no case of the claim.
  held.body = [fixed, index, body = claim.body](Earlier values) {
    if (!fixed->may_follow(values.first(index)))
      RC_DISCARD("the earlier values rule out the one that is held");
    body(values);
  };
  return held;
}

void require_holdable(const RegisteredClaim& claim, const std::string& field,
                      const std::vector<std::string>& values, const Settings& settings) {
  const std::size_t index = index_of(claim, field);
  const SharedArray<std::size_t> shared(1);
  std::size_t& next = shared[0];
  const auto read_the_rest = [&](const Worker& worker) {
    try {
      for (; next < values.size(); ++next) {
        worker.beat();
        HeldValue(claim, index, values[next]).value();
      }
    } catch (const std::invalid_argument& refusal) {
      worker.send(failure_message_text({FailureKind::exception, refusal.what()}));
    }
  };
  for (; next < values.size(); ++next) {  // a new worker goes on after a value that ended one
    const WorkerEnd end = run_workers(1, {settings.timeout}, read_the_rest).front();
    if (!end.last_message.empty())
      throw std::invalid_argument(parse_failure_message(end.last_message).message);
  }
}

std::vector<std::string> values_of(const RegisteredClaim& claim, const std::string& field,
                                   const Settings& settings) {
  RegisteredClaim start = claim;
  start.space.fields.resize(index_of(claim, field) + 1);
  const Field& swept = start.space.fields.back();
  // A list is the same in every case, unless it depends on earlier values.
  std::uint64_t draws = 5000;
  if (swept.list) draws = swept.reads > 0 ? 100 : 1;
  const auto collect = [&](const Worker& worker) {
    Json texts = Json::array();
    std::set<std::string> seen;
    for (std::uint64_t number = 1; number <= draws; ++number) {
      worker.beat();
      const Values drawn = DrawnCase(start, settings.search, {number}).values();
      for (const std::any& value : swept.list ? swept.list(drawn) : Values{drawn.back()}) {
        if (std::string text = text_of(swept, value); seen.insert(text).second)
          texts.push_back(text);
      }
    }
    worker.send(texts.dump());
  };
  const WorkerEnd end = run_workers(1, {settings.timeout}, collect).front();
  if (end.failure) refuse("cannot list the values: {}", end.failure->message);

  return in_order(Json::parse(end.last_message));
}

std::vector<std::string> in_order(std::vector<std::string> values) {
  try {
    std::map<Rational, std::string> by_size;
    for (const std::string& text : values)
      by_size.emplace(Rational::parse(text.substr(text.starts_with("F_") ? 2 : 0)), text);
    values.resize(by_size.size());
    std::ranges::transform(by_size, values.begin(), [](const auto& entry) { return entry.second; });
  } catch (const std::invalid_argument&) {
    return values;  // names stay as they are
  }
  return values;
}

}  // namespace lemmacheck::detail
