//! Domain filtering: R(1,m)C and maxRPWC.
