#include "lib/transformer/fields.hpp"

namespace lemmacheck::detail {
namespace {

class FeatureSearch {
 public:
  explicit FeatureSearch(UsualAttention usual) : usual_(usual) {}

  Features in(const auto& part) {
    look_inside({}, part);
    return found_;
  }

  template <class Value>
  void operator()(const ModelField& field, const Value& value) {
    if (!is_in_use(field, value) || is_usual(value)) return;
    found_.add(field.feature);
    look_inside(field, value);
  }

 private:
  bool is_usual(const std::optional<Rule>& rule) const { return rule == usual_.rule; }
  bool is_usual(const std::optional<Mask>& mask) const { return mask == usual_.mask; }
  static bool is_usual(const auto& /*value*/) { return false; }

  template <class Value>
  void look_inside(const ModelField& field, const Value& value) {
    if constexpr (std::same_as<Value, Real>) {
      if (as_fraction(value) == nullptr) found_.add(Feature::irrational_weight);
    } else if constexpr (std::derived_from<Value, Matrix>) {
      for (const Terms& row : Sparse(value).stored_rows().second) {
        for (const Term& term : row) look_inside(field, term.weight);
      }
    } else if constexpr (std::same_as<Value, std::optional<Norm>>) {
      look_inside(field, *value);
    } else if constexpr (std::ranges::range<Value>) {
      for (const auto& element : value) look_inside(field, element);
    } else if constexpr (requires { for_each_field(value, field, std::ref(*this)); }) {
      for_each_field(value, field, std::ref(*this));
    }
  }

  UsualAttention usual_;
  Features found_;
};

}  // namespace

Features features_of(const Transformer& model, UsualAttention usual) {
  return FeatureSearch(usual).in(model);
}
Features features_of(const Layer& layer, UsualAttention usual) {
  return FeatureSearch(usual).in(layer);
}
Features features_of(const Head& head, UsualAttention usual) {
  return FeatureSearch(usual).in(head);
}
Features features_of(const Matrix& matrix) { return FeatureSearch({}).in(matrix); }

}  // namespace lemmacheck::detail
