//! Tests of the exact-cover crate through its public interface.

mod engines;
mod reading;

use relsieve_cover::Engine;

const ENGINES: [Engine; 3] = [Engine::Bitsets, Engine::Links, Engine::Sat];
