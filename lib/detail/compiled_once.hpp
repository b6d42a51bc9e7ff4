#pragma once

// Most of the time that a short file of claims takes to compile goes into copying and destroying
// the library's types. The first macro declares those members of a class, and the second defines
// them, as the compiler would.

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LEMMACHECK_COMPILED_ONCE(Class) \
  Class(const Class&);                  \
  Class(Class&&) noexcept;              \
  Class& operator=(const Class&);       \
  Class& operator=(Class&&) noexcept;   \
  ~Class()

#define LEMMACHECK_COMPILE_HERE(Class)                 \
  Class::Class(const Class&) = default;                \
  Class::Class(Class&&) noexcept = default;            \
  Class& Class::operator=(const Class&) = default;     \
  Class& Class::operator=(Class&&) noexcept = default; \
  Class::~Class() = default
// NOLINTEND(bugprone-macro-parentheses)
