leapfield_tests(input LINK leapfield_input)
