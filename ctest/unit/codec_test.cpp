#include <gtest/gtest.h>
#include <lemmacheck.hpp>
#include <nlohmann/json.hpp>
#include <rapidcheck/gtest.h>

namespace lemmacheck::test {
namespace {

template <class T>
T through_a_file(const T& value) {
  Json json;
  write_json(json, value);
  T read{};
  detail::parse_json(detail::json_text(json), [&](const JsonReader& in) { read_json(in, read); });
  return read;
}

template <class T>
void check_round_trip(const rc::Gen<T>& generator) {
  const T value = *generator;
  RC_ASSERT(through_a_file(value) == value);
}

RC_GTEST_PROP(Codec, ReadsBackRealsFloatsAndArchitectures, ()) {
  if (!detail::without_flint().empty()) GTEST_SKIP();
  check_round_trip(gen::real(-3, 3));
  check_round_trip(rc::gen::element(NumberSystem::real(), NumberSystem::bfloat16()));
  Transformer model = *gen::transformer(NumberSystem::exact());
  model.layers[0].heads.push_back(
      {.rule = Rule::leftmost_hard, .mask = Mask::anticausal, .temperature = sqrt(Real(2))});
  model.before_output = Norm{Norm::rms, {1, 9}};
  const Transformer read = through_a_file(model);
  const Head& head = read.layers[0].heads.back();
  RC_ASSERT(head.rule == Rule::leftmost_hard && head.mask == Mask::anticausal);
  RC_ASSERT(head.temperature * head.temperature == 2 && read.before_output->epsilon * 9 == 1);
}

TEST(Codec, ReadsIntegersThatWereWrittenWithAPoint) {
  std::vector<int> read;
  const auto reader = [&](const JsonReader& in) { read_json(in, read); };
  detail::parse_json("[-1.0, 2.0]", reader);
  EXPECT_EQ(read, (std::vector{-1, 2}));
  EXPECT_ANY_THROW(detail::parse_json("[-1.5]", reader));
}

// This also draws from every generator in an ordinary RapidCheck property.
RC_GTEST_PROP(Codec, ReadsBackEveryBuiltInType, ()) {
  const NumberSystem numbers =
      *rc::gen::oneOf(gen::fixed_point(), rc::gen::just(NumberSystem::exact()));
  check_round_trip(rc::gen::just(numbers));
  check_round_trip(gen::integer(-5, 5));
  check_round_trip(gen::natural(0, SIZE_MAX));
  check_round_trip(gen::word(3, 4));
  check_round_trip(gen::number(numbers));
  check_round_trip(gen::vector(numbers, {0, 4}));
  check_round_trip(gen::one_hot(3));
  check_round_trip(gen::mask(3));
  check_round_trip(gen::operations({0, 3}));
  check_round_trip(gen::distortion());
  check_round_trip(gen::approximator(*gen::operation({.max_rows = 9}), numbers));
  const Transformer model = *gen::transformer(numbers);
  RC_ASSERT(rc::toString(through_a_file(model)) == rc::toString(model));
  check_round_trip(gen::graph());
  check_round_trip(gen::computation());
  check_round_trip(rc::gen::arbitrary<std::string>());
  check_round_trip(rc::gen::arbitrary<std::vector<bool>>());
}

}  // namespace
}  // namespace lemmacheck::test
