leapfield_tests(physics LINK leapfield_tuning leapfield_statistics Eigen3::Eigen)
