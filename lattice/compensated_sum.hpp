// A sum that keeps what rounding would lose.
#pragma once

namespace leapfield {

/// Knuth's two-sum, accumulated: about twice the precision of a double.
class CompensatedSum {
 public:
  CompensatedSum& operator+=(double term) {
    const double sum = high_ + term;
    const double absorbed = sum - high_;
    low_ += (high_ - (sum - absorbed)) + (term - absorbed);
    high_ = sum;
    return *this;
  }
  CompensatedSum& operator+=(const CompensatedSum& other) {
    low_ += other.low_;
    return *this += other.high_;
  }
  /// The difference, accurate however large the two sums are.
  double operator-(const CompensatedSum& other) const { return (high_ - other.high_) + (low_ - other.low_); }
  double value() const { return high_ + low_; }

 private:
  double high_ = 0;
  double low_ = 0;
};

}  // namespace leapfield
