//! MaxSAT, pseudo-Boolean and ILP programs as solvers.
