//! C#, Haskell, Pascal, PHP, Ruby and TypeScript. `languages.rs` tests their limits.

mod coexistence;
mod programs;
