#include <algorithm>

#include <nlohmann/json.hpp>

#include "formats/files.hpp"
#include "formats/shared_formulas.hpp"
#include "formats/text.hpp"
#include "harness/detail/search.hpp"

namespace lemmacheck::detail {
namespace {

Values read_values(const RegisteredClaim& claim, const JsonReader& in) {
  const std::vector<Field>& fields = claim.space.fields;
  for (const auto& [name, value] : in.members())
    if (std::ranges::find(fields, name, &Field::name) == fields.end())
      value.fail(fmt::format("{} has no value named {}", claim.spec.id, in_quotes(name)));
  Values values;
  for (const Field& field : fields) {
    if (field.is_open != nullptr && !in.find(field.name)) {
      std::any open = field.list(values).front();
      if (!field.admits(values, open)) in.fail(fmt::format("{} is missing", in_quotes(field.name)));
      values.push_back(std::move(open));
      continue;
    }
    std::any value = field.codec.read(in[field.name]);
    if (field.admits && !field.admits(values, value)) {
      in[field.name].fail(
          fmt::format("the case is outside the preconditions of {}: it is not about the {} {}",
                      claim.spec.id, field.name, field.codec.show(value)));
    }
    values.push_back(std::move(value));
  }
  return values;
}

Values read_values_and_parts(const RegisteredClaim& claim, const JsonReader& file) {
  const std::optional<JsonReader> parts = file.find("parts");
  if (!parts) return read_values(claim, file["case"]);
  const Json complete = with_shared_parts(file["case"], *parts);
  return read_values(claim, JsonReader(complete, "/case"));
}

CaseOrigin read_origin(const JsonReader& in) {
  CaseOrigin origin;
  SearchSettings& settings = origin.settings;
  at_place(in, [&] { settings.seed = parse_count("the seed", in["seed"].text(), 0, UINT64_MAX); });
  origin.case_number = in["case"].natural();
  settings.max_size = static_cast<int>(in["max_size"].natural(100));
  settings.max_discard_ratio = in["max_discard_ratio"].natural();
  settings.shrink = in["shrink"].boolean();
  return origin;
}

std::string with_origin(const std::string& text, const CaseOrigin& origin) {
  const SearchSettings& settings = origin.settings;
  Json file = Json::parse(text);
  file["found"] = {{"seed", std::to_string(settings.seed)},
                   {"case", origin.case_number},
                   {"max_size", settings.max_size},
                   {"max_discard_ratio", settings.max_discard_ratio},
                   {"shrink", settings.shrink}};
  return json_text(file);
}

// Whether the file holds this case, whichever search found it.
bool holds_case(const std::filesystem::path& path, const std::string& text) {
  const std::string bytes = read_file(path);
  bool is_same = bytes == text;
  try {
    parse_json(bytes, [&](const JsonReader& in) {
      Json file = in.json();
      if (in.find("found")) file.erase("found");
      is_same = is_same || json_text(file) == text;
    });
  } catch (const std::invalid_argument&) {
    return false;  // a broken file keeps its name
  }
  return is_same;
}

}  // namespace

std::string case_text(const RegisteredClaim& claim, const Values& values) {
  Json named = Json::object();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Field& field = claim.space.fields[i];
    if (field.is_open == nullptr || !field.is_open(values[i]))
      field.codec.write(named[field.name], values[i]);
  }
  Json file{{"format", "lemmacheck-case/1"}, {"claim", claim.spec.id}};
  if (const std::optional<std::string> parts = extract_shared_parts(named)) file["parts"] = *parts;
  file["case"] = std::move(named);
  return json_text(file);
}

std::string saved_text(const Field& field, const std::any& value) {
  Json saved;
  field.codec.write(saved, value);
  return saved.dump();
}

CaseRecord record_of(const RegisteredClaim& claim, const Values& values) {
  CaseRecord record{case_text(claim, values), {}};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Field& field = claim.space.fields[i];
    try {
      record.notation.emplace_back(field.name, field.codec.show(values[i]));
    } catch (const std::exception& error) {
      throw std::runtime_error("cannot show " + in_quotes(field.name) + " in a case of " +
                               claim.spec.id + ": " + error.what());
    }
  }
  return record;
}

SavedCase parse_case(std::string bytes, const std::filesystem::path& path) {
  SavedCase saved{path};
  bool is_well_formed = false;
  try {
    saved.text = normalised_text(std::move(bytes));
    parse_json(saved.text, [&](const JsonReader& in) {
      in.require_format("lemmacheck-case", 1);
      const std::string id = in["claim"].text();
      [[maybe_unused]] const JsonReader values = in["case"];  // which must be there
      if (const auto found = in.find("found")) saved.origin = read_origin(*found);
      is_well_formed = true;
      saved.claim = find_claim(id);
      if (saved.claim == nullptr)
        in["claim"].fail("unknown claim " + in_quotes(id) + nearest_id_hint(id));
    });
  } catch (const std::invalid_argument& error) {
    const std::string cause = path.string() + ": " + error.what();
    if (is_well_formed) throw StaleCase(cause);
    throw std::invalid_argument(cause);
  }
  return saved;
}

Values values_in(const SavedCase& saved) {
  Values values;
  try {
    parse_json(saved.text,
               [&](const JsonReader& in) { values = read_values_and_parts(*saved.claim, in); });
  } catch (const std::invalid_argument& error) {
    throw StaleCase(saved.path.string() + ": " + error.what());
  }
  return values;
}

SavedCase read_case(const std::filesystem::path& path) {
  return parse_case(naming_file(path.string(), [&] { return read_file(path); }), path);
}

std::filesystem::path save_case(const std::filesystem::path& folder, const std::string& id,
                                const std::string& text, const std::optional<CaseOrigin>& origin) {
  const std::string bytes = origin ? with_origin(text, *origin) : text;
  // A file past the reader's limits would stop every later run.
  if (bytes.size() > max_file_bytes)
    refuse("it is past the limit of {} MiB", max_file_bytes >> 20U);
  parse_json(bytes, [](const JsonReader&) {});
  std::error_code ignored;  // the write reports it
  std::filesystem::create_directories(folder, ignored);
  for (auto tag = static_cast<std::uint32_t>(stable_hash(text));; ++tag) {
    std::filesystem::path path = folder / fmt::format("{}-{:08x}.json", id, tag);
    if (!std::filesystem::exists(path, ignored)) write_atomically(path, bytes);
    if (holds_case(path, text)) return path;
  }
}

}  // namespace lemmacheck::detail
