//! From a path to its decompressed bytes. `-` is standard input.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use crate::{Error, ErrorKind};

/// The most bytes, after decompression, that an input may have where it is read whole.
pub const MAX_BYTES: usize = 512 << 20;

/// The most memory that a decompressor may ask for. `xz -9` needs 65 MiB.
const DECODER_KIB: u32 = 300 << 10;

pub(crate) type Stream<'r> = Box<dyn Read + Send + 'r>;

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// How messages and tables name a path.
pub(crate) fn name_of(path: &Path) -> String {
    if is_stdin(path) { "stdin".to_owned() } else { path.display().to_string() }
}

/// The `.lzma` format has no magic number, so this is the test that `xz` makes of its header.
fn is_lzma(header: &[u8]) -> bool {
    let &[properties, a, b, c, d, ref size @ .., 0] = header else { return false };
    let Ok(size) = size.try_into().map(u64::from_le_bytes) else { return false };
    let dictionary = u32::from_le_bytes([a, b, c, d]);
    let is_round = dictionary >= 4096 && matches!(dictionary >> dictionary.trailing_zeros(), 1 | 3);
    properties < 225 && is_round && (size == u64::MAX || size < 1 << 38)
}

pub(crate) fn decompress<'r>(mut raw: impl Read + Send + 'r) -> io::Result<Stream<'r>> {
    const LZMA_HEADER: u64 = 14;
    let mut header = Vec::new();
    raw.by_ref().take(LZMA_HEADER).read_to_end(&mut header)?;
    let whole = io::Cursor::new(header.clone()).chain(raw);
    Ok(match header[..] {
        [0x1f, 0x8b, 8, ..] => Box::new(flate2::read::MultiGzDecoder::new(whole)),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Box::new(bzip2::read::MultiBzDecoder::new(whole)),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => {
            Box::new(lzma_rust2::XzReader::new_mem_limit(BufReader::new(whole), true, DECODER_KIB))
        }
        _ if is_lzma(&header) => Box::new(lzma_rust2::LzmaReader::new_mem_limit(
            BufReader::new(whole),
            DECODER_KIB,
            None,
        )?),
        _ => Box::new(whole),
    })
}

pub(crate) fn stream(path: &Path) -> Result<Stream<'static>, Error> {
    let opened = if is_stdin(path) {
        decompress(io::stdin())
    } else {
        File::open(path).and_then(decompress)
    };
    opened.map_err(|error| unreadable(&name_of(path), &error))
}

pub(crate) fn unreadable(name: &str, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::invalid(name, "the compressed file is cut off"),
        _ => Error::invalid(name, error),
    }
}

/// Adds the rest of `stream` to `bytes`.
pub(crate) fn finish(name: &str, stream: Stream, mut bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
    let room = (MAX_BYTES + 1 - bytes.len()) as u64;
    stream.take(room).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() > MAX_BYTES {
        let cause = format!("over the limit of {} MiB, decompressed", MAX_BYTES >> 20);
        return Err(Error::new(ErrorKind::TooLarge, name, cause));
    }
    Ok(bytes)
}

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The decompressed content of a file, up to [`MAX_BYTES`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    finish(&name_of(path), stream(path)?, Vec::new())
}

/// The decompressed text of a file, up to [`MAX_BYTES`].
pub fn read_text(path: &Path) -> Result<String, Error> {
    Ok(decode(&read_bytes(path)?).into_owned())
}

/// The decompressed text of a file as a stream of UTF-8, of any length.
pub fn open(path: &Path) -> Result<impl BufRead + Send + use<>, Error> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    Ok(BufReader::new(decoder.utf8_passthru(true).strip_bom(true).build(stream(path)?)))
}
