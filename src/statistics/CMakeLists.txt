leapfield_library(statistics PRIVATE PkgConfig::FFTW)
