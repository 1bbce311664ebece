leapfield_library(analysis PUBLIC leapfield_storage leapfield_observables PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
