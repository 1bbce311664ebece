leapfield_tests(lattice LINK leapfield_actions Eigen3::Eigen RANKS 2 3 4 5 6)
