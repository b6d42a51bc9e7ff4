#pragma once

#include "generators/detail/dice.hpp"
#include "generators/shrinking.hpp"

namespace lemmacheck::gen::detail {

/// A generator that shrinks the value itself, not the draws that made it.
/// `sample` is Dice& → T, and `shrink` gives the candidates for a T, most drastic first.
template <class T, class Sample, class Shrink>
rc::Gen<T> structural(Sample sample, Shrink shrink) {
  return [sample = std::move(sample), shrinker = make_shrinker<T>(std::move(shrink))](
             const rc::Random& random, int size) {
    Dice dice(random, size);
    return ShrinkTree<T>::of(sample(dice), shrinker);
  };
}

}  // namespace lemmacheck::gen::detail
