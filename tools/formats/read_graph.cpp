#include "tools/formats/read_graph.hpp"

#include <utility>

#include "tools/formats/bench.hpp"
#include "tools/formats/files.hpp"
#include "tools/formats/graph_json.hpp"
#include "tools/formats/input_error.hpp"
#include "tools/formats/text.hpp"

namespace lemmacheck {

Graph parse_graph(std::string bytes) {
  const std::string text = detail::normalised_text(std::move(bytes));
  const auto first = detail::Lines(text).next();
  if (!first) throw detail::InputError(0, "the file is empty, or holds only comments");
  const bool is_json =
      first->find_first_of("{[") == 0 || first->starts_with("//") || first->starts_with("/*");
  return is_json ? detail::parse_json_graph(text) : detail::parse_bench(text);
}

Graph read_graph(const std::filesystem::path& path) {
  return detail::naming_file(path.string(), [&] { return parse_graph(detail::read_file(path)); });
}

}  // namespace lemmacheck
