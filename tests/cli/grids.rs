//! Other grids and rules through every command.
