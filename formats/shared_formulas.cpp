#include "formats/shared_formulas.hpp"

#include <nlohmann/json.hpp>

#include "formats/codec.hpp"
#include "formats/files.hpp"
#include "lib/detail/refuse.hpp"
#include "lib/number/formula/spelling.hpp"

namespace lemmacheck::detail {
namespace {

// The text of each long formula, in the order of the document.
std::vector<std::string*> long_formulas_in(Json& document) {
  std::vector<std::string*> texts;
  for (std::vector<Json*> waiting{&document}; !waiting.empty();) {
    Json& value = *waiting.back();
    waiting.pop_back();
    if (is_long_formula(value)) {
      texts.push_back(value.front().get_ptr<std::string*>());
    } else if (value.is_structured()) {
      for (auto item = value.rbegin(); item != value.rend(); ++item) waiting.push_back(&*item);
    }
  }
  return texts;
}

}  // namespace

bool is_long_formula(const Json& value) {
  return value.is_object() && value.size() == 1 && value.contains(long_formula_key) &&
         value.front().is_string();
}

// Equal formulas share one node, so reading the texts shows which parts they have in common.
std::optional<std::string> extract_shared_parts(Json& values) {
  const std::vector<std::string*> texts = long_formulas_in(values);
  if (texts.size() < 2) return {};
  RealVector formulas;
  for (const std::string* text : texts) formulas.push_back(parse_postfix(*text));
  const Listing listing = listing_of(formulas, postfix);
  if (listing.parts.empty()) return {};
  for (std::size_t i = 0; i < texts.size(); ++i) *texts[i] = listing.results[i];
  return definitions_of(listing);
}

Json with_shared_parts(const JsonReader& values, const JsonReader& definitions) {
  NamedFormulas parts;
  at_place(definitions, [&] { parts = parse_definitions(definitions.text()); });
  Json complete = values.json();
  std::size_t bytes = 0;
  at_place(values, [&] {
    for (std::string* text : long_formulas_in(complete)) {
      *text = shared_postfix(parse_postfix(*text, parts));
      bytes += text->size();
      if (bytes > max_file_bytes)
        refuse("each with its parts, the formulas are past the limit of {} MiB",
               max_file_bytes >> 20U);
    }
  });
  return complete;
}

}  // namespace lemmacheck::detail
