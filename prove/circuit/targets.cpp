// In the first layer, a query or a key depends only on its position and the token there. So every
// key that any input could give goes into one index, and every possible query is put to it.

#include "prove/circuit/targets.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lib/fast/arithmetic.hpp"
#include "lib/fast/attention.hpp"
#include "lib/transformer/positional_table.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t max_targets = 64;
constexpr std::size_t max_key_entries = std::size_t{1} << 27U;

template <SoftmaxArithmetic A>
class TargetFinder {
 public:
  using Value = typename A::Value;
  using Row = std::vector<Value>;

  TargetFinder(const Transformer& model, const A& a, TargetTables& tables)
      : model_(model),
        a_(a),
        tables_(tables),
        palette_(encode_all(RawTable::palette(model.positional), a)),
        encoding_(model.width()),
        states_(model.symbols()) {
    for (const Head& head : model.layers.front().heads) {
      const bool is_new =
          !is_idle(head) && (memories_.empty() || memories_.back().head.key != head.key ||
                             memories_.back().head.value != head.value);
      if (is_new)
        memories_.push_back(Memory{head, {head.key, a}, {head.value, a}, {a, head.key.rows(), 0}});
      queries_.push_back({{head.query, a}});
      if (!is_idle(head)) queries_.back().memory = memories_.size() - 1;
    }
    sight_.targets.resize(queries_.size());
  }

  const Sight& look_from(Position position) {
    if (model_.positional.positions() > 0)
      RawTable::look_up(model_.positional, position, palette_.data(),
                        encoding_.data() + model_.positional.columns().begin);
    for (Symbol token = 0; token < states_.size(); ++token) {
      Row& x = states_[token] = encoding_;
      for (const auto& [c, weight] : Sparse(model_.word_embedding).row(token))
        x[c] = a_.add(a_.encode(*as_fraction(weight)), x[c]);
    }
    for (Memory& memory : memories_) remember(memory, position);
    sight_.positions.clear();
    for (std::size_t h = 0; h < queries_.size(); ++h) {
      if (const auto memory = queries_[h].memory) ask(h, memories_[*memory], position);
    }
    return sight_;
  }

 private:
  struct HeadQuery {
    LoadedMatrix<A, true> q;
    std::optional<std::size_t> memory{};  // none if the head is idle
  };
  // The keys and values so far. Consecutive heads with the same K and V share them.
  struct Memory {
    const Head& head;
    LoadedMatrix<A, true> k;
    LoadedMatrix<A> v;
    KeyIndex<A> index;
    std::vector<std::pair<Position, std::size_t>> keys{};  // the position and tokens of each
    std::vector<std::size_t> values{};                     // for each position
  };

  // Calls `use` on each distinct W·x, with the number of the set of tokens that give it.
  template <class Use>
  void for_each_product(const LoadedMatrix<A, true>& w, std::size_t size, const Use& use) {
    std::size_t distinct = 0;
    for (Symbol token = 0; token < states_.size(); ++token) {
      if (products_.size() == distinct) products_.emplace_back();
      Row& product = products_[distinct].first;
      product.assign(size, Value{});
      w.multiply(a_, states_[token], product);
      auto& [same, tokens] = *std::ranges::find(products_, product, &std::pair<Row, Word>::first);
      if (&same == &product) products_[distinct++].second.clear();
      tokens.push_back(token);
    }
    for (std::size_t i = 0; i < distinct; ++i)
      use(products_[i].first, tables_.token_sets(products_[i].second));
  }

  void remember(Memory& memory, Position position) {
    for_each_product(memory.k, memory.head.key.rows(), [&](const Row& key, std::size_t tokens) {
      memory.index.append(key);
      memory.keys.emplace_back(position, tokens);
      key_entries_ += key.size();
    });
    if (key_entries_ > max_key_entries)
      throw PastSizeLimit("the possible keys pass their limit of 2^27 entries");
    table_.resize(states_.size());
    for (Symbol token = 0; token < states_.size(); ++token) {
      table_[token].assign(memory.head.value.rows(), Value{});
      memory.v.multiply(a_, states_[token], table_[token]);
    }
    memory.values.push_back(value_tables_(table_));
    if (value_tables_.size() == tables_.values.size()) return;
    tables_.values.emplace_back();
    for (const Row& value : table_) tables_.values.back().push_back(decode_all(value, a_));
  }

  void ask(std::size_t h, Memory& memory, Position position) {
    std::map<Position, Target> found;
    for_each_product(queries_[h].q, memory.head.key.rows(), [&](const Row& query, std::size_t own) {
      memory.index.score(a_, query, scores_);
      for (const auto& [key, score] : scores_) {
        if (a_.exp(score) == Value{}) continue;
        const auto [j, theirs] = memory.keys[key];
        Target& target = found.try_emplace(j, Target{memory.values[j - 1], {}}).first->second;
        target.matches.push_back({own, theirs, a_.decode(score)});
      }
    });
    if (found.size() > max_targets)
      throw PastSizeLimit(fmt::format(
          "at position {}, head {} may attend to {} positions, and the method follows at most {}",
          position, h + 1, found.size(), max_targets));
    sight_.targets[h].clear();
    for (auto& [j, target] : found) {
      sight_.targets[h].push_back(std::move(target));
      sight_.positions.push_back(j);
    }
  }

  const Transformer& model_;
  A a_;
  TargetTables& tables_;
  Row palette_, encoding_;
  std::vector<Row> states_;  // for each token, at this position
  std::vector<Memory> memories_;
  std::vector<HeadQuery> queries_;
  Numbering<std::vector<Row>> value_tables_;
  std::size_t key_entries_ = 0;
  Sight sight_;
  // Scratch space.
  std::vector<std::pair<Row, Word>> products_;
  std::vector<Row> table_;
  std::vector<Weighted<Value>> scores_;
};

}  // namespace

bool is_idle(const Head& head) {
  return stored_weights(head.output) == 0 && stored_weights(head.query) == 0;
}

void find_targets(const Transformer& model, const FixedPoint& numbers, std::size_t count,
                  TargetTables& tables, const std::function<void(Position, const Sight&)>& visit) {
  const auto walk = [&](auto finder) {
    for (Position i = 1; i <= count; ++i) visit(i, finder.look_from(i));
  };
  if (model.layers.empty()) {
    for (Position i = 1; i <= count; ++i) visit(i, {});
  } else if (numbers.precision() > MachineFixedPoint::max_precision) {
    walk(TargetFinder(model, WideFixedPoint{numbers}, tables));
  } else {
    walk(TargetFinder(model, MachineFixedPoint(numbers), tables));
  }
}

}  // namespace lemmacheck::detail
