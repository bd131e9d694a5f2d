//! Events written in Lua.
