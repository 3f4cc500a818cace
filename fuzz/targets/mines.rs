//! Any bytes are an error, or positions that have a model and read back.
#![no_main]

use relsieve_minesweeper::{Cell, Encoding, ReadOptions, looks_like_position, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    looks_like_position(bytes);
    let trusting = ReadOptions { trust_flags: true, ..ReadOptions::default() };
    for click in [None, Some(Cell { x: 0, y: 0 })] {
        for position in read(bytes, &ReadOptions { click, ..trusting }).into_iter().flatten() {
            Encoding::new(&position);
            assert_eq!(read(position.to_string().as_bytes(), &trusting), Ok(vec![position]));
        }
    }
});
