//! Hashes and JSON, as records and workers use them.

use serde::Serialize;

/// 32 hexadecimal digits that are the same on every machine and in every release.
pub fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}

/// Compact JSON of plain data, which cannot fail.
pub(crate) fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("maps have text keys")
}

/// [`json`] and a line end, ready for a single write.
pub(crate) fn json_line(value: &impl Serialize) -> Vec<u8> {
    let mut line = json(value);
    line.push(b'\n');
    line
}
