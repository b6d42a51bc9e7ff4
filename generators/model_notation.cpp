// Weights as text, with everything that a saved model holds.

#include <ostream>
#include <utility>

#include "generators/notation.hpp"
#include "lib/number/formula/spelling.hpp"
#include "lib/transformer/fields.hpp"

namespace lemmacheck {
namespace {

using detail::ModelField;
using detail::name_in;

// "(t1·t1, 0), where t1 = x[0] + 1".
std::ostream& write_formulas(std::ostream& out, const detail::Formulas& formulas) {
  const detail::Listing listing = detail::listing_of(formulas.results, detail::infix);
  out << '(';
  for (std::size_t i = 0; i < listing.results.size(); ++i)
    out << (i == 0 ? "" : ", ") << listing.results[i];
  out << ')';
  for (std::size_t i = 0; i < listing.parts.size(); ++i)
    out << (i == 0 ? ", where " : " and ") << listing.parts[i].first << " = "
        << listing.parts[i].second;
  return out;
}

// Writes the fields that are in use as a list, which starts a new line at each part of a model.
class Notation {
 public:
  explicit Notation(std::ostream& out) : out_(out) {}

  void write_network(const FeedForward& network) { write_fields(network, {}); }

  void write_model(const Transformer& model) {
    detail::for_each_field(model, {},
                           [&]<class Value>(const ModelField& field, const Value& value) {
                             if constexpr (std::same_as<Value, std::vector<Layer>>) {
                               for (std::size_t l = 0; l < value.size(); ++l)
                                 write_layer(model, l, field);
                             } else if constexpr (std::same_as<Value, std::optional<Norm>>) {
                               write_norm(field.name, field, value);
                               start_line();
                             } else {
                               write_if_in_use(field, value);
                             }
                           });
  }

 private:
  void start_line(const std::string& title = "") {
    separator_ = title.empty() ? "\n" : '\n' + title + ": ";
  }
  std::ostream& item() { return out_ << std::exchange(separator_, ", "); }

  void write_layer(const Transformer& model, std::size_t l, const ModelField& place) {
    const bool runs_once =
        l < model.layers_before_loop || l + model.layers_after_loop >= model.layers.size();
    const std::string title =
        "layer " + std::to_string(l + 1) + (runs_once ? ", outside the loop" : "");
    const auto write_field = [&]<class Value>(const ModelField& field, const Value& value) {
      if constexpr (std::same_as<Value, std::optional<Norm>>) {
        write_norm(title + ", " + field.name, field, value);
        start_line(title);
      } else if constexpr (std::same_as<Value, std::vector<Head>>) {
        for (const Head& head : value) {
          write_fields(head, field);
          start_line(title);
        }
      } else if constexpr (std::same_as<Value, FeedForward>) {
        write_fields(value, field);
      } else {
        write_if_in_use(field, value);
      }
    };
    detail::for_each_field(model.layers[l], place, write_field);
  }

  void write_norm(const std::string& title, const ModelField& field,
                  const std::optional<Norm>& norm) {
    start_line(title);
    if (norm) write_fields(*norm, field);
  }

  void write_fields(const auto& part, const ModelField& place) {
    detail::for_each_field(part, place, [&](const ModelField& field, const auto& value) {
      write_if_in_use(field, value);
    });
  }

  void write_if_in_use(const ModelField& field, const auto& value) {
    if (!field.is_replaced && is_in_use(field, value)) write(field, value);
  }

  void write(const ModelField& field, const Matrix& w) { item() << field.name << " = " << w; }
  void write(const ModelField& field, const Real& x) { item() << field.name << " = " << x; }
  void write(const ModelField& field, const RealVector& x) {
    item() << field.name << " = " << to_string(x);
  }
  void write(const ModelField& field, bool /*flag*/) { item() << field.name; }
  void write(const ModelField& /*field*/, const std::vector<Matrix>& projections) {
    for (const Matrix& projection : projections) item() << "of " << projection;
  }
  void write(const ModelField& /*field*/, Norm::Kind kind) {
    item() << "the " << name_in(detail::norm_names, kind) << " norm";
  }
  void write(const ModelField& /*field*/, Activation activation) {
    item() << name_in(detail::activation_names, activation);
  }
  void write(const ModelField& /*field*/, const std::optional<Rule>& rule) {
    item() << name_in(detail::rule_names, *rule);
  }
  void write(const ModelField& field, const std::optional<Mask>& mask) {
    item() << field.name << ' ' << name_in(detail::mask_names, *mask);
  }
  void write(const ModelField& field, const VectorMap& map) {
    write_formulas(item() << field.name << " = ", map.formulas(field.columns));
  }
  template <char... Letters>
  void write(const ModelField& field, const detail::Map<Letters...>& of_a_head) {
    write_formulas(item() << field.name << " = ", of_a_head.formulas());
  }
  void write(const ModelField& field, const detail::PositionMap& function) {
    write_formulas(out_ << '\n' << field.name << " = ", function.formulas());
  }
  void write(const ModelField& field, const std::vector<Transformer::PositionBlock>& positions) {
    for (const auto& [block, function] : positions) {
      out_ << '\n' << field.name << " from x[" << block.begin << "] = ";
      write_formulas(out_, function.formulas());
    }
  }
  void write(const ModelField& field, const PositionalTable& table) {
    for (Position i = 1; i <= table.positions(); ++i) {
      Vector row = zeros(field.columns);
      for (Coordinate c = table.columns().begin; c < table.columns().end(); ++c)
        row.at(c) = table.at(i, c);
      out_ << '\n' << field.name << '(' << i << ") = " << to_string(row);
    }
  }
  // A layer's title says whether it is outside the loop.
  void write(const ModelField& field, std::size_t count) {
    if (field.feature == detail::Feature::window) item() << field.name << ' ' << count;
  }
  // The notation names no blocks.
  static void write(const ModelField& /*field*/, const Layout& /*layout*/) {}

  std::ostream& out_;
  std::string separator_;  // what comes before the next item, if there is one
};

}  // namespace

std::ostream& operator<<(std::ostream& out, const Matrix& matrix) {
  out << '[';
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    if (i > 0 && matrix.columns() > 0) out << "; ";
    for (std::size_t j = 0; j < matrix.columns(); ++j) {
      const Real weight = matrix.at(i, j);
      if (j > 0) out.put(' ');
      if (detail::is_literally(weight, 0)) {  // as most are
        out.put('0');
      } else {
        out << weight;
      }
    }
  }
  return out << ']';
}

std::ostream& operator<<(std::ostream& out, const FeedForward& network) {
  Notation(out).write_network(network);
  return out;
}

std::ostream& operator<<(std::ostream& out, const Transformer& model) {
  Notation(out).write_model(model);
  return out;
}

}  // namespace lemmacheck
