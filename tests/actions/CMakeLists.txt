leapfield_tests(actions LINK leapfield_kernels leapfield_observables RANKS 2 6)
