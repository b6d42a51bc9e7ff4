#pragma once

#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "harness/cases.hpp"
#include "harness/spec.hpp"

namespace lemmacheck {
namespace detail {

void register_claim(const Spec& spec, const CaseSpaces& spaces, const Body& body, const char* file,
                    int line);
void use_claim(const std::string& id, const Values& arguments);

}  // namespace detail

/// In a proof, takes the conclusion of another claim's proof at these values: those that its body
/// takes, but for the arithmetic. Its preconditions must follow from the ones so far, and it is
/// proved there and then. On concrete inputs it does nothing.
void use_claim(const std::string& id, const auto&... arguments) {
  detail::use_claim(id, {std::any(arguments)...});
}

/// Declaring one at namespace scope makes it a GoogleTest test, a CTest test and a row of every
/// report.
///
/// The body takes the values of a case, in order. It states its preconditions with RC_PRE, and its
/// conclusion with expect_equal or RC_ASSERT. It never draws values itself.
struct Claim {
  template <class... T, class Body>
  Claim(const Spec& spec, const Cases<T...>& cases, Body body, const char* file = __builtin_FILE(),
        int line = __builtin_LINE()) {
    if constexpr (detail::parameters_fit<Body, std::tuple<T...>>(std::index_sequence_for<T...>()))
      static_assert(std::is_void_v<std::invoke_result_t<const Body&, const T&...>>,
                    "what a body returns would be ignored: use RC_ASSERT or expect_equal");
    detail::register_claim(
        spec, cases.spaces(),
        [body = std::move(body)](detail::Earlier values) {
          detail::call_on<T...>(body, values, std::index_sequence_for<T...>());
        },
        file, line);
  }
};

}  // namespace lemmacheck
