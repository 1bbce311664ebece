leapfield_library(analysis PUBLIC leapfield_storage leapfield_observables PRIVATE Eigen3::Eigen)
