//! Hexagons, triangles, cylinders and tori.
