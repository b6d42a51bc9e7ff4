// The start of a report: the key lemmas, and a guide to the words that it uses.

#include "tools/report/report.hpp"

namespace lemmacheck::detail {
namespace {

std::string key_result_html(const Page& page, const NamedResults& run,
                            const PaperSpec::KeyResult& key) {
  const std::vector<std::string> verdicts = key_verdicts(key, run.results);
  std::string items;
  std::string figures;
  auto verdict = verdicts.begin();
  for (const std::string& id : key.claims) {
    const Row* row = page.find(run, id);
    if (row == nullptr) continue;
    items += fmt::format("<li>{} <span class=\"quiet\">{}</span></li>\n", typeset(*verdict++),
                         link_html(*row));
    figures += figures_html(id);
  }
  if (items.empty()) return "";
  return fmt::format("<h3>{}</h3>\n<p>{}</p>\n<ul>{}</ul>\n{}", typeset(key.name),
                     typeset(key.meaning), items, figures);
}

constexpr std::string_view guide = R"(<h2>How to read this page</h2>
<ul><li>A <b>claim</b> is one statement that was checked by running it. Its name is in <code>this
type</code>. A claim that holds on <b>sampled</b> cases has evidence, and no proof. An
<b>exhaustive</b> or <b>proved</b> claim is true on the domain that it states.</li>
<li>A <b>finding</b> is one fault of a paper, with its repair.</li>
<li>A <b>block</b> is a named group of coordinates of the hidden vector, such as z or u. A failure
in "block softmax" means that a softmax was 0/0.</li>
<li>A claim <b>runs as weights</b> if its model had only matrices and biases. It <b>runs with a
map</b> if a formula took the place of Q, K, V or a feed-forward network.</li>
<li>F<sub>s</sub> is fixed point, with s bits on each side of the point. B is its largest number.
</li></ul>
)";

}  // namespace

std::string opening_html(const Page& page) {
  std::string lemmas;
  std::set<std::pair<std::string, std::string>> written;
  bool has_a_paper = false;
  for (const NamedResults& run : page.runs) {
    for (const PaperSpec& paper : run.results.catalogue.papers) {
      has_a_paper = true;
      std::string html;
      for (const PaperSpec::KeyResult& key : paper.key_results) {
        const std::string one = key_result_html(page, run, key);
        if (!one.empty() && written.emplace(paper.id, key.name).second) html += one;
      }
      if (!html.empty())
        lemmas += fmt::format("<h2>The key lemmas of {}</h2>\n{}", escaped(paper.title), html);
    }
  }
  return has_a_paper ? lemmas + std::string(guide) : "";
}

}  // namespace lemmacheck::detail
