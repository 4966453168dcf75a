//! Studies of instances against configurations.
