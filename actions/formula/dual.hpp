// Forward automatic differentiation, so that a potential states V and nothing else.
#pragma once

namespace leapfield {

/// A value and its derivative. `Real` may itself be a Dual, which gives second derivatives.
template <class Real>
struct Dual {
  Real value;
  Real slope;

  Dual(double constant = 0) : value(constant), slope(0.0) {}
  Dual(const Real& at, const Real& derivative) : value(at), slope(derivative) {}

  friend Dual operator-(const Dual& a) { return {-a.value, -a.slope}; }
  friend Dual operator+(const Dual& a, const Dual& b) { return {a.value + b.value, a.slope + b.slope}; }
  friend Dual operator-(const Dual& a, const Dual& b) { return {a.value - b.value, a.slope - b.slope}; }
  friend Dual operator*(const Dual& a, const Dual& b) {
    return {a.value * b.value, a.slope * b.value + a.value * b.slope};
  }
  friend Dual operator/(const Dual& a, const Dual& b) {
    const Real quotient = a.value / b.value;
    return {quotient, (a.slope - quotient * b.slope) / b.value};
  }

  // The compiler may not drop a product with a zero slope, so constants have operators of their own.
  friend Dual operator+(const Dual& a, double b) { return {a.value + b, a.slope}; }
  friend Dual operator+(double a, const Dual& b) { return b + a; }
  friend Dual operator-(const Dual& a, double b) { return a + -b; }
  friend Dual operator-(double a, const Dual& b) { return -b + a; }
  friend Dual operator*(const Dual& a, double b) { return {a.value * b, a.slope * b}; }
  friend Dual operator*(double a, const Dual& b) { return b * a; }
  friend Dual operator/(const Dual& a, double b) { return a * (1 / b); }

  friend Dual sin(const Dual& x) { return {sin(x.value), x.slope * cos(x.value)}; }
  friend Dual cos(const Dual& x) { return {cos(x.value), -x.slope * sin(x.value)}; }
  friend Dual log(const Dual& x) { return {log(x.value), x.slope / x.value}; }
  friend Dual exp(const Dual& x) {
    const Real power = exp(x.value);
    return {power, x.slope * power};
  }
  friend Dual sqrt(const Dual& x) {
    const Real root = sqrt(x.value);
    return {root, x.slope / (root * 2.0)};
  }
};

}  // namespace leapfield
