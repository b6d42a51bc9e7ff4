#include <algorithm>
#include <set>

#include <boost/iterator/transform_iterator.hpp>
#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "formats/text.hpp"

namespace lemmacheck::detail {
namespace {

// The memory that the tree of a document may take, and estimates for its parts. A streamed array
// does not count.
constexpr std::size_t max_tree_bytes = std::size_t{160} << 20U;
constexpr std::size_t scalar_bytes = 32;
constexpr std::size_t string_bytes = 80;
constexpr std::size_t container_bytes = 80;
constexpr std::size_t key_bytes = 160;

// The library searches an object for each key that it adds, which takes hours on a million keys.
// This map only appends, since JsonScan has refused repeated keys already.
template <class Key, class Value, class... Rest>
struct UncheckedMap : nlohmann::ordered_map<Key, Value, Rest...> {
  using nlohmann::ordered_map<Key, Value, Rest...>::ordered_map;
  Value& operator[](const Key& key) { return this->emplace_back(key, nullptr).second; }
};

Json tree_of(std::string_view text) {
  return nlohmann::basic_json<UncheckedMap>::parse(text, nullptr, true, /*ignore_comments=*/true);
}

// A SAX handler that reads a text before any tree is made of it, to refuse repeated keys and what
// is past the limits. Given a target path, it stops at that value, so that `line` is the value's
// line.
class JsonScan {
 public:
  JsonScan(std::string_view text, const std::string& streamed,
           std::optional<std::string> target = {})
      : text_(text), reached_(text.data()), streamed_(streamed), target_(std::move(target)) {
    // The parser's events do not say how far it has read.
    const auto note = [this](const char& c) { return *(reached_ = &c); };
    Json::sax_parse(boost::make_transform_iterator(text.data(), note),
                    boost::make_transform_iterator(text.data() + text.size(), note), this,
                    Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  }

  std::size_t line() const {
    return 1 + static_cast<std::size_t>(std::count(text_.data(), reached_, '\n'));
  }

  /// The text of each element of the streamed array, up to the first that is a plain value.
  std::vector<std::string_view> elements;

  bool null() { return add(scalar_bytes); }
  bool boolean(bool) { return add(scalar_bytes); }
  bool number_integer(std::int64_t) { return add(scalar_bytes); }
  bool number_unsigned(std::uint64_t) { return add(scalar_bytes); }
  bool number_float(double, const std::string&) { return add(scalar_bytes); }
  bool string(std::string&) { return add(string_bytes); }
  static bool binary(Json::binary_t&) { return false; }
  bool start_object(std::size_t) { return open(); }
  bool start_array(std::size_t) { return open(); }
  bool end_object() { return end_array(); }

  bool end_array() {
    const Container& last = open_.back();
    const bool is_in_streamed_array = open_.size() == 3 && open_[1].keys.empty() &&
                                      !streamed_.empty() && open_[0].key == streamed_;
    if (is_in_streamed_array && open_[1].count == elements.size() + 1) {
      elements.emplace_back(last.start, reached_ + 1);
      bytes_ = open_[1].bytes_before;
    }
    open_.pop_back();
    return true;
  }

  bool key(std::string& name) {
    if (!open_.back().keys.insert(name).second)
      throw InputError(line(), in_quotes(name) + " is defined twice");
    bytes_ += key_bytes;
    open_.back().key = name;
    return true;
  }

  bool parse_error(std::size_t position, const std::string&, const Json::exception& error) {
    if (position > text_.size()) throw InputError(line(), "the JSON is cut short");
    std::string_view cause = error.what();
    if (const auto dash = cause.find(" - "); dash != std::string_view::npos)
      cause.remove_prefix(dash + 3);
    throw InputError(line(), "this is not valid JSON: " + printable(cause.substr(0, 160)));
  }

 private:
  struct Container {
    const char* start;
    std::size_t bytes_before;
    std::size_t count = 0;       // of its values so far
    std::string key;             // the latest
    std::set<std::string> keys;  // empty in an array
  };

  bool add(std::size_t bytes) {
    bytes_ += bytes;
    if (bytes_ > max_tree_bytes) throw InputError(line(), "the JSON holds too many values");
    if (!open_.empty()) ++open_.back().count;
    if (!target_) return true;
    std::string path;
    for (const Container& each : open_)
      path += '/' + (each.keys.empty() ? std::to_string(each.count - 1) : each.key);
    return path != *target_;
  }

  bool open() {
    if (open_.size() == max_json_depth)
      refuse_at(line(), "the JSON is nested past the limit of {} levels", max_json_depth);
    const bool goes_on = add(container_bytes);
    open_.push_back({reached_, bytes_});
    return goes_on;
  }

  std::string_view text_;
  const char* reached_;
  const std::string& streamed_;
  std::optional<std::string> target_;
  std::vector<Container> open_;
  std::size_t bytes_ = 0;
};

}  // namespace

void parse_json(std::string_view text, const std::function<void(const JsonReader&)>& read,
                const StreamedArray& streamed) {
  if (trimmed(text).empty()) throw InputError(0, "the file is empty");
  try {
    const std::vector<std::string_view> elements = JsonScan(text, streamed.key).elements;
    if (elements.empty()) return read(JsonReader(tree_of(text)));
    for (std::size_t i = 0; i < elements.size(); ++i)
      streamed.on_element(JsonReader(tree_of(elements[i]), fmt::format("/{}/{}", streamed.key, i)));
    const std::string before(text.begin(), elements.front().begin());
    read(JsonReader(tree_of(before + "null" + std::string(elements.back().end(), text.end()))));
  } catch (const JsonError& error) {
    throw InputError(JsonScan(text, streamed.key, error.path()).line(), error.what());
  }
}

}  // namespace lemmacheck::detail
