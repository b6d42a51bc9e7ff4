#pragma once

#include <utility>
#include <vector>

#include <rapidcheck/Gen.h>
#include <rapidcheck/seq/Create.h>
#include <rapidcheck/shrinkable/Create.h>

#include "generators/detail/dice.hpp"

namespace lemmacheck::gen::detail {

template <class T>
rc::Seq<T> as_seq(rc::Seq<T> candidates) {
  return candidates;
}

template <class T>
rc::Seq<T> as_seq(std::vector<T> candidates) {
  return rc::seq::fromContainer(std::move(candidates));
}

/// A generator that shrinks the value itself, not the draws that made it.
/// `sample` is Dice& → T, and `shrink` gives the candidates for a T, most drastic first.
template <class T, class Sample, class Shrink>
rc::Gen<T> structural(Sample sample, Shrink shrink) {
  return [sample, shrink](const rc::Random& random, int size) {
    Dice dice(random, size);
    return rc::shrinkable::shrinkRecur(
        T(sample(dice)), [shrink](const T& value) { return as_seq<T>(shrink(value)); });
  };
}

}  // namespace lemmacheck::gen::detail
