#include <algorithm>

#include <nlohmann/json.hpp>

#include "formats/files.hpp"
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

}  // namespace

std::string case_text(const RegisteredClaim& claim, const Values& values) {
  Json named = Json::object();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Field& field = claim.space.fields[i];
    if (field.is_open == nullptr || !field.is_open(values[i]))
      field.codec.write(named[field.name], values[i]);
  }
  return json_text(
      {{"format", "lemmacheck-case/1"}, {"claim", claim.spec.id}, {"case", std::move(named)}});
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
  bool is_sound = false;
  try {
    saved.text = normalised_text(std::move(bytes));
    parse_json(saved.text, [&](const JsonReader& in) {
      in.require_format("lemmacheck-case", 1);
      const std::string id = in["claim"].text();
      [[maybe_unused]] const JsonReader values = in["case"];  // which must be there
      is_sound = true;
      saved.claim = find_claim(id);
      if (saved.claim == nullptr)
        in["claim"].fail("unknown claim " + in_quotes(id) + nearest_id_hint(id));
    });
  } catch (const std::invalid_argument& error) {
    const std::string cause = path.string() + ": " + error.what();
    if (is_sound) throw StaleCase(cause);
    throw std::invalid_argument(cause);
  }
  return saved;
}

Values values_in(const SavedCase& saved) {
  Values values;
  try {
    parse_json(saved.text,
               [&](const JsonReader& in) { values = read_values(*saved.claim, in["case"]); });
  } catch (const std::invalid_argument& error) {
    throw StaleCase(saved.path.string() + ": " + error.what());
  }
  return values;
}

SavedCase read_case(const std::filesystem::path& path) {
  return parse_case(naming_file(path.string(), [&] { return read_file(path); }), path);
}

std::filesystem::path save_case(const std::filesystem::path& folder, const std::string& id,
                                const std::string& text) {
  // A file past the reader's limits would stop every later run.
  if (text.size() > max_file_bytes) refuse("it is past the limit of {} MiB", max_file_bytes >> 20U);
  parse_json(text, [](const JsonReader&) {});
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(folder, reported_by_the_write);
  for (auto tag = static_cast<std::uint32_t>(stable_hash(text));; ++tag) {
    std::filesystem::path path = folder / fmt::format("{}-{:08x}.json", id, tag);
    if (!std::filesystem::exists(path, reported_by_the_write)) write_atomically(path, text);
    if (read_file(path) == text) return path;
  }
}

}  // namespace lemmacheck::detail
