#include "lib/transformer/trace.hpp"

#include <algorithm>
#include <ostream>

#include "lib/number/formula/node.hpp"

namespace lemmacheck {
namespace {

// One line with the blocks that differ from `before`, which may be empty. None if there are none.
void write_changes(std::ostream& out, const std::string& step, const Layout& layout,
                   const RealVector& before, const RealVector& after) {
  std::string changes;
  for (const auto& [name, block] : layout.blocks()) {
    const RealVector now = slice(after, block);
    if (!before.empty() && std::ranges::equal(slice(before, block), now, detail::is_same_formula))
      continue;
    for (const Real& x : now) detail::allow_printing(out, x);
    changes += (changes.empty() ? "" : ", ") + name + " = " + detail::text_of(now);
  }
  if (!changes.empty()) out << step << ": " << changes << '\n';
}

}  // namespace

bool operator==(const Trace& a, const Trace& b) {
  return a.embedding == b.embedding && a.layers == b.layers && a.logits == b.logits &&
         Real(a.decoded) == Real(b.decoded);
}

std::ostream& operator<<(std::ostream& out, const Trace& trace) {
  write_changes(out, "embedding", trace.layout, {}, trace.embedding);
  for (std::size_t l = 0; l < trace.layers.size(); ++l) {
    const LayerTrace& layer = trace.layers[l];
    const std::string name = "layer " + std::to_string(l + 1);
    write_changes(out, name + ", attention", trace.layout, trace.after(l), layer.after_attention);
    write_changes(out, name + ", feed-forward", trace.layout, layer.after_attention,
                  layer.after_feed_forward);
  }
  if (trace.logits.empty()) return out;
  for (const Real& x : trace.logits) detail::allow_printing(out, x);
  return out << "logits: " << detail::text_of(trace.logits) << ", decoded " << Real(trace.decoded)
             << '\n';
}

}  // namespace lemmacheck
