// Small symmetric matrices. Eigen stays behind this header.
#pragma once

#include <vector>

namespace leapfield {

using Matrix = std::vector<std::vector<double>>;

struct Eigenpair {
  double value;
  std::vector<double> vector;
};

/// Of a positive semi-definite matrix, without those whose value is zero but for rounding.
std::vector<Eigenpair> positive_eigenpairs(const Matrix& matrix);

/// The inverse on the space of those eigenvectors.
Matrix pseudo_inverse(const Matrix& matrix);

}  // namespace leapfield
