#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <rapidcheck/Gen.h>
#include <rapidcheck/Seq.h>
#include <rapidcheck/seq/Create.h>
#include <rapidcheck/shrinkable/Create.h>

namespace lemmacheck::gen {
namespace detail {

/// Gives one candidate per call, and then nothing.
template <class T>
using Candidates = std::function<std::optional<T>()>;
template <class T>
using Shrinker = std::shared_ptr<const std::function<Candidates<T>(const T&)>>;

template <class T>
Candidates<T> as_candidates(Candidates<T> candidates) {
  return candidates;
}

template <class T>
Candidates<T> as_candidates(std::vector<T> list) {
  return [list = std::move(list), next = std::size_t{0}]() mutable {
    return next < list.size() ? std::optional<T>(std::move(list[next++])) : std::nullopt;
  };
}

template <class T, class Shrink>
Shrinker<T> make_shrinker(Shrink shrink) {
  return std::make_shared<const std::function<Candidates<T>(const T&)>>(
      [shrink = std::move(shrink)](const T& value) { return as_candidates<T>(shrink(value)); });
}

/// A value and, recursively, its shrinks. RapidCheck swallows what a shrinker throws, so the
/// exception becomes a last candidate that throws it again when its value is read.
template <class T>
struct ShrinkTree {
  std::shared_ptr<const T> root;
  Shrinker<T> shrinker;

  static rc::Shrinkable<T> of(T value, const Shrinker<T>& shrinker) {
    return rc::makeShrinkable<ShrinkTree>(
        ShrinkTree{std::make_shared<const T>(std::move(value)), shrinker});
  }

  T value() const { return *root; }

  rc::Seq<rc::Shrinkable<T>> shrinks() const {
    return rc::Seq<rc::Shrinkable<T>>([tree = *this, next = Candidates<T>(),
                                       failed = false]() mutable -> rc::Maybe<rc::Shrinkable<T>> {
      if (failed) return rc::Nothing;
      try {
        if (!next) next = (*tree.shrinker)(*tree.root);
        if (std::optional<T> candidate = next()) return of(std::move(*candidate), tree.shrinker);
        return rc::Nothing;
      } catch (...) {
        failed = true;
        return rc::shrinkable::lambda(
            [error = std::current_exception()]() -> T { std::rethrow_exception(error); });
      }
    });
  }
};

}  // namespace detail

/// The values of `generator`, shrunk by `shrink` alone: a function from a T to a std::vector of
/// smaller ones, most drastic first. If `shrink` throws, the report says so.
template <class T, class Shrink>
rc::Gen<T> shrunk_by(rc::Gen<T> generator, Shrink shrink) {
  return [generator = std::move(generator), shrinker = detail::make_shrinker<T>(std::move(shrink))](
             const rc::Random& random, int size) {
    return detail::ShrinkTree<T>::of(generator(random, size).value(), shrinker);
  };
}

}  // namespace lemmacheck::gen
