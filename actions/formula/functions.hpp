// What a formula may use beyond the operations that Batch and Dual define themselves.
#pragma once

#include <cmath>

#include "actions/formula/batch.hpp"
#include "actions/formula/dual.hpp"

namespace leapfield {

template <class T>
inline constexpr bool kIsFormulaNumber = false;
template <int Width, int Depth>
inline constexpr bool kIsFormulaNumber<Batch<Width, Depth>> = true;
template <class Real>
inline constexpr bool kIsFormulaNumber<Dual<Real>> = true;

template <class T>
concept FormulaNumber = kIsFormulaNumber<T>;

template <FormulaNumber Real>
Real& operator+=(Real& a, const auto& b) {
  return a = a + b;
}
template <FormulaNumber Real>
Real& operator-=(Real& a, const auto& b) {
  return a = a - b;
}
template <FormulaNumber Real>
Real& operator*=(Real& a, const auto& b) {
  return a = a * b;
}
template <FormulaNumber Real>
Real& operator/=(Real& a, const auto& b) {
  return a = a / b;
}

template <FormulaNumber Real>
Real cosh(const Real& x) {
  return (exp(x) + exp(-x)) * 0.5;
}
template <FormulaNumber Real>
Real sinh(const Real& x) {
  return (exp(x) - exp(-x)) * 0.5;
}

/// A small whole power is a product, for any x. Other powers need x > 0.
template <FormulaNumber Real>
Real pow(const Real& x, double power) {
  if (power != std::trunc(power) || std::abs(power) > 1024) return exp(log(x) * power);
  Real product(1.0);
  Real square = x;
  for (auto bits = static_cast<unsigned>(std::abs(power)); bits != 0; bits /= 2) {
    if (bits % 2 == 1) product *= square;
    square *= square;
  }
  return power < 0 ? 1.0 / product : product;
}

// The templates above would hide these from code in this namespace.
using std::cosh, std::pow, std::sinh;

}  // namespace leapfield
