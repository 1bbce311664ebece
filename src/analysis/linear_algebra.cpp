// Small symmetric matrices. Eigen stays behind this header.
#include "analysis/linear_algebra.hpp"

#include <Eigen/Eigenvalues>

namespace leapfield {

std::vector<Eigenpair> positive_eigenpairs(const Matrix& matrix) {
  const Eigen::Index size = std::ssize(matrix);
  if (size == 0) return {};
  Eigen::MatrixXd dense(size, size);
  for (Eigen::Index i = 0; i < size; ++i) std::ranges::copy(matrix[i], &dense(0, i));
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(dense);

  std::vector<Eigenpair> pairs;
  for (Eigen::Index i = 0; i < size; ++i) {
    if (!(solver.eigenvalues()[i] > 1e-12 * solver.eigenvalues()[size - 1])) continue;
    const double* vector = &solver.eigenvectors()(0, i);
    pairs.push_back({solver.eigenvalues()[i], {vector, vector + size}});
  }
  return pairs;
}

Matrix pseudo_inverse(const Matrix& matrix) {
  Matrix inverse(matrix.size(), std::vector<double>(matrix.size()));
  for (const auto& [value, vector] : positive_eigenpairs(matrix)) {
    for (std::size_t i = 0; i < matrix.size(); ++i) {
      for (std::size_t j = 0; j < matrix.size(); ++j) inverse[i][j] += vector[i] * vector[j] / value;
    }
  }
  return inverse;
}

}  // namespace leapfield
