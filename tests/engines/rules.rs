//! Placed pieces, regions, pieces kept apart, and the fewest pieces.
